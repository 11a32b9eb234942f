/* Writes a model that is fitted to its target. Weights are not read here: they become pieces of the
 * output. */
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "onnx.pb-c.h"
#include "write/write.h"

enum {
    SMALLEST_EXTERNAL = 1024, /* shapes and axes stay inside, where inference can read them */
    PAGE = 4096,
    CHUNK_SIZE = 64 << 10,
    WINDOWS_GRANULARITY = 65536, /* at which a large tensor can be mapped on any system */
};

typedef struct {
    ProtobufCBuffer sink; /* first, so that the sink can find the rest */
    Text bytes;
} Packer;

typedef struct {
    ProtobufCBuffer sink; /* likewise */
    Packer packer;
    Builder *b;
    Names *names;
    Files *files;
    Map types; /* values share few types, and so can their bytes */
    bool is_external;
    bool has_custom_nodes;
    bool hides_inner_sizes;
    const void *zeros;
    Output graph;  /* the main one, which comes first because the model states its length */
    Output *into;  /* where the sink's bytes go */
    char *pending; /* bytes that are not yet a piece of that */
    size_t pending_size;
    size_t room; /* after them */
} Writer;

/* Opsets 7 and 8 came with version 3, in which every weight would have to be an input too. */
int ir_version_of(int opset)
{
    static const uint8_t versions[] = {4, 4, 4, 5, 6,  7,  7,  7,  8,  8,
                                       8, 8, 9, 9, 10, 10, 11, 12, 13, 13};
    return versions[opset - P2O_MIN_OPSET];
}

static void *new_message(Writer *writer, const ProtobufCMessageDescriptor *descriptor)
{
    void *message = allocate(writer->b->ctx, 1, descriptor->sizeof_message);
    protobuf_c_message_init(descriptor, message);
    return message;
}

#define MESSAGE(name) new_message(writer, &onnx__##name##__descriptor)
#define SET(message, field, value) ((message)->has_##field = true, (message)->field = (value))
#define RESERVE(message, field, count)                                                             \
    ((message)->field = allocate(writer->b->ctx, count, sizeof(*(message)->field)))
#define ADD(message, field, item) ((message)->field[(message)->n_##field++] = (item))

static void collect(ProtobufCBuffer *sink, size_t size, const uint8_t *data)
{
    append_bytes(&((Packer *)sink)->bytes, data, size);
}

/* Good until the next call. */
static ProtobufCBinaryData packed(Writer *writer, const ProtobufCMessage *message)
{
    Packer *packer = &writer->packer;
    packer->bytes.n = 0;
    protobuf_c_message_pack_to_buffer(message, &packer->sink);
    return (ProtobufCBinaryData){packer->bytes.n, (uint8_t *)packer->bytes.v};
}

static ProtobufCBinaryData kept(Writer *writer, ProtobufCBinaryData bytes)
{
    bytes.data = copy_of(writer->b->ctx, bytes.data, (int64_t)bytes.len, 1);
    return bytes;
}

static Onnx__Entry *entry_of(Writer *writer, const char *key, const char *value)
{
    Onnx__Entry *entry = MESSAGE(entry);
    entry->key = (char *)key;
    entry->value = (char *)value;
    return entry;
}

static Onnx__Shape *shape_message(Writer *writer, const Value *value, bool names_sizes)
{
    Onnx__Shape *shape = MESSAGE(shape);
    RESERVE(shape, dim, value->rank);
    for (int i = 0; i < value->rank; i++) {
        Onnx__Dimension *dim = MESSAGE(dimension);
        if (is_known(value->dims[i]))
            SET(dim, dim_value, value->dims[i]);
        else if (names_sizes)
            dim->dim_param = (char *)name_of_dim(writer->b->ctx, writer->names, value->dims[i]);
        ADD(shape, dim, dim);
    }
    return shape;
}

static ProtobufCBinaryData *type_bytes(Writer *writer, const Value *value, bool names_sizes)
{
    Onnx__Type *type = MESSAGE(type);
    type->tensor_type = MESSAGE(tensor_type);
    SET(type->tensor_type, elem_type, value->dtype);
    type->tensor_type->shape = shape_message(writer, value, names_sizes);
    ProtobufCBinaryData *bytes = NEW(writer->b->ctx, ProtobufCBinaryData);
    *bytes = kept(writer, packed(writer, &type->base));
    return bytes;
}

static ProtobufCBinaryData value_info_of(Writer *writer, const Value *value, bool names_sizes)
{
    Ctx *ctx = writer->b->ctx;
    Dim key[2 + MAX_RANK] = {value->dtype, names_sizes};
    memcpy(key + 2, value->dims, value->rank * sizeof(Dim));
    void **type = map_slot(ctx, &writer->types, key, (2 + value->rank) * sizeof(Dim));
    if (!*type)
        *type = type_bytes(writer, value, names_sizes);
    Onnx__ValueInfo info = ONNX__VALUE_INFO__INIT;
    info.name = (char *)value->name;
    SET(&info, type, *(ProtobufCBinaryData *)*type);
    return packed(writer, &info.base);
}

