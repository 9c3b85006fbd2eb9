#include "test/bench/cases.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gen/common/key_type.h"
#include "test/bench/cases/sets.h"
#include "test/support/device.h"
#include "test/support/random.h"

enum { MAX_N = 1 << 30, MAX_TAIL = 100000 };

static const case_set *const sets[] = {
    &sort_cases, &select_cases, &robust_cases, &ragged_cases, &filter_cases,
};

static const char *const pattern_prefixes[PATTERNS] = {
    [PATTERN_RANDOM] = "",      [PATTERN_SORTED] = "sorted.",  [PATTERN_REVERSED] = "reversed.",
    [PATTERN_EQUAL] = "equal.", [PATTERN_FEW_VALUES] = "few.", [PATTERN_CROWDED] = "crowded.",
    [PATTERN_BELL] = "bell.",   [PATTERN_NESTED] = "nested.",  [PATTERN_MEASURED] = "measured.",
    [PATTERN_PHOTO] = "photo.",
};

static key_pattern pattern_in(const char *name)
{
    key_pattern pattern = PATTERNS - 1;
    while (strncmp(name, pattern_prefixes[pattern], strlen(pattern_prefixes[pattern])) != 0)
        pattern--;
    return pattern;
}

static bool parse_in_family(const char *name, const case_set *set, const case_family *family, size_t n, bench_case *c)
{
    for (clrs_type type = CLRS_I8; type <= CLRS_F64; type++) {
        *c = (bench_case){.set = set, .family = family, .type = type, .n = n, .pattern = pattern_in(name)};
        snprintf(c->name, sizeof c->name, "%s%s-%s/%zu", pattern_prefixes[c->pattern], family->name,
                 clrs_key_type_of(type)->name, n);
        if (strcmp(c->name, name) == 0 && (c->pattern != PATTERN_PHOTO || family->filter))
            return true;
    }
    return false;
}

bool case_parse(const char *name, bench_case *c)
{
    const char *slash = strchr(name, '/');
    const size_t n = slash ? strtoul(slash + 1, NULL, 10) : 0;
    for (size_t i = 0; i < COUNT_OF(sets) && n >= 1 && n <= MAX_N; i++)
        for (const case_family *family = sets[i]->families; family->name; family++)
            if (parse_in_family(name, sets[i], family, n, c))
                return true;
    return false;
}

static void append(const case_series *series, size_t n, bench_case *cases, size_t *count)
{
    char name[CASE_NAME_SIZE];
    snprintf(name, sizeof name, "%s/%zu", series->name, n);
    if (cases)
        case_parse(name, &cases[*count]);
    ++*count;
}

/* The round length after `n`, where round means 8 to 15 times a power of two. Kernels change at such lengths. */
static size_t next_round_length(size_t n)
{
    size_t unit = 1;
    while (16 * unit <= n)
        unit *= 2;
    return (n / unit + 1) * unit;
}

/* The least length after `n` that a series has, or SIZE_MAX. */
static size_t next_length(const case_series *series, bool sweep, size_t n)
{
    size_t next = SIZE_MAX;
    if (sweep && n < series->steps_from)
        next = series->steps_from;
    else if (sweep && (n < series->every_to || (n <= series->steps_to && n > 0 && next_round_length(n - 1) == n)))
        next = n + 1;
    else if (sweep && next_round_length(n) <= series->steps_to)
        next = next_round_length(n);
    for (const size_t *usual = series->usual; *usual; usual++)
        if (*usual > n && *usual < next)
            next = *usual;
    return next;
}

size_t cases_list(bool sweep, bench_case *cases)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        for (const case_series *series = sets[i]->series; series->name; series++)
            for (size_t n = next_length(series, sweep, 0); n != SIZE_MAX; n = next_length(series, sweep, n))
                append(series, n, cases, &count);
    return count;
}

double case_target(const bench_case *c, bool on_gpu, double copy_ms)
{
    for (const case_target_row *row = c->set->targets; row->family; row++) {
        const double most = on_gpu ? row->gpu : row->cpu;
        if (most > 0 && strcmp(row->family, c->family->name) == 0 && row->key_size == clrs_key_type_of(c->type)->size &&
            row->from <= c->n && c->n <= row->to && row->pattern == c->pattern)
            return row->in_ms ? most / copy_ms : most;
    }
    return 0;
}

size_t case_length(const bench_case *c, size_t array)
{
    rng r = {array};
    switch (c->family->lengths) {
    case LENGTHS_UNIFORM:
        return rng_between(&r, 0, c->n);
    case LENGTHS_GROUPED:
        return array / 64 % (c->n + 1);
    case LENGTHS_HEAVY_TAIL:
        return (size_t)fmin(4 * pow(1 - rng_unit(&r), -1 / 1.2) - 4, MAX_TAIL);
    case LENGTHS_TINY:
    case LENGTHS_TINY_GIANT:
        return c->family->lengths == LENGTHS_TINY_GIANT && array == c->n / 2 ? c->n : rng_between(&r, 0, TINY_LENGTH);
    default:
        return c->n;
    }
}
