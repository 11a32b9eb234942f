/* Attributes, from the form that each dialect stores them in. */
#ifndef P2O_PADDLE_READ_ATTRIBUTES_H
#define P2O_PADDLE_READ_ATTRIBUTES_H

#include "paddle/read/draft.h"
#include "paddle/read/json.h"
#include "paddle/read/message.h"

/* The types of legacy attribute, numbered as in the file. */
enum {
    LEGACY_INT,
    LEGACY_FLOAT,
    LEGACY_STRING,
    LEGACY_INTS,
    LEGACY_FLOATS,
    LEGACY_STRINGS,
    LEGACY_BOOLEAN,
    LEGACY_BOOLEANS,
    LEGACY_BLOCK,
    LEGACY_LONG,
    LEGACY_BLOCKS,
    LEGACY_LONGS,
    LEGACY_FLOAT64S,
    LEGACY_VAR,
    LEGACY_VARS,
    LEGACY_FLOAT64,
    LEGACY_SCALAR,
    LEGACY_SCALARS,
};

/* A complex number becomes two floats. */
Attribute legacy_attribute(Draft *draft, const char *name, const Paddle__Attribute *stored);
Attribute pir_attribute(Draft *draft, const char *name, Json stored);
/* From a type object such as {"#": "0.t_f32"}. */
DType pir_dtype(Json type);

#endif
