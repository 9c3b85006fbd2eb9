#include "test/gen/records.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static size_t keys_held(const gen_case *c)
{
    const clrs_gen_options *const o = &c->options;
    return o->what == CLRS_GEN_TOPK ? 2 * o->length + 3 : o->in_vector ? vector_width(c) : o->length;
}

static void draw_keys(const gen_case *c, rng *r, uint64_t *keys, size_t count)
{
    keys_draw(c->is_pair ? CLRS_U32 : c->type, r, keys, count);
    /* The device's own float comparisons are owed neither NaNs nor denormals. */
    const bool plain = key_is_float(c->type) && (c->options.no_nan || c->options.less);
    const double least = c->type == CLRS_F32 ? FLT_MIN : DBL_MIN;
    for (size_t i = 0; i < count; i++)
        if (c->is_pair)
            keys[i] |= rng_next(r) << 32;
        else if (plain && !(fabs(key_value(c->type, keys[i])) >= least))
            keys[i] = key_from(c->type, rng_one_in(r, 2) ? 0.0 : -0.0);
}

static void draw_steps(const gen_case *c, rng *r, uint64_t *record)
{
    for (size_t i = SLOT_IN; i < RECORD; i++)
        record[i] = rng_next(r);
    for (size_t i = 0; i < STEPS; i++) {
        uint64_t *const step = record + SLOT_EXTRA + 3 * i;
        step[0] = rng_one_in(r, STEPS) ? STEP_CLEAR : rng_below(r, STEP_CLEAR);
        step[1] = rng_one_in(r, 8) ? (uint32_t)rng_next(r) << rng_below(r, 32) : rng_below(r, c->options.length + 4);
        step[2] >>= 64 - 8 * key_size(c->type);
    }
}

void draw_record(const gen_case *c, rng *r, uint64_t record[RECORD])
{
    const clrs_gen_options *const o = &c->options;
    memset(record, 0, RECORD * sizeof *record);
    if (o->what == CLRS_GEN_ARRAY) {
        draw_steps(c, r, record);
        return;
    }
    record[SLOT_COUNT] = o->what == CLRS_GEN_TOPK ? rng_between(r, 0, keys_held(c))
                         : o->runtime_count       ? rng_between(r, 0, o->length + 1)
                                                  : o->length;
    record[SLOT_RANK] = o->has_rank ? o->rank : rng_one_in(r, 16) ? UINT32_MAX : rng_between(r, 0, o->length);
    for (size_t lane = 0; lane < c->lanes; lane++) {
        uint64_t keys[AREA];
        draw_keys(c, r, keys, keys_held(c));
        for (size_t i = 0; i < keys_held(c); i++)
            record[SLOT_IN + i * c->lanes + lane] = keys[i];
    }
}

/* One lane of a record. */
typedef struct lane {
    const gen_case *c;
    size_t count;
    uint64_t in[AREA], out[AREA];
    uint32_t order[AREA]; /* of the first `count` keys, sorted stably */
} lane;

static bool tie(const gen_case *c, uint64_t a, uint64_t b)
{
    return c->is_pair ? (uint32_t)a == (uint32_t)b : keys_tie(c->type, a, b);
}

static size_t occurrences(uint64_t key, const uint64_t *keys, size_t count)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += keys[i] == key;
    return found;
}

static bool is_none(const gen_case *c, uint64_t key)
{
    return key_is_float(c->type) ? key_is_nan(c->type, key) : key == 0;
}

/* It ties with the key of that rank, and has the very bits of some input. */
static bool has_rank(const lane *l, uint64_t key, size_t rank)
{
    return tie(l->c, key, l->in[l->order[rank]]) && (l->c->options.no_nan || occurrences(key, l->in, l->count));
}

static bool sort_is_right(const lane *l, const uint64_t *positions)
{
    const clrs_gen_options *const o = &l->c->options;
    const bool topk = o->what == CLRS_GEN_TOPK;
    const size_t results = !topk ? keys_held(l->c) : l->count < o->length ? l->count : o->length;
    for (size_t i = 0; i < results; i++) {
        const size_t from = i < l->count ? l->order[i] : i;
        if (o->payload && i < o->length && positions[i] != from)
            return false;
        if (topk || o->payload || i >= l->count) {
            if (l->out[i] != l->in[from])
                return false;
        } else if (!has_rank(l, l->out[i], i) ||
                   (!o->no_nan && occurrences(l->in[i], l->in, l->count) != occurrences(l->in[i], l->out, l->count))) {
            return false;
        }
    }
    return true;
}

