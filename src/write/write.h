/* From a Graph to an ONNX file. */
#ifndef P2O_WRITE_WRITE_H
#define P2O_WRITE_WRITE_H

#include "ir/builder.h"
#include "ir/model.h"
#include "write/segments.h"

int ir_version_of(int opset);

typedef struct {
    Values constants; /* in the order of their first use */
    int node_count;
    Map dim_names; /* by symbol */
    Map chosen_dim_names;
    int unnamed_dims;
} Names;

/* Gives every value and node a name of its own. */
Names name_everything(Builder *b, Model *model);
const char *name_of_dim(Ctx *ctx, Names *names, Dim symbol);

typedef struct {
    Output model;
    Output data;
    const char *data_file_name; /* NULL when the model stands alone */
} Files;

Files write_model(Builder *b, const Model *model, Names *names, const P2oOptions *options);

#endif
