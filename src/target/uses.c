/* Which uses of an operator a node makes. */
#include "ir/fold/fold.h"
#include "ir/words/indexing.h"
#include "ir/words/unroll.h"
#include "target/target.h"
#include <math.h>

static const char *const names[] = {
#define USE(name, condition) name,
#include "target/uses.def"
};

int use_named(const char *name)
{
    int use = USE_COUNT - 1;
    while (use >= 0 && !same_text(names[use], name))
        use--;
    return use;
}

static bool has_text(const Node *node, const char *name, const char *text)
{
    return same_text(node_string(node, name, ""), text);
}

/* Unlike `is_size`, this follows floats too. A formula of more than `budget` nodes counts as data.
 */
static bool comes_from_data(const Value *value, int *budget)
{
    if (!value || value->contents || value->is_size)
        return false;
    if (!value->producer || --*budget < 0 || !value->producer->inputs.n)
        return true;
    for (int i = 0; i < value->producer->inputs.n; i++)
        if (comes_from_data(value->producer->inputs.v[i], budget))
            return true;
    return false;
}

bool follows_from_data(const Value *value)
{
    return comes_from_data(value, &(int){256});
}

static bool is_scalar_input(const Value *value)
{
    return value && !value->rank && !value->producer && !value->contents;
}

static bool is_cast_size(const Value *value)
{
    const Node *sum = made_by(value, OP_Add);
    const Node *conversion = made_by(sum ? sum->inputs.v[0] : value, OP_Cast);
    return conversion && is_integer(conversion->inputs.v[0]->dtype);
}

/* Whether the data gives the node a size, a bound or a fill. */
static bool is_steered_by_data(const Node *node)
{
    for (int i = node->op != OP_ConstantOfShape && node->op != OP_Range; i < node->inputs.n; i++)
        if (follows_from_data(node->inputs.v[i]))
            return true;
    return false;
}

/* A number that int32 cannot hold. Those at the ends of int64 only stand for "no limit". */
static bool has_wide_constant(Builder *b, const Node *node)
{
    for (int i = 0; i < node->inputs.n && node->op != OP_Slice; i++) {
        Ints numbers = {0};
        if (node->inputs.v[i] && node->inputs.v[i]->dtype == I64)
            known_ints(b, node->inputs.v[i], &numbers);
        for (int k = 0; k < numbers.n; k++)
            if (numbers.v[k] != (int32_t)numbers.v[k] && fabs((double)numbers.v[k]) < 0x1p62)
                return true;
    }
    return false;
}

/* One that does not give a whole size, after which runtimes step by the ratio of the sizes. */
static bool has_fractional_scale(Builder *b, const Node *node)
{
    Floats scales = {0};
    known_floats(b, input_of(node, 2), &scales);
    for (int i = 0; i < scales.n; i++) {
        Dim size = node->inputs.v[0]->dims[i];
        if (fmod(scales.v[i] * (is_known(size) ? (double)size : 1), 1) != 0)
            return true;
    }
    return false;
}

static bool starts_before_axis(Builder *b, const Node *node)
{
    Ints starts;
    Ints axes;
    if (!known_ints(b, input_of(node, 1), &starts) || !known_ints(b, input_of(node, 3), &axes))
        return false;
    for (int i = 0; i < starts.n; i++) {
        Dim size = dim_at(b, node->inputs.v[0], axes.v[i]);
        if (is_known(size) && starts.v[i] < -size)
            return true;
    }
    return false;
}

/* Whether `from_start` has added the size to the negative ones. */
static bool is_counted_from_start(const Node *sum)
{
    const Node *product = made_by(sum->inputs.v[1], OP_Mul);
    const Node *mask = product ? product->inputs.v[0]->producer : NULL;
    const Node *test = mask ? made_by(input_of(mask, 0), OP_Less) : NULL;
    return test && test->inputs.v[0] == sum->inputs.v[0];
}

