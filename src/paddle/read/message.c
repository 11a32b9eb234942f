#include "paddle/read/message.h"

enum { ALIGNMENT = 8 };

static void *take(void *data, size_t size)
{
    Scratch *scratch = data;
    if (size >= scratch->size - scratch->used)
        return allocate(scratch->ctx, 1, size ? size : 1);
    void *memory = scratch->bytes + scratch->used;
    scratch->used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return memory;
}

static void leave(void *data, void *memory)
{
    (void)data;
    (void)memory;
}

Scratch new_scratch(Ctx *ctx, size_t size)
{
    return (Scratch){ctx, allocate(ctx, 1, size), size / ALIGNMENT * ALIGNMENT};
}

void *parse_message(Scratch *scratch, const ProtobufCMessageDescriptor *type, const uint8_t *bytes,
                    size_t size)
{
    ProtobufCAllocator allocator = {take, leave, scratch};
    scratch->used = 0;
    return protobuf_c_message_unpack(type, &allocator, size, bytes ? bytes : (const uint8_t *)"");
}
