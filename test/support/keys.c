#include "test/support/keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gen/common/key_type.h"
#include "test/support/device.h"

size_t key_size(clrs_type type)
{
    return clrs_key_type_of(type)->size;
}

const char *key_name(clrs_type type)
{
    return clrs_key_type_of(type)->name;
}

bool key_is_float(clrs_type type)
{
    return clrs_key_type_of(type)->kind == CLRS_KEY_FLOAT;
}

bool key_has_nans(clrs_type type)
{
    return key_is_float(type) || type == CLRS_TIME;
}

static uint64_t top_bit(clrs_type type)
{
    return (uint64_t)1 << (8 * key_size(type) - 1);
}

static uint64_t all_bits(clrs_type type)
{
    return 2 * top_bit(type) - 1;
}

static int fraction_bits(clrs_type type)
{
    return (int)clrs_key_type_of(type)->fraction_bits;
}

/* A float's least normal number, and so one step of its exponent. */
static uint64_t least_normal(clrs_type type)
{
    return (uint64_t)1 << fraction_bits(type);
}

/* The power of two of a float's least denormal. */
static int least_power(clrs_type type)
{
    return 1 - (int)((key_max(type) >> fraction_bits(type)) / 2) - fraction_bits(type);
}

typedef union word {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
} word;

uint64_t key_load(clrs_type type, const void *from)
{
    const size_t size = key_size(type);
    word w = {.u64 = 0};
    memcpy(&w, from, size);
    return size == 1 ? w.u8 : size == 2 ? w.u16 : size == 4 ? w.u32 : w.u64;
}

void key_store(clrs_type type, void *to, uint64_t key)
{
    const size_t size = key_size(type);
    word w = {.u64 = key};
    if (size == 1)
        w.u8 = (uint8_t)key;
    else if (size == 2)
        w.u16 = (uint16_t)key;
    else if (size == 4)
        w.u32 = (uint32_t)key;
    memcpy(to, &w, size);
}

uint64_t key_min(clrs_type type)
{
    if (key_is_float(type))
        return top_bit(type) | (top_bit(type) - least_normal(type));
    return clrs_key_type_of(type)->kind == CLRS_KEY_UNSIGNED ? 0 : top_bit(type);
}

uint64_t key_max(clrs_type type)
{
    return key_min(type) ^ (key_is_float(type) ? top_bit(type) : all_bits(type));
}

bool key_is_nan(clrs_type type, uint64_t key)
{
    return type == CLRS_TIME ? key == top_bit(type) : key_is_float(type) && (key & ~top_bit(type)) > key_max(type);
}

/* How far an integer is above its type's least. */
static uint64_t height(clrs_type type, uint64_t key)
{
    return (key - key_min(type)) & all_bits(type);
}

double key_value(clrs_type type, uint64_t key)
{
    if (!key_is_float(type))
        return key & key_min(type) ? -(double)(-key & all_bits(type)) : (double)key;
    const uint64_t magnitude = key & ~top_bit(type);
    const int exponent = (int)(magnitude >> fraction_bits(type));
    const uint64_t fraction = magnitude % least_normal(type);
    const double value = magnitude > key_max(type)    ? NAN
                         : magnitude == key_max(type) ? INFINITY
                         : exponent == 0
                             ? ldexp((double)fraction, least_power(type))
                             : ldexp((double)(least_normal(type) + fraction), least_power(type) + exponent - 1);
    return copysign(value, key & top_bit(type) ? -1 : 1);
}

uint64_t key_from(clrs_type type, double value)
{
    if (!key_is_float(type))
        return (uint64_t)(int64_t)value & all_bits(type);
    const uint64_t sign = signbit(value) ? top_bit(type) : 0;
    if (isnan(value))
        return sign | key_max(type) | least_normal(type) / 2;

    /* A float's magnitude grows with its bits, so bisect them. */
    uint64_t magnitude = 0;
    for (uint64_t bit = top_bit(type) / 2; bit; bit /= 2)
        if (key_value(type, magnitude | bit) <= fabs(value))
            magnitude |= bit;
    return sign | magnitude;
}

bool keys_tie(clrs_type type, uint64_t a, uint64_t b)
{
    return a == b || (key_is_nan(type, a) && key_is_nan(type, b)) ||
           (key_is_float(type) && key_value(type, a) == key_value(type, b));
}

/* Ordered by each field in turn. A NaN is an infinity with a `whole` of 1. */
typedef struct entry {
    double real;
    uint64_t whole;
    uint32_t position;
} entry;

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    if (a->real != b->real)
        return a->real < b->real ? -1 : 1;
    if (a->whole != b->whole)
        return a->whole < b->whole ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

