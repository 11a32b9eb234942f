#include "lower/control/array.h"

/* Each change copies a list, so a longer array is packed. */
enum { MAX_LIST_LENGTH = 1024 };

Array *array_of_list(Builder *b, Values items)
{
    Array *array = NEW(b->ctx, Array);
    *array = (Array){{.dtype = F32, .is_array = true}, items};
    return array;
}

Array *array_of_parts(Builder *b, ItemType type, Value *elements, Value *table)
{
    Array *array = array_of_list(b, NO_VALUES);
    array->type = type;
    array->elements = elements;
    array->table = table;
    return array;
}

Array *as_array(Value *value)
{
    return value->is_array ? (Array *)value : NULL;
}

static ItemType type_of(const Value *item)
{
    return (ItemType){item->dtype, dims_of(item)};
}

ItemType common_item_type(Builder *b, ItemType first, ItemType second)
{
    if (!first.dtype || !second.dtype)
        return first.dtype ? first : second;
    if (first.dtype != second.dtype || first.dims.n != second.dims.n)
        REFUSE(b, "the items of an array differ in type or rank: %s of rank %d, and %s of rank %d",
               dtype_name(first.dtype), first.dims.n, dtype_name(second.dtype), second.dims.n);
    Ints dims = ints_copy(b->ctx, first.dims);
    for (int i = 0; i < dims.n; i++)
        if (dims.v[i] != second.dims.v[i])
            dims.v[i] = ANY_SIZE;
    return (ItemType){first.dtype, dims};
}

ItemType item_type(Builder *b, const Array *array)
{
    ItemType type = array->type;
    for (int i = 0; i < array->items.n; i++)
        if (array->items.v[i])
            type = common_item_type(b, type, type_of(array->items.v[i]));
    return type;
}

static Value *blank_rows(Builder *b, ItemType type, Value *count)
{
    return full(b, SHAPE(b, count, int_scalar(b, 1 + type.dims.n)), int_scalar(b, 0));
}

static Value *row_of(Builder *b, Value *item)
{
    return unsqueeze(b, SHAPE(b, size_product(b, item, 0, item->rank), shape_of(b, item)), INTS(0));
}

Array *packed(Builder *b, Array *array, ItemType type)
{
    REQUIRE(b, type.dtype, "the array has no items");
    if (array->elements)
        return array_of_parts(b, type, array->elements, array->table);
    Values elements = {0};
    Values rows = {0};
    for (int i = 0; i < array->items.n; i++) {
        Value *item = array->items.v[i];
        if (item)
            PUSH(b->ctx, elements, as_vector(b, item));
        PUSH(b->ctx, rows, item ? row_of(b, item) : blank_rows(b, type, int_scalar(b, 1)));
    }
    return array_of_parts(
        b, type, elements.n ? concat(b, elements, 0) : float_vector(b, type.dtype, NO_FLOATS),
        rows.n ? concat(b, rows, 0) : int_tensor(b, I64, INTS(0, 1 + type.dims.n), NO_INTS));
}

static Array *packed_as_is(Builder *b, Array *array)
{
    return array->elements ? array : packed(b, array, item_type(b, array));
}

Value *array_length(Builder *b, Array *array)
{
    if (!array->elements)
        return int_scalar(b, array->items.n);
    /* Not shared: it may have been computed in another branch. */
    return array->length = size_of(b, array->table, 0);
}

/* Where an item starts among the elements. The 0 spares runtimes a sum over nothing. */
static Value *offset_of(Builder *b, const Array *array, Value *index)
{
    Value *counts = slice_between(b, pick(b, array->table, 1, 0), 0, NULL, index);
    return reduce(b, OP_ReduceSum, concat(b, VALUES(VECTOR(b, 0), counts), 0), INTS(0), false);
}

static Value *shape_in_row(Builder *b, ItemType type, Value *row)
{
    Values sizes = {0};
    for (int i = 0; i < type.dims.n; i++)
        PUSH(b->ctx, sizes,
             is_known(type.dims.v[i]) ? VECTOR(b, type.dims.v[i])
                                      : slice_axis(b, row, 0, 1 + i, 2 + i));
    return sizes.n ? concat(b, sizes, 0) : int_vector(b, NO_INTS);
}

/* Reshapes to a shape whose last sizes are `dims`, and keeps what those say. */
static Value *unflattened(Builder *b, Value *elements, Value *shape, Ints dims)
{
    Value *value = reshape_exactly(b, elements, shape);
    for (int i = 0, axis = value->rank - dims.n; i < dims.n; i++, axis++)
        if (dims.v[i] != ANY_SIZE && !is_known(value->dims[axis]))
            assume_dim(value, axis, dims.v[i]);
    return value;
}

Value *array_item(Builder *b, Array *array, Value *index)
{
    int64_t known;
    if (!array->elements && known_int(b, index, &known)) {
        REQUIRE(b, known >= 0 && known < array->items.n && array->items.v[known],
                "the array has no item %lld", (long long)known);
        return array->items.v[known];
    }
    array = packed_as_is(b, array);
    Value *row = gather(b, array->table, index, 0);
    Value *start = offset_of(b, array, index);
    Value *elements =
        slice_between(b, array->elements, 0, start, add(b, start, item_of(b, row, 0)));
    return unflattened(b, elements, shape_in_row(b, array->type, row), array->type.dims);
}

