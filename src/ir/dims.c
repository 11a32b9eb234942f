/* Arithmetic on sizes. A symbol remembers the product it stands for, so that [N, 8, H] reshaped to
 * [-1, H, 8] is seen to keep N. */
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "ir/builder.h"

typedef struct Symbol {
    int64_t coefficient;
    Ints factors; /* ascending; a symbol that is no product is its own one factor */
    bool follows_from_inputs;
    float stride; /* how often it goes into the size that it was scaled from */
} Symbol;

enum { MOST_FACTORS = 8 };

/* Symbols start below ANY_SIZE. */
static Symbol *symbol_of(const Builder *b, Dim dim)
{
    return b->symbols.v[ANY_SIZE - 1 - dim];
}

Dim new_symbol(Builder *b)
{
    Dim dim = ANY_SIZE - 1 - b->symbols.n;
    Symbol *symbol = NEW(b->ctx, Symbol);
    *symbol = (Symbol){1, ints_filled(b->ctx, 1, dim), .stride = 1};
    PUSH(b->ctx, b->symbols, symbol);
    return dim;
}

Dim new_input_symbol(Builder *b)
{
    Dim dim = new_symbol(b);
    symbol_of(b, dim)->follows_from_inputs = true;
    return dim;
}

bool follows_from_inputs(const Builder *b, Dim dim)
{
    return is_known(dim) || (dim != ANY_SIZE && symbol_of(b, dim)->follows_from_inputs);
}

float dim_stride(const Builder *b, Dim dim)
{
    return is_known(dim) || dim == ANY_SIZE ? 1 : symbol_of(b, dim)->stride;
}

Dim derived_dim(Builder *b, const char *recipe, Ints dims, Ints numbers)
{
    if (ints_find(dims, ANY_SIZE) >= 0)
        return new_symbol(b);
    size_t length = strlen(recipe);
    Ints key = ints_joined(b->ctx, dims, numbers);
    for (size_t i = 0; i < length; i += sizeof(int64_t)) {
        int64_t letters = 0;
        memcpy(&letters, recipe + i, (size_t)min_int(sizeof letters, (int64_t)(length - i)));
        PUSH(b->ctx, key, letters);
    }
    Dim **slot = (Dim **)map_slot(b->ctx, &b->derived_dims, key.v, key.n * sizeof(int64_t));
    if (!*slot) {
        Dim dim = new_input_symbol(b);
        Symbol *symbol = symbol_of(b, dim);
        for (int i = 0; i < dims.n; i++) {
            symbol->follows_from_inputs &= follows_from_inputs(b, dims.v[i]);
            symbol->stride = fmaxf(symbol->stride, dim_stride(b, dims.v[i]));
        }
        *slot = copy_of(b->ctx, &dim, 1, sizeof dim);
    }
    return **slot;
}

static Symbol as_product(Builder *b, Dim dim)
{
    return is_known(dim) ? (Symbol){dim} : *symbol_of(b, dim == ANY_SIZE ? new_symbol(b) : dim);
}

static Dim from_product(Builder *b, int64_t coefficient, Ints factors)
{
    if (!coefficient || !factors.n)
        return coefficient;
    if (coefficient == 1 && factors.n == 1)
        return factors.v[0];
    Dim dim = derived_dim(b, "*", factors, INTS(coefficient));
    if (factors.n <= MOST_FACTORS) {
        symbol_of(b, dim)->coefficient = coefficient;
        symbol_of(b, dim)->factors = factors;
        symbol_of(b, dim)->stride = dim_stride(b, factors.v[0]) / (float)coefficient;
    }
    return dim;
}

Dim dim_product(Builder *b, Dim first, Dim second)
{
    if (is_known(first) && is_known(second))
        return checked_product(b->ctx, first, second);
    Symbol left = as_product(b, first);
    Symbol right = as_product(b, second);
    Ints factors = ints_joined(b->ctx, left.factors, right.factors);
    for (int i = 1; i < factors.n; i++)
        for (int j = i; j > 0 && factors.v[j] < factors.v[j - 1]; j--) {
            Dim moved = factors.v[j];
            factors.v[j] = factors.v[j - 1];
            factors.v[j - 1] = moved;
        }
    return from_product(b, checked_product(b->ctx, left.coefficient, right.coefficient), factors);
}

Dim dims_product(Builder *b, Ints dims)
{
    Dim product = 1;
    for (int i = 0; i < dims.n; i++)
        product = dim_product(b, product, dims.v[i]);
    return product;
}

Dim dim_quotient(Builder *b, Dim dividend, Dim divisor)
{
    Symbol above = as_product(b, dividend);
    Symbol below = as_product(b, divisor);
    Ints factors = {0};
    int cancelled = 0;
    for (int i = 0; i < above.factors.n; i++) {
        if (cancelled < below.factors.n && below.factors.v[cancelled] == above.factors.v[i])
            cancelled++;
        else
            PUSH(b->ctx, factors, above.factors.v[i]);
    }
    if (cancelled < below.factors.n || !below.coefficient || above.coefficient % below.coefficient)
        return derived_dim(b, "/", INTS(dividend, divisor), NO_INTS);
    return from_product(b, above.coefficient / below.coefficient, factors);
}

static int64_t checked_size(Builder *b, int64_t size)
{
    return checked_product(b->ctx, size, 1);
}

Dim dim_sum(Builder *b, Dim first, Dim second)
{
    if (is_known(first) && is_known(second))
        return checked_size(b, checked_size(b, first) + checked_size(b, second));
    if (!first || !second)
        return first + second;
    Symbol left = as_product(b, first);
    Symbol right = as_product(b, second);
    if (ints_equal(left.factors, right.factors))
        return from_product(b, checked_size(b, left.coefficient + right.coefficient), left.factors);
    return derived_dim(b, "+", INTS(min_int(first, second), max_int(first, second)), NO_INTS);
}

Dim dim_scaled(Builder *b, Dim dim, int64_t factor, int64_t offset, int64_t divisor)
{
    REQUIRE(b, factor > 0 && divisor > 0 && offset > -MAX_ELEMENTS && offset < MAX_ELEMENTS,
            "a stride, scale or padding is out of range");
    Dim scaled = dim_product(b, dim, factor);
    if (is_known(scaled)) {
        REQUIRE(b, scaled + offset >= 0, "an axis of size %lld is too small", (long long)dim);
        return checked_size(b, (scaled + offset) / divisor);
    }
    if (offset >= 0 && as_product(b, scaled).coefficient % divisor == 0)
        return dim_sum(b, dim_quotient(b, scaled, divisor), offset / divisor);
    Dim result = derived_dim(b, "scaled", INTS(scaled), INTS(offset, divisor));
    symbol_of(b, result)->stride = dim_stride(b, scaled) * (float)divisor;
    return result;
}