void keys_order(clrs_type type, bool descending, const uint64_t *keys, size_t count, uint32_t *order)
{
    entry *entries = must_calloc(count, sizeof *entries);
    for (uint32_t i = 0; i < count; i++) {
        const entry e = key_is_nan(type, keys[i]) ? (entry){INFINITY, 1, i}
                        : key_is_float(type)      ? (entry){key_value(type, keys[i]), 0, i}
                                                  : (entry){0, height(type, keys[i]), i};
        entries[i] = descending ? (entry){-e.real, ~e.whole, i} : e;
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count; i++)
        order[i] = entries[i].position;
    free(entries);
}

uint64_t key_none(clrs_type type)
{
    return key_is_float(type) ? key_from(type, NAN) : type == CLRS_TIME ? top_bit(type) : 0;
}

long double key_exact(clrs_type type, uint64_t key)
{
    if (key_is_float(type))
        return key_value(type, key);
    return key & key_min(type) ? -(long double)(-key & all_bits(type)) : (long double)key;
}

uint64_t key_nearest(clrs_type type, long double value)
{
    /* The power of two of the last bit that the type has at this size. Rounding there is to nearest, ties to even. */
    const int power =
        value == 0 || isinf(value) ? 0 : (int)fmax(ilogbl(value) - fraction_bits(type), least_power(type));
    const double rounded = (double)ldexpl(rintl(ldexpl(value, -power)), power);
    const bool overflows = fabs(rounded) > key_value(type, key_max(type) - 1);
    return key_from(type, overflows ? copysign(INFINITY, rounded) : rounded);
}

bool key_is_mean(clrs_type type, uint64_t low, uint64_t high, uint64_t mean)
{
    if (type == CLRS_TIME)
        return key_exact(type, mean) == truncl((key_exact(type, low) + key_exact(type, high)) / 2);
    if (!key_is_float(type))
        return height(type, mean) == height(type, low) + (height(type, high) - height(type, low)) / 2;
    const double a = key_value(type, low), b = key_value(type, high);
    if (isnan(a + b))
        return mean == key_none(type);
    /* For doubles this rounds once: either the halving is exact, or the sum was. For narrower floats a sum of doubles
     * is inexact only where one key is too small to matter. */
    return keys_tie(type, mean, key_nearest(type, isinf(a + b) ? a / 2 + b / 2 : (a + b) / 2));
}

/* At or beside a place where the order of bits and the order of keys part, or where a sum overflows. */
static uint64_t draw_extreme(clrs_type type, rng *r)
{
    const uint64_t places[] = {
        0, 0, key_max(type), key_max(type), key_min(type), least_normal(type), key_max(type) | least_normal(type) / 2};
    const uint64_t steps[] = {0, 0, 0, 1, UINT64_MAX};
    const uint64_t place = places[rng_below(r, COUNT_OF(places))];
    const uint64_t step = steps[rng_below(r, COUNT_OF(steps))];
    return ((place + step) ^ (rng_one_in(r, 3) ? top_bit(type) : 0)) & all_bits(type);
}

void keys_draw(clrs_type type, rng *r, uint64_t *keys, size_t count)
{
    enum { RANDOM, EXTREME, MIXED, FEW, NEAR, ONE_BIT, RISING, FALLING, PADDING, STYLES };
    const size_t style = rng_below(r, STYLES);
    const bool without_nan = rng_one_in(r, 3);
    const uint64_t base = rng_next(r);
    uint64_t few[4];
    for (size_t i = 0; i < COUNT_OF(few); i++)
        few[i] = i % 2 ? rng_next(r) : draw_extreme(type, r);
    const size_t few_count = rng_between(r, 1, COUNT_OF(few));
    const uint64_t ends[] = {key_max(type), key_min(type), all_bits(type), top_bit(type) - 1};

    for (size_t i = 0; i < count; i++) {
        uint64_t key = rng_next(r);
        if (style == EXTREME || (style == MIXED && rng_one_in(r, 4)))
            key = draw_extreme(type, r);
        else if (style == FEW)
            key = few[key % few_count];
        else if (style == NEAR)
            key = base + key % 23;
        else if (style == ONE_BIT)
            key = base ^ (top_bit(type) >> key % (8 * key_size(type)));
        else if (style == RISING || style == FALLING)
            key = style == RISING ? base + i : base - i;
        else if (style == PADDING && !rng_one_in(r, 4))
            key = ends[key % few_count];
        key &= all_bits(type);
        keys[i] = without_nan && key_is_nan(type, key) ? key - least_normal(type) : key;
    }
}
