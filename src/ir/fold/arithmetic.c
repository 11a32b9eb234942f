/* Folds the operators that compute, on constants and on partly known sizes. */
#include <string.h>

#include "ir/contents.h"
#include "ir/fold/fold.h"
#include "ir/fold/kernels.h"

enum { MOST_PRODUCTS = 1 << 22 };

static bool is_computable(Builder *b, const Node *node)
{
    if (!node->inputs.n || node->inputs.n > MOST_OPERANDS || !node->inputs.v[0] ||
        !can_compute(node->op, node->inputs.v[0]->dtype) || node_int(node, "fmod", 0))
        return false;
    Ints divisors;
    bool divides =
        (node->op == OP_Div || node->op == OP_Mod) && !is_float(node->inputs.v[1]->dtype);
    bool has_third = node->inputs.n == 3 && node->op != OP_Where;
    return !has_third && (!divides || (known_ints(b, node->inputs.v[1], &divisors) &&
                                       ints_find(divisors, 0) < 0));
}

/* How often each of the input's elements repeats in the output, or 0 if its axes are no one run. */
static int64_t repeat_of(const Value *input, const Value *out)
{
    int64_t repeat = 1;
    int64_t covered = 1;
    for (int i = 1; i <= out->rank && covered < element_count(input); i++) {
        Dim size = out->dims[out->rank - i];
        if (input->dims[input->rank - i] == size)
            covered *= size;
        else if (covered == 1)
            repeat *= size;
        else
            return 0;
    }
    return repeat;
}

static bool make_operand(Builder *b, const Value *input, const Value *out, Operand *operand)
{
    int64_t count = element_count(out);
    *operand = (Operand){input->contents, repeat_of(input, out)};
    if (input->contents->count == count)
        return true;
    const void *bytes = bytes_of(b, input);
    Ints dims = dims_of(input);
    if (bytes && !operand->repeat) {
        void *spread = room_to_fold(b, count, dtype_size(input->dtype));
        if (spread)
            broadcast_items(bytes, dtype_size(input->dtype), dims, dims_of(out), spread);
        bytes = spread;
        dims = dims_of(out);
        operand->repeat = 1;
    }
    if (bytes)
        operand->contents = constant_of_bytes(b, input->dtype, dims, bytes)->contents;
    return bytes != NULL;
}

static Value *fold_elementwise(Builder *b, const Node *node)
{
    const Value *out = node->outputs.v[0];
    int64_t count = element_count(out);
    int64_t largest = 0;
    Operand operands[MOST_OPERANDS];
    for (int i = 0; i < node->inputs.n; i++) {
        if (!make_operand(b, node->inputs.v[i], out, &operands[i]))
            return NULL;
        largest = max_int(largest, element_count(node->inputs.v[i]));
    }
    if (count > max_int(largest, FOLD_LIMIT)) /* the file would swell */
        return NULL;
    const Contents *recipe =
        computed_contents(b, node->op, out->dtype, count, operands, node->inputs.n);
    if (!recipe)
        return NULL;
    void *bytes = count <= SMALL_TENSOR ? room_to_fold(b, count, dtype_size(out->dtype)) : NULL;
    if (!bytes)
        return constant_of(b, dims_of(out), recipe);
    read_contents(b, recipe, 0, count, bytes);
    return constant_of_bytes(b, out->dtype, dims_of(out), bytes);
}

static Value *fold_fill(Builder *b, const Node *node)
{
    const Value *out = node->outputs.v[0];
    const Attr *fill = find_attr(node, "value");
    int size = dtype_size(out->dtype);
    void *bytes = room_to_fold(b, element_count(out), size);
    if (!bytes)
        return NULL;
    if (fill)
        broadcast_items(bytes_of(b, fill->tensor), size, NO_INTS, dims_of(out), bytes);
    return constant_of_bytes(b, out->dtype, dims_of(out), bytes);
}

/* Paddle and ONNX Runtime both add the step again and again, rounding each time. */
static Value *fold_range(Builder *b, const Node *node)
{
    const Value *out = node->outputs.v[0];
    int size = dtype_size(out->dtype);
    char *bytes = room_to_fold(b, out->dims[0], size);
    if (!bytes)
        return NULL;
    memcpy(bytes, bytes_of(b, node->inputs.v[0]), size);
    Items operands[MOST_OPERANDS] = {{out->dtype}, {out->dtype, bytes_of(b, node->inputs.v[2])}};
    for (int64_t i = 1; i < out->dims[0]; i++) {
        operands[0].v = bytes + (i - 1) * size;
        run_kernel(OP_Add, operands, 1, out->dtype, bytes + i * size);
    }
    return constant_of_bytes(b, out->dtype, dims_of(out), bytes);
}

