/* Running sums, products and extremes. */
#include "lower/operands.h"

/* ONNX has only the running sum. For the others, each pass doubles how far back a result reaches.
 */
typedef struct {
    OnnxOp keeps; /* compares an element with an earlier one; OP_NONE adds them instead */
    int axis;
} Scan;

static Value *log_add_exp(Builder *b, Value *x, Value *y)
{
    /* Equal infinities have no difference. */
    Value *gap = where(b, equal(b, x, y), scalar_like(b, x, 0), absolute(b, sub(b, x, y)));
    return add(b, maximum(b, x, y), log_one_plus(b, unary(b, OP_Exp, negated(b, gap))));
}

/* Carries the reach, the results, and for extremes their indices. */
static Trip scan_pass(Builder *b, Value *index, Values carried, const void *data)
{
    (void)index;
    const Scan *scan = data;
    Value *x = carried.v[1];
    Value *size = size_of(b, x, scan->axis);
    Value *back = sub(b, iota(b, size), carried.v[0]);
    Value *places = maximum(b, back, int_scalar(b, 0));
    Value *earlier = gather(b, x, places, scan->axis);
    Values next = clone_values(b, carried);
    if (scan->keeps == OP_NONE) {
        Value *is_first = along_axis(b, is_below(b, back, 0), scan->axis, x->rank);
        next.v[1] = where(b, is_first, x, log_add_exp(b, x, earlier));
    } else {
        Value *stays = binary(b, scan->keeps, x, earlier);
        if (is_float(x->dtype))
            stays = logical_or(b, stays, unary(b, OP_IsNaN, x));
        next.v[1] = where(b, stays, x, earlier);
        next.v[2] = where(b, stays, carried.v[2], gather(b, carried.v[2], places, scan->axis));
    }
    next.v[0] = times(b, carried.v[0], 2);
    return (Trip){less(b, next.v[0], size), next};
}

static void lower_scan(Builder *b, const Op *op)
{
    if (arg_bool(b, op, "exclusive", false) || arg_bool(b, op, "reverse", false))
        REFUSE(b, "only the inclusive, forward form is supported");
    Value *given = arg(b, op, "x");
    bool flattens = arg_bool(b, op, "flatten", false);
    Value *x = flattens || !given->rank ? as_vector(b, given) : given;
    Scan scan = {variant(b).op, arg_axis(b, op, "axis", x->rank, -1)};
    Values carried = clone_values(b, VALUES(int_scalar(b, 1), x));
    if (scan.keeps != OP_NONE)
        PUSH(b->ctx, carried, expand(b, positions_along(b, x, scan.axis), shape_of(b, x)));
    Dim size = x->dims[scan.axis];
    for (int64_t reach = 1; reach < size; reach *= 2)
        carried = scan_pass(b, NULL, carried, &scan).carried;
    if (!is_known(size))
        carried = loop(b, NULL, scalar(b, BOOL, 1), carried, scan_pass, &scan);
    DType index_type = arg_dtype(b, op, "dtype", I64);
    for (int i = 1; i < carried.n; i++) {
        Value *out = cast(b, carried.v[i], i == 1 ? x->dtype : index_type);
        result(b, op, i - 1, given->rank || flattens ? out : as_scalar(b, out));
    }
}

static void lower_cumulative(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *axis = arg_scalar(b, op, "axis", I64, -1);
    bool exclusive = arg_bool(b, op, "exclusive", false);
    bool reverse = arg_bool(b, op, "reverse", false);
    if (arg_bool(b, op, "flatten", false))
        x = as_vector(b, x);
    int64_t known = 1;
    bool is_direct = x->rank > 0 && known_int(b, axis, &known);
    Value *rows = is_direct ? x : x->rank ? around_axis(b, x, axis) : with_rank(b, x, 2);
    int along = axis_index(b, known, rows->rank);
    if (variant(b).op == OP_Mul)
        rows = running(b, OP_Mul, rows, along, exclusive, reverse);
    else
        rows = emit(b, OP_CumSum, VALUES(rows, int_scalar(b, along)),
                    ATTRS(attr_int("exclusive", exclusive), attr_int("reverse", reverse)));
    Value *y = is_direct ? rows : reshape_exactly(b, rows, shape_of(b, x));
    if (exclusive && variant(b).op == OP_Add) /* cum_kernel.cc copies a tensor of one element */
        y = where(b, with_number(b, OP_Equal, size_product(b, x, 0, x->rank), 1), x, y);
    result(b, op, 0, y);
}

const Lowering scan_lowerings[] = {
    {lower_scan, .pir = "cummax(x)", .legacy = "cummax(x) out indices",
     .variant.op = OP_GreaterOrEqual},
    {lower_scan, .pir = "cummin(x)", .legacy = "cummin(x) out indices",
     .variant.op = OP_LessOrEqual},
    {lower_scan, "logcumsumexp(x)"},
    {lower_cumulative, "cumsum(x, axis)", .variant.op = OP_Add},
    {lower_cumulative, "cumprod(x, axis=dim)", .variant.op = OP_Mul},
    {0},
};
