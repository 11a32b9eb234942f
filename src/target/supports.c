/* Whether a target takes a node as it stands. Nothing here changes the graph. */
#include "ir/contents.h"
#include "ir/words/indexing.h"
#include "target/target.h"

bool has_operator(const Target *target, OnnxOp op)
{
    return operator_of(op)->since <= target->opset && !target->lacks[op];
}

bool has_dtype(const Target *target, DType dtype)
{
    return target->dtypes >> dtype & 1;
}

bool has_kernel(const Target *target, OnnxOp op, DType dtype)
{
    bool reads_bytes = op == OP_Cast && dtype == U8 && target->quirks & TAKES_BYTES;
    return has_operator(target, op) && operator_takes(op, dtype, target->opset) &&
           (!dtype || reads_bytes || (target->dtypes & ~target->lacked_dtypes[op]) >> dtype & 1);
}

static int lowest_for_values(const Node *node, Values values)
{
    for (int i = 0; i < values.n; i++)
        if (values.v[i] && values.v[i]->dtype == BF16)
            return node->op == OP_If || node->op == OP_Loop ? 16 : 13;
    return 0;
}

static bool branches_agree(const Node *node)
{
    for (int i = 0; i < node->outputs.n; i++) {
        const Value *first = node->attrs.v[0].graph->outputs.v[i];
        const Value *second = node->attrs.v[1].graph->outputs.v[i];
        if (!same_shape(first, second))
            return false;
    }
    return true;
}

/* Uses of an operator that came later than the operator. */
static int lowest_for_use(Builder *b, const Node *node)
{
    const Value *x = input_of(node, 0);
    const char *reduction = node_string(node, "reduction", "");
    switch (node->op) {
    case OP_ConstantOfShape: return node->outputs.v[0]->dtype == BF16 ? 20 : 0;
    case OP_DequantizeLinear:
    case OP_QuantizeLinear: return node->inputs.v[1]->rank ? 13 : 0;
    case OP_Gather:
        return bytes_of(b, node->inputs.v[1]) && may_be_below(b, node->inputs.v[1], 0) ? 11 : 0;
    case OP_Gemm: return input_of(node, 2) ? 0 : 11;
    case OP_GridSample:
        return x->rank == 4 && !same_text(node_string(node, "mode", ""), "linear") ? 0 : 20;
    case OP_If: return branches_agree(node) ? 0 : 11;
    case OP_Loop: return node->inputs.n > 2 ? 0 : 11;
    case OP_Max:
    case OP_Min: return node->inputs.n == 2 && !same_shape(x, node->inputs.v[1]) ? 8 : 0;
    case OP_MaxPool: return node->outputs.n > 1 ? 8 : 0;
    case OP_Pad: /* its value was a float32 */
        if (same_text(node_string(node, "mode", ""), "wrap"))
            return 19;
        return x->dtype == F64 && input_of(node, 2) ? 11 : 0;
    case OP_Resize:
        return node->inputs.n > 2 ? (input_of(node, 1) && input_of(node, 2) ? 11 : 13) : 0;
    case OP_ScatterElements:
    case OP_ScatterND: return same_text(reduction, "min") || same_text(reduction, "max") ? 18 : 0;
    case OP_LogSoftmax:
    case OP_Softmax: /* once over all the axes from `axis` on */
        return node_int(node, "axis", -1) == x->rank - 1 ? 0 : 13;
    default: return 0;
    }
}

/* Whether the node says no more than the form before this one could. */
static bool fits_older_form(Builder *b, const Node *node, const Form *form)
{
    if (form->input) {
        const Value *input = input_of(node, form->input);
        if (!input || !form->name)
            return !input || is_all(b, input, 1);
        return bytes_of(b, input) && element_count(input) > 0;
    }
    const Attr *attr = find_attr(node, form->name);
    if (!attr || form->kind == FORM_HINT)
        return true;
    if (attr->kind == ATTR_STRING)
        return same_text(attr->s, form->text);
    return ints_all(attr->kind == ATTR_INT ? INTS(attr->i) : attr->ints, form->number);
}

bool has_odd_axes(const Target *target, const Value *value)
{
    if (!value || value->contents)
        return false;
    if (value->rank < 2)
        return target->quirks & (NO_VECTORS | ONE_PICTURE);
    return value->rank > target->highest_rank ||
           (target->quirks & ONE_PICTURE && value->dims[0] != 1);
}

/* Tensors with few axes or another first one come and go by these, and pnnx's LSTM is of them. */
static bool takes_odd_axes(const Target *target, const Node *node)
{
    const char *names =
        target->quirks & ONE_PICTURE ? "Reshape Squeeze Transpose LSTM" : "Reshape Cast";
    return has_word(names, operator_name(node->op));
}

const Value *outside_limits(const Target *target, const Node *node)
{
    for (int i = 0; i < node->inputs.n + node->outputs.n; i++) {
        bool is_input = i < node->inputs.n;
        const Value *value = is_input ? node->inputs.v[i] : node->outputs.v[i - node->inputs.n];
        if (!value)
            continue;
        /* A picture's bytes are only passed in. */
        bool is_picture = value->dtype == U8 && !value->producer && node->op == OP_Cast &&
                          target->quirks & TAKES_BYTES;
        bool has_type =
            value->rank <= target->highest_rank && (has_dtype(target, value->dtype) || is_picture);
        /* Below opset 13, Resize spells an absent input so. */
        bool is_empty =
            target->quirks & NO_EMPTY_TENSORS && !element_count(value) && node->op != OP_Resize;
        if ((!has_type && !value->contents) || is_empty ||
            (is_input && has_odd_axes(target, value) && !takes_odd_axes(target, node)))
            return value;
    }
    return NULL;
}

unsigned lacks_for(Builder *b, const Target *target, const Node *node)
{
    if (target->quirks & GIVES_ANY_CONSTANT && node->op == OP_Identity &&
        has_operator(target, OP_Identity) && node->inputs.v[0]->contents)
        return 0;
    const char *lacked = lacked_use(b, target, node);
    if (!has_operator(target, node->op) || (lacked && !dtype_of_name(lacked)))
        return LACKS_OPERATOR;
    int opset = target->opset;
    bool has_use = opset >= lowest_for_use(b, node) &&
                   opset >= lowest_for_values(node, node->inputs) &&
                   opset >= lowest_for_values(node, node->outputs);
    for (const Form *form = operator_of(node->op)->forms; form->since && has_use; form++)
        has_use = opset >= form->since || fits_older_form(b, node, form);
    bool is_static = true;
    for (int i = 0; i < node->outputs.n && target->quirks & STATIC_SHAPES; i++)
        is_static &= has_static_shape(node->outputs.v[i]);
    return (has_use ? 0 : LACKS_USE) | (is_static ? 0 : STATIC_SHAPES) |
           (outside_limits(target, node) ? OUTSIDE_LIMITS : 0) |
           (has_kernel(target, node->op, computing_dtype(node)) ? 0 : LACKS_DTYPE);
}