Array *array_part(Builder *b, Array *array, Value *start, Value *end)
{
    int64_t from = 0;
    int64_t to = array->items.n;
    bool is_constant = (!start || known_int(b, start, &from)) && (!end || known_int(b, end, &to));
    if (!array->elements && (is_constant || !array->items.n)) {
        Values items = {0};
        for (int64_t i = max_int(from, 0); i < min_int(to, array->items.n); i++)
            PUSH(b->ctx, items, array->items.v[i]);
        return array_of_list(b, items);
    }
    array = packed_as_is(b, array);
    Value *first = start ? offset_of(b, array, start) : NULL;
    Value *last = end ? offset_of(b, array, end) : NULL;
    return array_of_parts(b, array->type, slice_between(b, array->elements, 0, first, last),
                          slice_between(b, array->table, 0, start, end));
}

static Array *packed_in_turn(Builder *b, Array *const *parts, int count)
{
    ItemType type = {0};
    for (int i = 0; i < count; i++)
        type = common_item_type(b, type, item_type(b, parts[i]));
    Values elements = {0};
    Values tables = {0};
    for (int i = 0; i < count; i++) {
        const Array *part = packed(b, parts[i], type);
        PUSH(b->ctx, elements, part->elements);
        PUSH(b->ctx, tables, part->table);
    }
    return array_of_parts(b, type, concat(b, elements, 0), concat(b, tables, 0));
}

Array *arrays_joined(Builder *b, Array *first, Array *second)
{
    if (first->elements || second->elements)
        return packed_in_turn(b, (Array *[]){first, second}, 2);
    Values items = clone_values(b, first->items);
    for (int i = 0; i < second->items.n; i++)
        PUSH(b->ctx, items, second->items.v[i]);
    return array_of_list(b, items);
}

/* Whether `index` is the array's length, seen through the changes of shape that Paddle gives it. */
static bool is_length_of(const Array *array, const Value *index)
{
    while (index != array->length && (made_by(index, OP_Reshape) || made_by(index, OP_Squeeze) ||
                                      made_by(index, OP_Unsqueeze)))
        index = input_of(index->producer, 0);
    return index == array->length;
}

/* Writing past the end leaves blank items in between, as in Paddle. */
Array *array_with_item(Builder *b, Array *array, Value *index, Value *item)
{
    int64_t known;
    if (!array->elements && known_int(b, index, &known) && known < MAX_LIST_LENGTH) {
        REQUIRE(b, known >= 0, "an array's index cannot be negative");
        Values items = clone_values(b, array->items);
        while (items.n <= known)
            PUSH(b->ctx, items, NULL);
        items.v[known] = item;
        return array_of_list(b, items);
    }
    Array *written = array_of_list(b, clone_values(b, VALUES(item)));
    if (is_length_of(array, index))
        return arrays_joined(b, array, written);

    ItemType type = common_item_type(b, item_type(b, array), type_of(item));
    array = packed(b, array, type);
    Value *skipped = maximum(b, sub(b, index, array_length(b, array)), int_scalar(b, 0));
    Array *parts[] = {
        array_part(b, array, NULL, index),
        array_of_parts(b, type, float_vector(b, type.dtype, NO_FLOATS),
                       blank_rows(b, type, skipped)),
        written,
        array_part(b, array, plus(b, index, 1), NULL),
    };
    return packed_in_turn(b, parts, COUNT_OF(parts));
}

static Values written_items(Builder *b, const Array *array)
{
    REQUIRE(b, array->items.n, "the array has no items");
    for (int i = 0; i < array->items.n; i++)
        REQUIRE(b, array->items.v[i], "the array has no item %d", i);
    return array->items;
}

Value *item_sizes(Builder *b, Array *array, int axis)
{
    return pick(b, packed_as_is(b, array)->table, 1, 1 + axis);
}

static Value *first_shape(Builder *b, const Array *array)
{
    return shape_in_row(b, array->type, gather(b, array->table, int_scalar(b, 0), 0));
}

Value *array_stacked(Builder *b, Array *array, int axis)
{
    if (!array->elements)
        return stack(b, written_items(b, array), axis);
    Value *shape = SHAPE(b, array_length(b, array), first_shape(b, array));
    return move_axis(b, unflattened(b, array->elements, shape, array->type.dims), 0, axis);
}

typedef struct {
    Array *array;
    int axis;
} Concatenation;

static Trip append_next_item(Builder *b, Value *index, Values carried, const void *data)
{
    const Concatenation *task = data;
    Value *item = array_item(b, task->array, plus(b, index, 1));
    return (Trip){.carried =
                      clone_values(b, VALUES(concat(b, VALUES(carried.v[0], item), task->axis)))};
}

Value *array_concatenated(Builder *b, Array *array, int axis)
{
    if (!array->elements)
        return concat(b, written_items(b, array), axis);
    Ints dims = ints_copy(b->ctx, array->type.dims);
    if (axis > 0 && dims.v[axis] == ANY_SIZE)
        return loop(b, plus(b, array_length(b, array), -1), NULL,
                    VALUES(array_item(b, array, int_scalar(b, 0))), append_next_item,
                    &(Concatenation){array, axis})
            .v[0];

    Value *shape = first_shape(b, array);
    Value *total = reduce(b, OP_ReduceSum, item_sizes(b, array, axis), INTS(0), true);
    shape = SHAPE(b, slice_axis(b, shape, 0, 0, axis), total,
                  slice_axis(b, shape, 0, axis + 1, dims.n));
    dims.v[axis] = ANY_SIZE;
    return unflattened(b, axis ? array_stacked(b, array, axis) : array->elements, shape, dims);
}
