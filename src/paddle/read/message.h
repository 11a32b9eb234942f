/* Parsing Paddle's protobuf messages into the context's memory. */
#ifndef P2O_PADDLE_READ_MESSAGE_H
#define P2O_PADDLE_READ_MESSAGE_H

#include "base/context.h"
#include "paddle.pb-c.h"

/* Memory that each message takes over from the one before. */
typedef struct {
    Ctx *ctx;
    char *bytes;
    size_t size;
    size_t used;
} Scratch;

/* With a size of 0, every message lasts as long as the context. */
Scratch new_scratch(Ctx *ctx, size_t size);
/* NULL when the bytes are not such a message. */
void *parse_message(Scratch *scratch, const ProtobufCMessageDescriptor *type, const uint8_t *bytes,
                    size_t size);

#endif
