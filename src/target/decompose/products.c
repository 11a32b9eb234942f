/* Einsum and DFT as matrix products, and running sums. */
#include <string.h>

#include "target/rewrite.h"

/* A tensor with a letter for each axis. */
typedef struct {
    Value *x;
    Ints labels;
} Term;

static Ints letters_of(Builder *b, const char *text, size_t count)
{
    Ints letters = {0};
    for (size_t i = 0; i < count; i++)
        PUSH(b->ctx, letters, (unsigned char)text[i]);
    return letters;
}

/* Those of `labels` that are in `others`, or that are not. */
static Ints sifted(Builder *b, Ints labels, Ints others, bool inside)
{
    Ints found = {0};
    for (int i = 0; i < labels.n; i++)
        if ((ints_find(others, labels.v[i]) >= 0) == inside)
            PUSH(b->ctx, found, labels.v[i]);
    return found;
}

static Ints axes_of(Builder *b, Term term, Ints labels)
{
    Ints axes = {0};
    for (int i = 0; i < labels.n; i++)
        PUSH(b->ctx, axes, ints_find(term.labels, labels.v[i]));
    return axes;
}

static Value *arranged(Builder *b, Term term, Ints first, Ints second, Ints third)
{
    Ints order = ints_joined(b->ctx, ints_joined(b->ctx, first, second), third);
    return transpose(b, term.x, axes_of(b, term, order));
}

/* Takes the diagonal where a letter is repeated. */
static Term without_repeats(Builder *b, Term term)
{
    for (int axis = term.labels.n - 1; axis > 0; axis--) {
        int first = ints_find(term.labels, term.labels.v[axis]);
        if (first == axis)
            continue;
        Value *is_on =
            equal(b, positions_along(b, term.x, first), positions_along(b, term.x, axis));
        Value *diagonal = where(b, is_on, term.x, scalar_like(b, term.x, 0));
        term.x = reduce(b, OP_ReduceSum, diagonal, INTS(axis), false);
        term.labels = ints_joined(b->ctx, ints_part(term.labels, 0, axis),
                                  ints_part(term.labels, axis + 1, term.labels.n));
    }
    return term;
}

static Term summed_to(Builder *b, Term term, Ints needed)
{
    Ints axes = axes_of(b, term, sifted(b, term.labels, needed, false));
    return (Term){reduce(b, OP_ReduceSum, term.x, axes, false),
                  sifted(b, term.labels, needed, true)};
}

/* Keeps `batch` axes, and makes rows of those up to `middle` and columns of the rest. */
static Value *as_matrices(Builder *b, Value *x, int batch, int middle)
{
    if (middle == batch + 1 && x->rank == batch + 2)
        return x;
    return reshape_exactly(b, x,
                           SHAPE(b, sizes_of(b, x, 0, batch), size_product(b, x, batch, middle),
                                 size_product(b, x, middle, x->rank)));
}

static Term contracted(Builder *b, Term left, Term right, Ints needed)
{
    Ints shared = sifted(b, left.labels, right.labels, true);
    Ints batch = sifted(b, shared, needed, true);
    Ints inner = sifted(b, shared, needed, false);
    Ints rows = sifted(b, left.labels, shared, false);
    Ints columns = sifted(b, right.labels, shared, false);
    Value *x = arranged(b, left, batch, rows, inner);
    Value *y = arranged(b, right, batch, inner, columns);
    Value *product = matmul(b, as_matrices(b, x, batch.n, batch.n + rows.n),
                            as_matrices(b, y, batch.n, batch.n + inner.n));
    if (rows.n != 1 || columns.n != 1) {
        Value *shape =
            SHAPE(b, sizes_of(b, product, 0, batch.n), sizes_of(b, x, batch.n, batch.n + rows.n),
                  sizes_of(b, y, batch.n + inner.n, y->rank));
        product = reshape_exactly(b, product, shape);
    }
    return (Term){product, ints_joined(b->ctx, ints_joined(b->ctx, batch, rows), columns)};
}

