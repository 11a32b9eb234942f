/* Einstein summation. The equation is spelled out in small letters, which every runtime reads. */
#include "base/limits.h"
#include "lower/operands.h"

/* A label is a character of the equation, or below MAX_RANK an axis of "...", from the right. */
enum { LABEL_COUNT = 'z' + 1 };

typedef struct {
    int uses[LABEL_COUNT];
    Dim sizes[LABEL_COUNT];
    char letters[LABEL_COUNT];
    char last_letter;
} Labels;

/* Reads up to the next comma or arrow. */
static Ints read_term(Builder *b, const char **text, int rank)
{
    Ints term = {0};
    int ellipsis = -1;
    for (; **text && **text != ',' && **text != '-'; (*text)++) {
        unsigned char c = (unsigned char)**text;
        if (ellipsis < 0 && starts_with(*text, "...")) {
            ellipsis = term.n;
            *text += 2;
        } else if (c != ' ') {
            REQUIRE(b, (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'), "the equation is invalid");
            PUSH(b->ctx, term, c);
        }
    }
    if (ellipsis < 0)
        return term;
    Ints spelled = ints_copy(b->ctx, ints_part(term, 0, ellipsis));
    for (int axis = rank - term.n - 1; axis >= 0; axis--)
        PUSH(b->ctx, spelled, axis);
    return ints_joined(b->ctx, spelled, ints_part(term, ellipsis, term.n));
}

/* Without an arrow, the result has "..." and then the labels that occur once. */
static Ints read_result_term(Builder *b, const char *text, const Labels *labels)
{
    Ints broadcast = {0};
    for (int label = MAX_RANK - 1; label >= 0; label--)
        if (labels->uses[label])
            PUSH(b->ctx, broadcast, label);
    if (starts_with(text, "->")) {
        text += 2;
        int named = 0;
        for (const char *c = text; *c; c++)
            named += *c >= 'A';
        return read_term(b, &text, named + broadcast.n);
    }
    REQUIRE(b, !*text, "the equation does not fit the operands");
    for (int label = 'A'; label < LABEL_COUNT; label++)
        if (labels->uses[label] == 1)
            PUSH(b->ctx, broadcast, label);
    return broadcast;
}

static void count_labels(Builder *b, Labels *labels, Ints term, const Value *x)
{
    REQUIRE(b, term.n == x->rank, "the equation does not fit the operands");
    for (int axis = 0; axis < term.n; axis++) {
        int64_t label = term.v[axis];
        Dim *size = &labels->sizes[label];
        Dim dim = x->dims[axis];
        if (labels->uses[label]++ == 0) {
            if (labels->last_letter == 'z')
                REFUSE(b, "the equation has more than 26 labels");
            labels->letters[label] = ++labels->last_letter;
            *size = dim;
        } else if (*size == 1 || (is_known(dim) && dim != 1)) {
            *size = dim;
        } else if (!is_known(*size) && dim != 1 && dim != *size) {
            *size = new_symbol(b);
        }
    }
}

/* Writes an operand's term, and drops the axes along which it is broadcast. */
static Value *write_term(Builder *b, Text *equation, const Labels *labels, Ints term, Value *x)
{
    Ints broadcast = {0};
    for (int axis = 0; axis < term.n; axis++) {
        if (x->dims[axis] == 1 && labels->sizes[term.v[axis]] != 1)
            PUSH(b->ctx, broadcast, axis);
        else
            append_bytes(equation, &labels->letters[term.v[axis]], 1);
    }
    return squeeze(b, x, broadcast);
}

static void lower_einsum(Builder *b, const Op *op)
{
    Values given = arg_list(b, op, "x");
    const char *text = arg_string(b, op, "equation", "");
    REQUIRE(b, given.n > 0, "there are no operands");
    Labels labels = {.last_letter = 'a' - 1};
    Ints *terms = NEW_ARRAY(b->ctx, Ints, given.n);
    for (int i = 0; i < given.n; i++) {
        text += i > 0 && *text == ',';
        terms[i] = read_term(b, &text, given.v[i]->rank);
        count_labels(b, &labels, terms[i], given.v[i]);
    }
    Text equation = {b->ctx};
    Values inputs = {0};
    for (int i = 0; i < given.n; i++) {
        Value *x = cast(b, given.v[i], given.v[0]->dtype);
        PUSH(b->ctx, inputs, write_term(b, &equation, &labels, terms[i], x));
        append(&equation, i + 1 < given.n ? "," : "->");
    }
    Ints kept_labels = read_result_term(b, text, &labels);
    Ints dims = {0};
    for (int i = 0; i < kept_labels.n; i++) {
        int64_t label = kept_labels.v[i];
        REQUIRE(b, labels.uses[label] && ints_find(kept_labels, label) == i,
                "the equation is invalid");
        append_bytes(&equation, &labels.letters[label], 1);
        PUSH(b->ctx, dims, labels.sizes[label]);
    }
    Attrs attrs = ATTRS(attr_string("equation", equation.v));
    result(b, op, 0, emit_typed(b, OP_Einsum, inputs, attrs, inputs.v[0]->dtype, dims));
}

const Lowering einsum_lowerings[] = {
    {lower_einsum, .pir = "einsum(x)", .legacy = "einsum(x=Operands)"},
    {0},
};