static Value *fold_matmul(Builder *b, const Node *node)
{
    const Value *out = node->outputs.v[0];
    int64_t count = element_count(out);
    int64_t inner = dim_at(b, node->inputs.v[0], -1);
    Floats x;
    Floats y;
    if (!is_float(out->dtype) || node->inputs.v[1]->rank != 2 || count > FOLD_LIMIT ||
        inner > MOST_PRODUCTS / count || !known_floats(b, node->inputs.v[0], &x) ||
        !known_floats(b, node->inputs.v[1], &y))
        return NULL;
    int64_t columns = node->inputs.v[1]->dims[1];
    void *bytes = room_to_fold(b, count, dtype_size(out->dtype));
    for (int64_t i = 0; bytes && i < count; i++) {
        double sum = 0;
        for (int64_t k = 0; k < inner; k++)
            sum += x.v[i / columns * inner + k] * y.v[k * columns + i % columns];
        store_float(out->dtype, bytes, i, sum);
    }
    return bytes ? constant_of_bytes(b, out->dtype, dims_of(out), bytes) : NULL;
}

static OnnxOp step_of_reduction(OnnxOp op)
{
    switch (op) {
    case OP_ReduceSum: return OP_Add;
    case OP_ReduceProd: return OP_Mul;
    case OP_ReduceMax: return OP_Max;
    case OP_ReduceMin: return OP_Min;
    default: return OP_NONE;
    }
}

static Value *fold_reduction(Builder *b, const Node *node, OnnxOp step)
{
    const Value *x = node->inputs.v[0];
    const Value *out = node->outputs.v[0];
    int64_t count = element_count(x);
    int size = dtype_size(x->dtype);
    /* A long sum of floats depends on its order. */
    bool is_sure = !is_float(x->dtype) || step == OP_Max || step == OP_Min || count <= 16;
    Ints axes = ints_range(b->ctx, 0, x->rank);
    if (!is_sure || count < 1 || (input_of(node, 1) && !known_ints(b, node->inputs.v[1], &axes)) ||
        !axes.n)
        return NULL;
    const char *items = bytes_of(b, x);
    int32_t *targets = items ? room_to_fold(b, count, sizeof(int32_t)) : NULL;
    if (!targets)
        return NULL;

    /* Broadcasting the output's positions tells where each element goes. */
    Ints collapsed = ints_copy(b->ctx, dims_of(x));
    for (int i = 0; i < axes.n; i++)
        collapsed.v[axis_index(b, axes.v[i], x->rank)] = 1;
    int32_t *positions = NEW_ARRAY(b->ctx, int32_t, element_count(out));
    for (int i = 0; i < element_count(out); i++)
        positions[i] = i;
    broadcast_items(positions, sizeof(int32_t), collapsed, dims_of(x), targets);

    char *bytes = allocate(b->ctx, element_count(out), size);
    for (int64_t i = 0, started = 0; i < count; i++) {
        char *total = bytes + (int64_t)targets[i] * size;
        int64_t next;
        Items operands[MOST_OPERANDS] = {{x->dtype, total}, {x->dtype, items + i * size}};
        run_kernel(step, operands, 1, x->dtype, &next);
        memcpy(total, targets[i] < started ? (const void *)&next : operands[1].v, size);
        started = max_int(started, targets[i] + 1);
    }
    return constant_of_bytes(b, x->dtype, dims_of(out), bytes);
}

Value *fold_arithmetic(Builder *b, const Node *node)
{
    switch (node->op) {

    case OP_ConstantOfShape: return fold_fill(b, node);
    case OP_Range: return fold_range(b, node);
    case OP_MatMul: return fold_matmul(b, node);
    default: break;
    }
    if (step_of_reduction(node->op))
        return fold_reduction(b, node, step_of_reduction(node->op));
    return is_computable(b, node) ? fold_elementwise(b, node) : NULL;
}

static Element number(int64_t value)
{
    return (Element){ELEMENT_NUMBER, value};
}

static bool is_size(Element element)
{
    return element.kind == ELEMENT_SYMBOL ||
           (element.kind == ELEMENT_NUMBER && element.value >= 0 && element.value <= 1 << 16);
}