/* Contracts the operands from left to right. The equation has an arrow and no "...". */
static Values rewrite_einsum(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    const char *text = node_string(node, "equation", "");
    const char *arrow = strchr(text, '>');
    if (!arrow || strchr(text, '.'))
        return NO_VALUES;
    Term sum = {0};
    for (int i = 0; i < node->inputs.n; i++) {
        size_t length = strcspn(text, ",-");
        Term term = without_repeats(b, (Term){node->inputs.v[i], letters_of(b, text, length)});
        text += length + 1;
        Ints later = letters_of(b, text, strlen(text));
        term = summed_to(b, term, ints_joined(b->ctx, later, sum.labels));
        sum = i == 0 ? term : contracted(b, sum, term, later);
    }
    Ints wanted = letters_of(b, arrow + 1, strlen(arrow + 1));
    return one_value(b, arranged(b, sum, wanted, NO_INTS, NO_INTS));
}

/* Takes the [..., size, parts] of a signal, flattened, to the [..., bins, 2] of its spectrum. Each
 * entry is a cosine, shifted by a quarter turn between the real and the imaginary part. */
static Value *fourier_matrix(Builder *b, Value *x, Value *size, Value *bins, bool is_inverse)
{
    Value *products =
        mul(b, along_axis(b, iota(b, size), 0, 4), along_axis(b, iota(b, bins), 2, 4));
    Value *length = cast(b, size, x->dtype);
    Value *turns = divide(b, cast(b, truncated_remainder(b, products, size), x->dtype), length);
    int64_t parts = static_dim(b, x, -1);
    Floats quarters = FLOATS(0.25, 0, 0.5, 0.25);
    quarters.n = 2 * (int)parts;
    Value *shifts = float_tensor(b, x->dtype, INTS(parts, 1, 2), quarters);
    turns = is_inverse ? add(b, shifts, turns) : sub(b, shifts, turns);
    Value *matrix = emit(b, OP_Flatten, VALUES(unary(b, OP_Sin, times(b, turns, 2 * PI))),
                         ATTRS(attr_int("axis", 2)));
    return is_inverse ? divide(b, matrix, length) : matrix;
}

static Value *fourier_product(Builder *b, const Node *node, int axis)
{
    Value *x = move_axis(b, node->inputs.v[0], axis, -2);
    Value *size = size_of(b, x, -2);
    Value *bins = node_int(node, "onesided", 0) ? plus(b, over(b, size, 2), 1) : size;
    Value *matrix = fourier_matrix(b, x, size, bins, node_int(node, "inverse", 0));
    Value *batch = repeated(b, 0, x->rank - 2);
    Value *spectrum = matmul(b, reshape(b, x, SHAPE(b, batch, size_of(b, matrix, 0))), matrix);
    return move_axis(b, reshape(b, spectrum, SHAPE(b, batch, bins, int_scalar(b, 2))), -2, axis);
}

/* Unless the length is a power of two, ONNX Runtime's float32 transform keeps only three or four
 * digits. A matrix does better, and so does float64 where a matrix would be too large. */
static Values rewrite_dft(Builder *b, const Node *node, const Target *target)
{
    enum { LARGEST_MATRIX = 1024 };
    Value *x = node->inputs.v[0];
    int64_t axis;
    if (input_of(node, 1) || !known_int(b, input_of(node, 2), &axis))
        return NO_VALUES;
    Dim size = dim_at(b, x, axis);
    bool is_precise = x->dtype == F64 || (is_known(size) && (size & (size - 1)) == 0);
    if (!has_operator(target, OP_DFT) || (!is_precise && is_known(size) && size <= LARGEST_MATRIX))
        return one_value(b, fourier_product(b, node, axis_index(b, axis, x->rank)));
    if (is_precise)
        return NO_VALUES;
    Values inputs = VALUES(cast(b, x, F64), NULL, node->inputs.v[2]);
    Value *spectrum = emit_typed(b, OP_DFT, inputs, node->attrs, F64, dims_of(node->outputs.v[0]));
    return one_value(b, cast(b, spectrum, x->dtype));
}

static Values rewrite_cumsum(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    int64_t axis;
    if (!known_int(b, node->inputs.v[1], &axis))
        return NO_VALUES;
    return one_value(b, running(b, OP_Add, x, axis_index(b, axis, x->rank),
                                node_int(node, "exclusive", 0), node_int(node, "reverse", 0)));
}

const Rewrite product_rewrites[] = {
    {OP_CumSum, LACKS_OPERATOR, rewrite_cumsum},
    {OP_DFT, LACKS_OPERATOR, rewrite_dft},
    {OP_DFT, ORT_KERNELS, rewrite_dft},
    {OP_Einsum, LACKS_OPERATOR, rewrite_einsum},
    {0},
};