static Onnx__Tensor *tensor_without_data(Writer *writer, const Value *value)
{
    Onnx__Tensor *tensor = MESSAGE(tensor);
    tensor->n_dims = value->rank;
    tensor->dims = value->dims;
    SET(tensor, data_type, value->dtype);
    return tensor;
}

static void set_raw_data(Onnx__Tensor *tensor, const Value *value, const void *bytes)
{
    size_t size = (size_t)contents_size(value->contents);
    SET(tensor, raw_data, ((ProtobufCBinaryData){size, (uint8_t *)bytes}));
}

static void set_location(Writer *writer, Onnx__Tensor *tensor, uint64_t offset, uint64_t size)
{
    Ctx *ctx = writer->b->ctx;
    SET(tensor, data_location, 1);
    RESERVE(tensor, external_data, 3);
    ADD(tensor, external_data, entry_of(writer, "location", writer->files->data_file_name));
    ADD(tensor, external_data,
        entry_of(writer, "offset", format_text(ctx, "%llu", (unsigned long long)offset)));
    ADD(tensor, external_data,
        entry_of(writer, "length", format_text(ctx, "%llu", (unsigned long long)size)));
}

static uint64_t add_to_data_file(Writer *writer, const Contents *contents)
{
    Ctx *ctx = writer->b->ctx;
    Output *data = &writer->files->data;
    uint64_t alignment = contents_size(contents) >= 1 << 20 ? WINDOWS_GRANULARITY : PAGE;
    if (!writer->zeros)
        writer->zeros = allocate(ctx, WINDOWS_GRANULARITY, 1);
    output_bytes(ctx, data, writer->zeros, (size_t)(-data->size % alignment));
    output_contents(ctx, data, contents);
    return data->size - contents_size(contents);
}

static Onnx__Tensor *initializer_of(Writer *writer, Value *const *place)
{
    const Value *value = *place;
    const Contents *contents = value->contents;
    uint64_t size = contents_size(contents);
    Onnx__Tensor *tensor = tensor_without_data(writer, value);
    tensor->name = (char *)value->name;
    if (!is_readable(contents)) {
        set_location(writer, tensor, contents->offset, size);
    } else if (writer->is_external && size >= SMALLEST_EXTERNAL) {
        set_location(writer, tensor, add_to_data_file(writer, contents), size);
    } else if (contents->kind == IN_MEMORY && size < SMALLEST_EXTERNAL) {
        set_raw_data(tensor, value, contents->bytes);
    } else { /* protobuf-c hands this token to the sink unread */
        set_raw_data(tensor, value, (const void *)place);
    }
    return tensor;
}

static void pack_graph(Writer *writer, const Graph *graph, const char *name, ProtobufCBuffer *sink);

static ProtobufCBinaryData subgraph_bytes(Writer *writer, const Graph *graph, const char *name)
{
    Packer packer = {{collect}, {writer->b->ctx}};
    pack_graph(writer, graph, name, &packer.sink);
    return (ProtobufCBinaryData){packer.bytes.n, (uint8_t *)packer.bytes.v};
}

static ProtobufCBinaryData attribute_of(Writer *writer, const Attr *attr, const char *node_name)
{
    static const uint8_t types[] = {
        [ATTR_FLOAT] = 1, [ATTR_INT] = 2,    [ATTR_STRING] = 3, [ATTR_TENSOR] = 4,
        [ATTR_GRAPH] = 5, [ATTR_FLOATS] = 6, [ATTR_INTS] = 7,   [ATTR_STRINGS] = 8,
    };
    Onnx__Attribute *message = &(Onnx__Attribute)ONNX__ATTRIBUTE__INIT;
    message->name = (char *)attr->name;
    SET(message, type, types[attr->kind]);
    switch (attr->kind) {
    case ATTR_INT: SET(message, i, attr->i); break;
    case ATTR_FLOAT: SET(message, f, (float)attr->f); break;
    case ATTR_STRING: message->s = (char *)attr->s; break;
    case ATTR_INTS:
        message->n_ints = attr->ints.n;
        message->ints = attr->ints.v;
        break;
    case ATTR_FLOATS:
        RESERVE(message, floats, attr->floats.n);
        for (int i = 0; i < attr->floats.n; i++)
            ADD(message, floats, (float)attr->floats.v[i]);
        break;
    case ATTR_STRINGS:
        message->n_strings = attr->strings.n;
        message->strings = (char **)attr->strings.v;
        break;
    case ATTR_TENSOR:
        message->t = tensor_without_data(writer, attr->tensor);
        set_raw_data(message->t, attr->tensor, bytes_of(writer->b, attr->tensor));
        break;
    case ATTR_GRAPH:
        SET(message, g,
            subgraph_bytes(writer, attr->graph,
                           joined_text(writer->b->ctx, node_name, "/", attr->name)));
        break;
    }
    return packed(writer, &message->base);
}