/* Whether x < y for certain, or with `or_equal`, x <= y. A symbol is never negative. */
static bool is_below(Element x, Element y, bool or_equal)
{
    if (x.kind == ELEMENT_SYMBOL)
        return or_equal && y.kind == ELEMENT_SYMBOL && x.value == y.value;
    return x.kind == ELEMENT_NUMBER && y.kind == ELEMENT_SYMBOL && x.value < or_equal;
}

static Element compared(Element x, Element y, bool or_equal)
{
    if (is_below(x, y, or_equal))
        return number(true);
    return is_below(y, x, !or_equal) ? number(false) : (Element){0};
}

static Element with_symbols(Builder *b, OnnxOp op, Element x, Element y)
{
    const Element unknown = {0};
    bool are_sizes = is_size(x) && is_size(y);
    switch (op) {
    case OP_Add: return are_sizes ? element_of_dim(dim_sum(b, x.value, y.value)) : unknown;
    case OP_Mul: return are_sizes ? element_of_dim(dim_product(b, x.value, y.value)) : unknown;
    case OP_Sub: return y.kind == ELEMENT_NUMBER && !y.value ? x : unknown;
    case OP_Div:
        return are_sizes && y.value > 0 ? element_of_dim(dim_scaled(b, x.value, 1, 0, y.value))
                                        : unknown;
    case OP_Abs: return x;
    case OP_Max: return is_below(x, y, true) ? y : is_below(y, x, true) ? x : unknown;
    case OP_Min: return is_below(x, y, true) ? x : is_below(y, x, true) ? y : unknown;
    case OP_Less: return compared(x, y, false);
    case OP_LessOrEqual: return compared(x, y, true);
    case OP_Greater: return compared(y, x, false);
    case OP_GreaterOrEqual: return compared(y, x, true);
    case OP_Equal:
        if (is_below(x, y, false) || is_below(y, x, false))
            return number(false);
        return is_below(x, y, true) && is_below(y, x, true) ? number(true) : unknown;
    default: return unknown;
    }
}

static Element tracked(Builder *b, const Node *node, const Element operands[MOST_OPERANDS])
{
    DType dtype = node->outputs.v[0]->dtype;
    Element x = operands[0];
    Element y = node->inputs.n > 1 ? operands[1] : number(0);
    if (node->op == OP_Where)
        return x.kind == ELEMENT_NUMBER ? operands[x.value ? 1 : 2] : (Element){0};
    if (x.kind == ELEMENT_NUMBER && y.kind == ELEMENT_NUMBER) {
        int64_t bytes;
        run_kernel(node->op, (Items[MOST_OPERANDS]){{I64, &x.value}, {I64, &y.value}}, 1, dtype,
                   &bytes);
        return number(load_int(dtype, &bytes, 0));
    }
    if (node->op == OP_Cast) /* Paddle keeps sizes in int32 */
        return dtype == I64 || dtype == I32 ? x : (Element){0};
    return with_symbols(b, node->op, x, y);
}

static Element *track_product(Builder *b, const Node *node)
{
    Elements factors = elements_of(b, node->inputs.v[0]);
    if (!factors.n || element_count(node->outputs.v[0]) != 1)
        return NULL;
    Element product = number(1);
    for (int i = 0; i < factors.n; i++)
        product = with_symbols(b, OP_Mul, product, factors.v[i]);
    return copy_of(b->ctx, &product, 1, sizeof product);
}

Element *track_arithmetic(Builder *b, const Node *node)
{
    if (node->op == OP_ReduceProd)
        return track_product(b, node);
    if (!is_computable(b, node))
        return NULL;
    const Value *out = node->outputs.v[0];
    int64_t count = element_count(out);
    Element *inputs[MOST_OPERANDS] = {0};
    for (int i = 0; i < node->inputs.n; i++) {
        Elements known = elements_of(b, node->inputs.v[i]);
        if (!known.n)
            return NULL;
        inputs[i] = NEW_ARRAY(b->ctx, Element, count);
        broadcast_items(known.v, sizeof(Element), dims_of(node->inputs.v[i]), dims_of(out),
                        inputs[i]);
    }
    for (int64_t e = 0; e < count; e++) {
        Element operands[MOST_OPERANDS] = {0};
        for (int i = 0; i < node->inputs.n; i++)
            operands[i] = inputs[i][e];
        inputs[0][e] = tracked(b, node, operands);
    }
    return inputs[0];
}