static bool median_is_right(const lane *l)
{
    const gen_case *const c = l->c;
    size_t numbers = l->count;
    while (numbers > 0 && key_is_nan(c->type, l->in[l->order[numbers - 1]]))
        numbers--;
    if (numbers == 0 || (numbers < l->count && !c->options.skip_nan))
        return is_none(c, l->out[0]);
    if (numbers % 2 || c->options.median != CLRS_GEN_MEDIAN_MEAN)
        return has_rank(l, l->out[0], (numbers - (c->options.median == CLRS_GEN_MEDIAN_LOWER)) / 2);

    return key_is_mean(c->type, l->in[l->order[numbers / 2 - 1]], l->in[l->order[numbers / 2]], l->out[0]);
}

static bool lane_is_right(const gen_case *c, const uint64_t *before, const uint64_t *after, size_t index)
{
    lane l = {.c = c, .count = before[SLOT_COUNT]};
    if (c->options.runtime_count && l.count > c->options.length)
        l.count = c->options.length;
    uint64_t compared[AREA] = {0};
    for (size_t i = 0; i < keys_held(c); i++) {
        l.in[i] = before[SLOT_IN + i * c->lanes + index];
        l.out[i] = after[SLOT_OUT + i * c->lanes + index];
        compared[i] = c->is_pair ? (uint32_t)l.in[i] : l.in[i];
    }
    const bool by_greater = c->options.less && !c->is_pair;
    keys_order(c->type, c->options.descending != by_greater, compared, l.count, l.order);

    if (c->options.what == CLRS_GEN_MEDIAN)
        return median_is_right(&l);
    if (c->options.what == CLRS_GEN_SELECT)
        return before[SLOT_RANK] < l.count ? has_rank(&l, l.out[0], before[SLOT_RANK]) : is_none(c, l.out[0]);
    return sort_is_right(&l, after + SLOT_EXTRA);
}

/* Does the trial on a plain array, and compares whole records: so nothing is written past the last element. */
static bool array_is_right(const gen_case *c, const uint64_t *before, const uint64_t *after, const uint64_t *constants)
{
    const size_t length = c->options.length, size = key_size(c->type), bytes = length * size;
    uint64_t expected[RECORD];
    memcpy(expected, before, sizeof expected);
    const uint64_t *const sources[] = {before + SLOT_IN, before + SLOT_IN + QUARTER, constants, constants};
    for (size_t i = 0; i < 4; i++)
        memcpy(expected + SLOT_OUT + i * QUARTER, sources[i], bytes);

    unsigned char *const array = (unsigned char *)&expected[SLOT_EXTRA - QUARTER];
    for (size_t i = 0; i < STEPS; i++) {
        uint64_t *const step = expected + SLOT_EXTRA + 3 * i;
        if (step[0] == STEP_GET) {
            step[2] = step[1] < length ? key_load(c->type, array + step[1] * size) : 0;
        } else if (step[0] == STEP_SET && step[1] < length) {
            key_store(c->type, array + step[1] * size, step[2]);
        } else if (step[0] == STEP_PUSH) {
            memmove(array, array + size, bytes - size);
            key_store(c->type, array + bytes - size, step[2]);
        } else if (step[0] == STEP_CLEAR) {
            memset(array, 0, bytes);
        }
    }
    return memcmp(expected, after, sizeof expected) == 0;
}

bool record_is_right(const gen_case *c, const uint64_t before[RECORD], const uint64_t after[RECORD],
                     const uint64_t constants[QUARTER])
{
    if (c->options.what == CLRS_GEN_ARRAY)
        return array_is_right(c, before, after, constants);
    for (size_t i = 0; i < c->lanes; i++)
        if (!lane_is_right(c, before, after, i))
            return false;
    return true;
}

void show_record(const gen_case *c, const uint64_t record[RECORD])
{
    char *const command = command_of(c);
    printf("wrong: %s\n  count %u, rank %u; in, out, extra:\n", command, (unsigned)record[SLOT_COUNT],
           (unsigned)record[SLOT_RANK]);
    for (size_t i = 0; i < (size_t)c->options.length * c->lanes; i++)
        printf("  %16llx %16llx %llx\n", (unsigned long long)record[SLOT_IN + i],
               (unsigned long long)record[SLOT_OUT + i], (unsigned long long)record[SLOT_EXTRA + i]);
    clrs_gen_free(command);
}
