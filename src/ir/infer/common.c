/* What the rules share. */
#include "ir/contents.h"
#include "ir/infer/infer.h"

Elements elements_of(Builder *b, const Value *value)
{
    int64_t count = element_count(value);
    if (count < 0 || count > SMALL_TENSOR || is_float(value->dtype) || value->is_array)
        return (Elements){0};
    if (value->elements)
        return (Elements){copy_of(b->ctx, value->elements, count, sizeof(Element)), (int)count};
    Elements elements = {NEW_ARRAY(b->ctx, Element, count), (int)count};
    const void *bytes = bytes_of(b, value);
    for (int i = 0; bytes && i < count; i++)
        elements.v[i] = (Element){ELEMENT_NUMBER, load_int(value->dtype, bytes, i)};
    return elements;
}

Elements sizes_in(Builder *b, const Value *vector)
{
    REQUIRE(b, vector->rank == 1 && is_integer(vector->dtype), "a list of sizes is %s",
            type_text(b->ctx, vector));
    int64_t count = static_dim(b, vector, 0);
    REQUIRE(b, count <= SMALL_TENSOR, "a list of sizes has %lld items", (long long)count);
    return elements_of(b, vector);
}

Element element_of_dim(Dim dim)
{
    return (Element){is_known(dim) ? ELEMENT_NUMBER : ELEMENT_SYMBOL, dim};
}

Dim dim_of_element(Builder *b, Element element)
{
    if (element.kind == ELEMENT_UNKNOWN)
        return new_symbol(b);
    return element.kind == ELEMENT_NUMBER ? checked_product(b->ctx, element.value, 1)
                                          : element.value;
}

_Noreturn void reject_operands(Builder *b, const Node *node)
{
    Text types = {b->ctx};
    append(&types, "%s", "");
    for (int i = 0; i < node->inputs.n && i < 6; i++) {
        const Value *input = node->inputs.v[i];
        Ints numbers;
        if (!input)
            continue;
        bool is_short = i && input->dtype == I64 && input->rank == 1 && input->dims[0] <= 12;
        append(&types, "%s%s", types.n ? ", " : "",
               is_short && known_ints(b, input, &numbers) ? ints_text(b->ctx, numbers)
                                                          : type_text(b->ctx, input));
    }
    fail(b->ctx, CODE_INVALID_OPERATOR, "the operands do not fit: %s of %s",
         operator_name(node->op), types.v);
}

Value *needed_input(Builder *b, const Node *node, int index)
{
    Value *input = input_of(node, index);
    if (!input || input->is_array)
        reject_operands(b, node);
    return input;
}

void set_output(Builder *b, Node *node, int index, DType dtype, Ints dims)
{
    if (index < node->outputs.n)
        node->outputs.v[index] = new_value(b, dtype, dims);
}

int settle_axis(Builder *b, Node *node, int64_t fallback, int rank)
{
    int axis = axis_index(b, node_int(node, "axis", fallback), rank);
    set_attr(b->ctx, node, attr_int("axis", axis));
    return axis;
}

Dim agreed_dim(Builder *b, const Node *node, Dim first, Dim second)
{
    if (is_known(first) && is_known(second) && first != second)
        reject_operands(b, node);
    return max_int(first, second); /* a number, or else the older symbol */
}

Ints broadcast_dims(Builder *b, const Node *node, Ints first, Ints second)
{
    if (first.n < second.n)
        return broadcast_dims(b, node, second, first);
    Ints dims = ints_copy(b->ctx, first);
    for (int i = 0; i < second.n; i++) {
        Dim *dim = &dims.v[first.n - second.n + i];
        Dim other = second.v[i];
        if (*dim == 1 || *dim == other)
            *dim = other;
        else if (!is_known(*dim) && !is_known(other)) /* either may turn out to be 1 */
            *dim =
                derived_dim(b, "either", INTS(min_int(*dim, other), max_int(*dim, other)), NO_INTS);
        else if (other != 1)
            *dim = agreed_dim(b, node, *dim, other);
    }
    return dims;
}
