/* An export with fixed input sizes has plain numbers wherever Python read a shape. When the options
 * change such a size, those numbers stay. Nothing marks them, so this goes by their values. */
#include <math.h>

#include "lower/lowerer.h"

static const Value *as_exported(Builder *b, const Var *var)
{
    const Value *old = var ? map_get_at(&lowerer_of(b)->export->values, var) : NULL;
    const Value *now = old ? map_get_at(&lowerer_of(b)->values, var) : NULL;
    return now && now->rank == old->rank ? old : NULL;
}

static bool has_changed(const Value *old, const Value *now, int axis)
{
    return is_known(old->dims[axis]) && old->dims[axis] != now->dims[axis];
}

static void note_lost_sizes(Builder *b, Slots slots)
{
    Ints *lost = &lowerer_of(b)->export->lost_sizes;
    for (int s = 0; s < slots.n; s++)
        for (int i = 0; i < slots.v[s].vars.n; i++) {
            const Var *var = slots.v[s].vars.v[i];
            const Value *old = as_exported(b, var);
            for (int axis = 0; old && axis < old->rank; axis++)
                if (has_changed(old, value_of(b, var), axis) &&
                    ints_find(*lost, old->dims[axis]) < 0)
                    PUSH(b->ctx, *lost, old->dims[axis]);
        }
}

static bool divides(Builder *b, Dim part, Dim whole)
{
    return part && dim_product(b, dim_quotient(b, whole, part), part) == whole;
}

static Dim product_before(Builder *b, const Value *x, int axis)
{
    return dims_product(b, ints_part(dims_of(x), 0, axis));
}

/* The axes of size 1 that come just before `axis`, and have stayed so. */
static int ones_before(const Value *old, const Value *now, int axis)
{
    int count = 0;
    while (--axis >= 0 && old->dims[axis] == 1)
        count += now->dims[axis] == 1;
    return count;
}

/* A reshape is right only if each changed axis lies within one that changes with it. In [1, -1],
 * the 1 is taken to be a changed axis of size 1, unless an unchanged one accounts for it. */
static bool regroups_wrongly(Builder *b, const Value *old_x, const Value *x, const Value *old_y,
                             const Value *y)
{
    for (int axis = 0; axis < x->rank; axis++) {
        Dim start = product_before(b, old_x, axis);
        Dim end = product_before(b, old_x, axis + 1);
        bool has_place = !has_changed(old_x, x, axis);
        int first = -1;
        int last = -1;
        for (int to = 0; to < y->rank; to++) {
            if (old_y->dims[to] == y->dims[to])
                continue;
            first = to && last == to - 1 ? first : to;
            last = to;
            Dim before = product_before(b, old_y, first);
            has_place |= divides(b, before, start) &&
                         divides(b, end, product_before(b, old_y, to + 1)) &&
                         (start != end || before != start ||
                          ones_before(old_y, y, first) <= ones_before(old_x, x, axis));
        }
        if (!has_place)
            return true;
    }
    return false;
}

/* A pool over the whole of what the picture was. */
static bool is_lost_window(Ints window, const Value *old, const Value *now)
{
    for (int first = 1; first <= 2; first++) {
        Ints sizes = ints_part(dims_of(old), first, first + window.n);
        if (ints_equal(sizes, window) &&
            !ints_equal(ints_part(dims_of(now), first, first + window.n), window))
            return true;
    }
    return false;
}

/* A bound in the second half of a changed axis. Small ones are margins, and stay right. */
static bool has_lost_bound(Builder *b, const Op *op, const Value *old, const Value *now)
{
    Ints axes = arg_axes(b, op, "axes", now);
    for (int side = 0; side < 2 && now->rank; side++) {
        Ints bounds;
        if (!known_ints(b, arg_vector(b, op, side ? "ends" : "starts"), &bounds))
            continue;
        for (int i = 0; i < axes.n && i < bounds.n; i++) {
            Dim size = old->dims[axes.v[i]];
            if (has_changed(old, now, (int)axes.v[i]) && bounds.v[i] > 1 && bounds.v[i] <= size &&
                2 * bounds.v[i] >= size)
                return true;
        }
    }
    return false;
}

/* A sum over changed axes that is divided by what their count was. */
static bool is_lost_count(Builder *b, const Op *op, const Value *old, const Value *now,
                          const char *name)
{
    const Node *sums[] = {made_by(old, OP_ReduceSum), made_by(now, OP_ReduceSum)};
    if (!sums[0] || !sums[1] || !is_known_arg(b, op, name))
        return false;
    Dim counts[2];
    for (int i = 0; i < 2; i++)
        counts[i] = dim_quotient(b, dims_product(b, dims_of(sums[i]->inputs.v[0])),
                                 dims_product(b, dims_of(sums[i]->outputs.v[0])));
    Floats factors = arg_floats(b, op, name, NO_FLOATS);
    double count = (double)counts[0];
    return count > 1 && counts[0] != counts[1] && factors.n == 1 &&
           (factors.v[0] == count || fabs(factors.v[0] * count - 1) < 1e-6);
}

/* The result keeps a size that other tensors have lost, and that its operand did not have. */
static bool keeps_lost_size(Builder *b, const Value *old_x, const Value *x, const Value *old_y,
                            const Value *y)
{
    for (int axis = 0; axis < y->rank; axis++) {
        int own = x ? axis - y->rank + x->rank : -1;
        Dim size = y->dims[axis];
        if (size > 1 && size == old_y->dims[axis] &&
            (own < 0 || x->dims[own] != size || old_x->dims[own] != size) &&
            ints_find(lowerer_of(b)->export->lost_sizes, size) >= 0)
            return true;
    }
    return false;
}

static bool holds_lost_size(Builder *b, const Op *op, const Lowering *row)
{
    const Var *operand = arg_var(b, op, "x");
    Vars results = result_vars(b, op, 0);
    const Value *old_x = as_exported(b, operand);
    const Value *old_y = results.n ? as_exported(b, results.v[0]) : NULL;
    if (!old_y || (operand && !old_x))
        return false;
    const Value *x = old_x ? value_of(b, operand) : NULL;
    const Value *y = value_of(b, results.v[0]);
    if (row->sizes == SIZES_OF_RESULT || !x)
        return keeps_lost_size(b, old_x, x, old_y, y);
    if (row->sizes == SIZES_REGROUPED)
        return regroups_wrongly(b, old_x, x, old_y, y);
    if (row->sizes == SIZES_AS_BOUNDS)
        return has_lost_bound(b, op, old_x, x);
    if (row->sizes == SIZES_AS_WINDOW)
        return !same_shape(old_y, y) && is_known_arg(b, op, "kernel_size") &&
               is_lost_window(arg_ints(b, op, "kernel_size", NO_INTS), old_x, x);
    return is_lost_count(b, op, old_x, x, has_arg(b, op, "y") ? "y" : "scale");
}

void check_built_in_sizes(Builder *b, const Op *op)
{
    const Lowering *row = lowerer_of(b)->call->signature->row;
    note_lost_sizes(b, op->inputs);
    if (row->sizes && holds_lost_size(b, op, row))
        diagnose(b->ctx, CODE_SIZE_IN_CONSTANT,
                 "it seems to hold, as a constant, a size that the model was exported with and "
                 "that --input-shape changes");
    note_lost_sizes(b, op->outputs);
}
