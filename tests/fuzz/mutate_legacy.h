/* Changes one operator or variable of a legacy program, and leaves it a valid message. */
#ifndef P2O_TESTS_FUZZ_MUTATE_LEGACY_H
#define P2O_TESTS_FUZZ_MUTATE_LEGACY_H

#include <string.h>

#include "choices.h"
#include "paddle/read/message.h"

/* Drops the last item of a repeated field, or all of them, or else repeats or changes one. */
#define MUTATE_REPEATED(m, message, field, value)                                                  \
    do {                                                                                           \
        size_t count = (message)->n_##field;                                                       \
        size_t way = below(m, 8);                                                                  \
        if (count && way < 2) {                                                                    \
            (message)->n_##field = way ? count - 1 : 0;                                            \
        } else {                                                                                   \
            bool grows = !count || way < 4;                                                        \
            (message)->field =                                                                     \
                with_one_more(m, (message)->field, count, sizeof *(message)->field);               \
            (message)->field[grows ? count : below(m, count)] = (value);                           \
            (message)->n_##field += grows;                                                         \
        }                                                                                          \
    } while (0)

static inline void *with_one_more(Mutation *m, const void *items, size_t count, size_t size)
{
    void *longer = allocate(&m->ctx, (int64_t)count + 1, size);
    return count ? memcpy(longer, items, count * size) : longer;
}

static inline void *parsed(Mutation *m, const ProtobufCMessageDescriptor *type,
                           ProtobufCBinaryData bytes)
{
    Scratch lasting = new_scratch(&m->ctx, 0);
    void *message = parse_message(&lasting, type, bytes.data, bytes.len);
    if (!message)
        abandon(&m->ctx);
    return message;
}

static inline ProtobufCBinaryData packed_message(Mutation *m, const ProtobufCMessage *message)
{
    uint8_t *bytes = allocate(&m->ctx, 1, protobuf_c_message_get_packed_size(message));
    return (ProtobufCBinaryData){protobuf_c_message_pack(message, bytes), bytes};
}

static inline void mutate_variable(Mutation *m, Paddle__Variable *var)
{
    static const int dtypes[] = {0, 1, 2, 3, 4, 5, 6, 20, 21, 22, 23};
    if (!var->type || !var->type->lod_tensor || !var->type->lod_tensor->tensor)
        return;
    Paddle__Tensor *tensor = var->type->lod_tensor->tensor;
    if (below(m, 4))
        MUTATE_REPEATED(m, tensor, dims, odd_int(m));
    else
        tensor->data_type = ONE_OF(m, dtypes);
}

static inline void mutate_list_attribute(Mutation *m, Paddle__Attribute *attribute)
{
    MUTATE_REPEATED(m, attribute, ints, (int32_t)odd_int(m));
    MUTATE_REPEATED(m, attribute, longs, odd_int(m));
    MUTATE_REPEATED(m, attribute, floats, (float)odd_float(m));
}

/* Every field changes, since the attribute's type says which one counts. */
static inline void mutate_attribute(Mutation *m, Paddle__Attribute *attribute)
{
    attribute->has_i = attribute->has_l = attribute->has_f = attribute->has_b = true;
    attribute->i = (int32_t)odd_int(m);
    attribute->l = odd_int(m);
    attribute->float64 = odd_float(m);
    attribute->f = (float)attribute->float64;
    attribute->b = !attribute->b;
    attribute->s = (char *)odd_word(m);
    mutate_list_attribute(m, attribute);
    if (!below(m, 12))
        attribute->type = (int32_t)below(m, 12);
}

static inline void mutate_slot(Mutation *m, Paddle__Slot *slot, const Paddle__Block *block)
{
    const Paddle__Variable *var =
        parsed(m, &paddle__variable__descriptor, block->vars[below(m, block->n_vars)]);
    if (var->name)
        MUTATE_REPEATED(m, slot, arguments, var->name);
}

static inline void mutate_operator(Mutation *m, Paddle__Operator *op, const Paddle__Block *block)
{
    size_t way = below(m, 16);
    size_t attribute = below(m, op->n_attrs);
    if (way < 10 && op->n_attrs)
        mutate_attribute(m, op->attrs[attribute]);
    else if (way < 11 && op->n_attrs)
        op->attrs[attribute] = op->attrs[--op->n_attrs];
    else if (way < 14 && op->n_inputs)
        mutate_slot(m, op->inputs[below(m, op->n_inputs)], block);
    else if (way < 15 && op->n_outputs)
        mutate_slot(m, op->outputs[below(m, op->n_outputs)], block);
    else
        op->type = (char *)any_operator(m, P2O_LEGACY);
}

static inline void mutate_legacy(void *data)
{
    Mutation *m = data;
    Paddle__Program *program =
        parsed(m, &paddle__program__descriptor, (ProtobufCBinaryData){m->size, (uint8_t *)m->data});
    Paddle__Block *block = program->n_blocks ? program->blocks[below(m, program->n_blocks)] : NULL;
    if (!block || !block->n_vars || !block->n_ops)
        abandon(&m->ctx);
    if (below(m, 3)) {
        ProtobufCBinaryData *stored = &block->ops[below(m, block->n_ops)];
        Paddle__Operator *op = parsed(m, &paddle__operator__descriptor, *stored);
        mutate_operator(m, op, block);
        *stored = packed_message(m, &op->base);
    } else {
        ProtobufCBinaryData *stored = &block->vars[below(m, block->n_vars)];
        Paddle__Variable *var = parsed(m, &paddle__variable__descriptor, *stored);
        mutate_variable(m, var);
        *stored = packed_message(m, &var->base);
    }
    ProtobufCBinaryData bytes = packed_message(m, &program->base);
    append_bytes(&m->mutated, bytes.data, bytes.len);
}

#endif