static ProtobufCBinaryData node_bytes(Writer *writer, const Node *node)
{
    Onnx__Node *message = &(Onnx__Node)ONNX__NODE__INIT;
    message->name = (char *)node->name;
    message->op_type = (char *)(node->custom_type ? node->custom_type : operator_name(node->op));
    if (node->custom_type) {
        message->domain = (char *)"Paddle";
        writer->has_custom_nodes = true;
    }
    RESERVE(message, input, node->inputs.n);
    for (int i = 0; i < node->inputs.n; i++)
        ADD(message, input, (char *)(node->inputs.v[i] ? node->inputs.v[i]->name : ""));
    RESERVE(message, output, node->outputs.n);
    for (int i = 0; i < node->outputs.n; i++)
        ADD(message, output, (char *)node->outputs.v[i]->name);
    RESERVE(message, attribute, node->attrs.n);
    for (int i = 0; i < node->attrs.n; i++)
        ADD(message, attribute,
            kept(writer, attribute_of(writer, &node->attrs.v[i], message->name)));
    return packed(writer, &message->base);
}

static void add_initializers(Writer *writer, Onnx__Graph *graph)
{
    Values constants = writer->names->constants;
    RESERVE(graph, initializer, constants.n);
    for (int i = 0; i < constants.n; i++)
        ADD(graph, initializer, initializer_of(writer, &constants.v[i]));
}

/* Packed messages in a row are one message with all their fields, so a graph goes out in parts. */
static void pack_graph(Writer *writer, const Graph *graph, const char *name, ProtobufCBuffer *sink)
{
    Onnx__Graph *ports = MESSAGE(graph);
    ports->name = (char *)name;
    RESERVE(ports, input, graph->inputs.n);
    for (int i = 0; i < graph->inputs.n; i++)
        ADD(ports, input, kept(writer, value_info_of(writer, graph->inputs.v[i], true)));
    int is_output = ++writer->b->last_mark;
    RESERVE(ports, output, graph->outputs.n);
    for (int i = 0; i < graph->outputs.n; i++) {
        ADD(ports, output, kept(writer, value_info_of(writer, graph->outputs.v[i], true)));
        graph->outputs.v[i]->mark = is_output;
    }
    if (sink == &writer->sink)
        add_initializers(writer, ports);

    ProtobufCBinaryData item;
    Onnx__Graph part = ONNX__GRAPH__INIT;
    part.node = part.value_info = &item;
    part.n_node = 1;
    for (int i = 0; i < graph->nodes.n; i++) {
        item = node_bytes(writer, graph->nodes.v[i]);
        protobuf_c_message_pack_to_buffer(&part.base, sink);
    }
    protobuf_c_message_pack_to_buffer(&ports->base, sink);
    part.n_node = 0;
    part.n_value_info = 1;
    for (int i = 0; i < graph->nodes.n; i++) {
        Values outputs = graph->nodes.v[i]->outputs;
        for (int o = 0; o < outputs.n; o++) {
            if (outputs.v[o]->mark == is_output)
                continue;
            item = value_info_of(writer, outputs.v[o], !writer->hides_inner_sizes);
            protobuf_c_message_pack_to_buffer(&part.base, sink);
        }
    }
}

static Onnx__OperatorSet *operator_set(Writer *writer, const char *domain, int version)
{
    Onnx__OperatorSet *set = MESSAGE(operator_set);
    set->domain = (char *)domain;
    SET(set, version, version);
    return set;
}

/* Of entries with one key, the last holds. */
static void add_metadata(Writer *writer, Onnx__Model *message, const Model *model,
                         const P2oOptions *options)
{
    Ctx *ctx = writer->b->ctx;
    Pairs pairs = {0};
    for (int i = 0; i < model->metadata.n; i++)
        PUSH(ctx, pairs, model->metadata.v[i]);
    for (size_t i = 0; i < options->metadata_count; i++)
        PUSH(ctx, pairs, options->metadata[i]);
    const char *allowed = allowed_codes(ctx);
    for (int i = 0; allowed && i < pairs.n; i++)
        if (same_text(pairs.v[i].key, "p2o_allowed")) /* the caller has let codes through too */
            allowed = format_text(ctx, "%s,%s", allowed, pairs.v[i].value);
    if (allowed)
        PUSH(ctx, pairs, ((P2oPair){"p2o_allowed", allowed}));

    Map by_key = {0};
    RESERVE(message, metadata_props, pairs.n);
    for (int i = 0; i < pairs.n; i++) {
        const char *key = valid_utf8(ctx, pairs.v[i].key);
        if (!map_get(&by_key, key)) {
            map_put(ctx, &by_key, key, entry_of(writer, key, NULL));
            ADD(message, metadata_props, map_get(&by_key, key));
        }
        Onnx__Entry *entry = map_get(&by_key, key);
        entry->value = (char *)valid_utf8(ctx, pairs.v[i].value);
    }
}