static bool may_be_negative(Builder *b, Value *indices, int depth)
{
    const Node *node = indices->producer;
    if (!may_be_below(b, indices, 0) || made_by(indices, OP_NonZero) ||
        made_by(indices, OP_NonMaxSuppression) ||
        (made_by(indices, OP_Add) && is_counted_from_start(node)))
        return false;
    if (!node || !depth)
        return true;
    bool combines = node->op == OP_Add || node->op == OP_Mul || node->op == OP_Concat;
    if (!combines && !only_reshapes(node) &&
        !has_word("Transpose Gather Split Slice Expand", operator_name(node->op)))
        return true;
    for (int i = 0; i < (combines ? node->inputs.n : 1); i++)
        if (may_be_negative(b, node->inputs.v[i], depth - 1))
            return true;
    return false;
}

/* Whether sizes that must be equal are separate results of the data. */
static bool joins_unrelated_sizes(Builder *b, const Node *node)
{
    const Value *first = node->inputs.v[0];
    int axis = axis_index(b, node_int(node, "axis", 0), first->rank);
    for (int i = 1; i < node->inputs.n; i++)
        for (int d = 0; d < first->rank; d++)
            if (d != axis && first->dims[d] != node->inputs.v[i]->dims[d] &&
                !follows_from_inputs(b, first->dims[d]))
                return true;
    return false;
}

/* Whether a size that the data decides is broadcast to a known one. */
static bool fixes_found_size(Builder *b, const Node *node)
{
    const Value *x = node->inputs.v[0];
    for (int i = 0; i < x->rank; i++)
        if (!follows_from_inputs(b, x->dims[i]) &&
            is_known(dim_at(b, node->outputs.v[0], i - x->rank)))
            return true;
    return false;
}

static bool reads_constant(const Node *node)
{
    bool does = false;
    for (int i = 0; i < node->inputs.n; i++)
        does |= node->inputs.v[i]->contents != NULL;
    return does;
}

/* A product with ones or a sum with zeros, of which only the broadcast counts. */
static bool only_widens(Builder *b, const Node *node)
{
    int constant = !node->inputs.v[0]->contents;
    Floats numbers = {0};
    if (!same_shape(node->inputs.v[!constant], node->outputs.v[0]))
        known_floats(b, node->inputs.v[constant], &numbers);
    for (int i = 0; i < numbers.n; i++)
        if (numbers.v[i] != (node->op == OP_Mul))
            return false;
    return numbers.n > 0;
}

static bool differs_beside_axis(Builder *b, const Node *node)
{
    const Value *x = node->inputs.v[0];
    int axis = axis_index(b, node_int(node, "axis", 0), x->rank);
    for (int i = 0; i < x->rank; i++)
        if (i != axis && x->dims[i] != node->inputs.v[1]->dims[i])
            return true;
    return false;
}

static bool is_longer_along_axis(Builder *b, const Node *node)
{
    int64_t axis = node_int(node, "axis", 0);
    Dim room = dim_at(b, node->inputs.v[0], axis);
    if (made_by(node->inputs.v[1], OP_TopK))
        return false;
    return !is_known(room) || (uint64_t)dim_at(b, node->inputs.v[1], axis) > (uint64_t)room;
}

static bool may_be_below_zero(Builder *b, const Value *value)
{
    double number;
    return value && (!known_float(b, value, &number) || number < 0);
}

static bool has_other_activations(const Node *node)
{
    const Attr *given = find_attr(node, "activations");
    int count = node->op == OP_LSTM ? 3 : node->op == OP_GRU ? 2 : 1;
    for (int i = 0; given && i < given->strings.n; i++)
        if (!same_text(given->strings.v[i], count > 1 && i % count == 0 ? "Sigmoid" : "Tanh"))
            return true;
    return false;
}

static bool gives_states(const Node *node)
{
    bool does = false;
    for (int i = 1; i < node->outputs.n; i++)
        does |= node->outputs.v[i]->uses > 0;
    return does;
}

static bool follows_activated_convolution(const Value *x)
{
    const Node *first = x->producer;
    return first && is_elementwise(first->op) && first->op != OP_Add && first->op != OP_Neg &&
           (made_by(input_of(first, 0), OP_Conv) || made_by(input_of(first, 1), OP_Conv));
}