static Onnx__Model *model_message(Writer *writer, const Model *model, const P2oOptions *options)
{
    Onnx__Model *message = MESSAGE(model);
    SET(message, ir_version, ir_version_of(model->opset));
    message->producer_name = (char *)"p2o-wasm";
    message->producer_version = (char *)P2O_VERSION;
    SET(message, graph,
        ((ProtobufCBinaryData){(size_t)writer->graph.size, (uint8_t *)&writer->graph}));
    RESERVE(message, opset_import, 2);
    ADD(message, opset_import, operator_set(writer, "", model->opset));
    if (writer->has_custom_nodes)
        ADD(message, opset_import, operator_set(writer, "Paddle", 1));
    add_metadata(writer, message, model, options);
    return message;
}

static void output_pending_bytes(Writer *writer)
{
    if (!writer->pending_size)
        return;
    output_bytes(writer->b->ctx, writer->into, writer->pending, writer->pending_size);
    writer->pending += writer->pending_size;
    writer->pending_size = 0;
}

/* An address among the constants stands for a weight, and that of the main graph for the graph. */
static void take_packed(ProtobufCBuffer *sink, size_t size, const uint8_t *data)
{
    Writer *writer = (Writer *)sink;
    Ctx *ctx = writer->b->ctx;
    Values constants = writer->names->constants;
    uintptr_t token = (uintptr_t)data - (uintptr_t)constants.v;
    if (!size)
        return;
    if (token < constants.n * sizeof(Value *)) {
        output_pending_bytes(writer);
        output_contents(ctx, writer->into, constants.v[token / sizeof(Value *)]->contents);
    } else if (data == (uint8_t *)&writer->graph) {
        output_pending_bytes(writer);
        for (int i = 0; i < writer->graph.pieces.n; i++)
            output_contents(ctx, writer->into, writer->graph.pieces.v[i].contents);
    } else {
        if (size > writer->room) {
            output_pending_bytes(writer);
            writer->room = size > CHUNK_SIZE ? size : CHUNK_SIZE;
            writer->pending = allocate(ctx, (int64_t)writer->room, 1);
        }
        memcpy(writer->pending + writer->pending_size, data, size);
        writer->pending_size += size;
        writer->room -= size;
    }
}

/* In 64 bits, since protobuf-c's own sums wrap around on wasm32. */
static uint64_t readable_size(Values constants)
{
    uint64_t total = 0;
    for (int i = 0; i < constants.n; i++)
        if (is_readable(constants.v[i]->contents))
            total += contents_size(constants.v[i]->contents);
    return total;
}

/* Gives false, and nothing of use, if the model file would pass protobuf's limit. */
static bool try_writing(Writer writer, const Model *model, const P2oOptions *options)
{
    Ctx *ctx = writer.b->ctx;
    const char *name = options->data_file_name ? options->data_file_name : "model.onnx.data";
    *writer.files = (Files){.data_file_name = format_text(ctx, "%s", valid_utf8(ctx, name))};
    writer.hides_inner_sizes = model->hides_inner_sizes;
    writer.into = &writer.graph;
    pack_graph(&writer, &model->graph, "main", &writer.sink);
    output_pending_bytes(&writer);
    if (writer.graph.size > INT32_MAX)
        return false;
    writer.into = &writer.files->model;
    protobuf_c_message_pack_to_buffer(&model_message(&writer, model, options)->base, &writer.sink);
    output_pending_bytes(&writer);
    if (writer.files->model.size > INT32_MAX)
        return false;
    if (!writer.files->data.size && !options->link_weights)
        writer.files->data_file_name = NULL;
    return true;
}

Files write_model(Builder *b, const Model *model, Names *names, const P2oOptions *options)
{
    Files files;
    uint64_t threshold = options->external_data_threshold;
    if (!threshold || threshold > INT32_MAX)
        threshold = INT32_MAX;
    Writer writer = {{take_packed}, {{collect}, {b->ctx}}, b, names, &files};
    writer.is_external = !options->link_weights &&
                         (options->external_data || readable_size(names->constants) >= threshold);
    if (try_writing(writer, model, options))
        return files;
    writer.is_external = true;
    if (options->link_weights || !try_writing(writer, model, options))
        fail(b->ctx, CODE_LIMIT_EXCEEDED, "the model file would pass ONNX's limit of 2 GiB");
    return files;
}