/* A sum of two results, one of a convolution, of which one has an axis that the other widens. */
static bool is_broadcast_residual(const Node *node)
{
    const Value *x = node->inputs.v[0];
    const Value *y = node->inputs.v[1];
    bool widens = x->rank != y->rank;
    for (int i = 0; i < x->rank && !widens; i++)
        widens = (x->dims[i] == 1) != (y->dims[i] == 1);
    return widens && !x->contents && !y->contents && (made_by(x, OP_Conv) || made_by(y, OP_Conv));
}

/* As a decoder does with its start token, or with learnt queries. */
static bool attends_with_fixed_query(const Value *scores)
{
    const Node *node = scores->producer;
    for (int i = 0; i < 2 && node && has_word("Add Div Mul", operator_name(node->op)); i++)
        node = node->inputs.v[0]->producer;
    return node && node->op == OP_MatMul && !follows_from_data(node->inputs.v[0]);
}

static bool spans_batch_and_picture(Builder *b, const Node *reduction)
{
    int rank = reduction->inputs.v[0]->rank;
    Ints axes;
    return known_ints(b, input_of(reduction, 1), &axes) && axes.n > 1 && axes.n < rank &&
           ints_find(axis_indices(b, axes, rank), 0) >= 0;
}

static bool is_picked(const Value *x)
{
    return made_by(x, OP_Gather) && is_float(x->dtype) && !x->producer->inputs.v[1]->rank;
}

/* With steps on several axes, it could also flip one. */
static const Node *plain_slice(const Value *part)
{
    const Node *node = made_by(part, OP_Slice);
    const Value *steps = node ? input_of(node, 4) : NULL;
    return steps && element_count(steps) != 1 ? NULL : node;
}

Value *rolled_tensor(const Node *concat)
{
    const Node *first = plain_slice(concat->inputs.v[0]);
    const Node *second = concat->inputs.n == 2 ? plain_slice(concat->inputs.v[1]) : NULL;
    Value *x = first && second ? first->inputs.v[0] : NULL;
    return x && x == second->inputs.v[0] && same_shape(x, concat->outputs.v[0]) ? x : NULL;
}

static bool pads_only_picture(Builder *b, const Node *node)
{
    Ints pads;
    return known_ints(b, input_of(node, 1), &pads) && pads.n == 8 &&
           !(pads.v[0] || pads.v[1] || pads.v[4] || pads.v[5]);
}

static bool has_window_beyond_picture(const Node *node)
{
    Ints window = node_ints(node, "kernel_shape");
    for (int i = 0; i < window.n; i++)
        if (is_known(node->inputs.v[0]->dims[2 + i]) &&
            window.v[i] > node->inputs.v[0]->dims[2 + i])
            return !ints_all(node_ints(node, "pads"), 0);
    return false;
}

static bool has_uneven_pads(const Node *node)
{
    Ints pads = node_ints(node, "pads");
    return !ints_equal(ints_part(pads, 0, pads.n / 2), ints_part(pads, pads.n / 2, pads.n));
}

/* TensorRT's TopK takes fewer than 3840. A count that is not known is left to the run. */
static bool takes_many(Builder *b, const Node *node)
{
    int64_t count;
    return known_int(b, input_of(node, 1), &count) && count >= 3840;
}

/* Whether a loop carries a value whose sizes are another on each trip, or scans for a number of
 * trips that the data decides. */
static bool changes_sizes(const Node *node)
{
    for (int i = 0; i < node->outputs.n; i++)
        if (2 + i < node->inputs.n ? !same_shape(node->inputs.v[2 + i], node->outputs.v[i])
                                   : !node->inputs.v[0])
            return true;
    return false;
}

const char *lacked_use(Builder *b, const Target *target, const Node *node)
{
    if (target->lacks[node->op])
        return "";
    const Value *x = input_of(node, 0);
    Value *second = input_of(node, 1);
    const bool *lacked = target->lacked_uses[node->op];
    if (!target->lacks_a_use[node->op])
        return NULL;
#define USE(name, condition)                                                                       \
    if (*lacked++ && (condition))                                                                  \
        return name;
#include "target/uses.def"
    DType dtype = computing_dtype(node);
    return target->lacked_dtypes[node->op] >> dtype & 1 ? dtype_name(dtype) : NULL;
}
