#include "test/support/robust.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "test/support/host_job.h"

typedef long double real;

/* Some of an array's sorted keys. */
typedef struct sample {
    const real *x;
    size_t count;
} sample;

typedef struct estimate {
    real value, error;
} estimate;

static const estimate NO_VALUE = {NAN, 0};

static real center_tolerance(const robust_case *c)
{
    return key_size(c->job->type) == 8 ? 1e-13L : 1e-6L;
}

static real magnitude_of(sample s)
{
    return fmaxl(fabsl(s.x[0]), fabsl(s.x[s.count - 1]));
}

static estimate center_of(const robust_case *c, real value, sample of)
{
    return (estimate){value, isfinite(value) ? center_tolerance(c) * magnitude_of(of) : 0};
}

static estimate spread_of(const robust_case *c, real value)
{
    return (estimate){value, isfinite(value) ? 10 * center_tolerance(c) * fabsl(value) : 0};
}

static bool agrees(const robust_case *c, uint64_t got, estimate wanted)
{
    const clrs_type type = job_result_type(c->job);
    if (isnan(wanted.value))
        return got == key_none(type);
    return key_exact(type, got) >= key_exact(type, key_nearest(type, wanted.value - wanted.error)) &&
           key_exact(type, got) <= key_exact(type, key_nearest(type, wanted.value + wanted.error));
}

/* ---- Plain statistics. Centers are given as offsets from the base, which keeps the digits of 64-bit integers. ---- */

static real base_of(sample s)
{
    return s.x[(s.count - 1) / 2];
}

static real median_offset(sample s)
{
    return (s.x[s.count / 2] - base_of(s)) / 2;
}

static real mean_offset(sample s)
{
    real sum = 0;
    for (size_t i = 0; i < s.count; i++)
        sum += s.x[i] - base_of(s);
    return sum / (real)s.count;
}

static real std_of(sample s, size_t ddof)
{
    const real mean = mean_offset(s);
    real sum = 0;
    for (size_t i = 0; i < s.count; i++)
        sum += (s.x[i] - base_of(s) - mean) * (s.x[i] - base_of(s) - mean);
    return s.count > ddof ? sqrtl(sum / (real)(s.count - ddof)) : NAN;
}

static int compare_reals(const void *left, const void *right)
{
    const real a = *(const real *)left, b = *(const real *)right;
    return (a > b) - (a < b);
}

static real mad_of(sample s)
{
    if (!isfinite(median_offset(s)))
        return NAN;
    real *const distances = must_calloc(s.count, sizeof *distances);
    for (size_t i = 0; i < s.count; i++)
        distances[i] = fabsl(s.x[i] - base_of(s) - median_offset(s));
    qsort(distances, s.count, sizeof *distances, compare_reals);
    const real mad = (distances[(s.count - 1) / 2] + distances[s.count / 2]) / 2;
    free(distances);
    return mad;
}

static estimate trimmed_mean(const robust_case *c, sample all)
{
    const volatile double product = c->job->proportion * (double)all.count; /* so that it is rounded as a double */
    const size_t cut = (size_t)product;
    const sample kept = {all.x + cut, all.count - 2 * cut};
    if (kept.count == 0)
        return NO_VALUE;
    const bool is_finite = isfinite(magnitude_of(kept));
    return center_of(c, is_finite ? base_of(kept) + mean_offset(kept) : kept.x[0] + kept.x[kept.count - 1], kept);
}

/* Where every key lies near the edge, a small error in the MAD changes the weights much. Then the result may lie
 * anywhere among the keys, and be NaN if perhaps none has a weight. */
static bool is_biweight_right(const robust_case *c, sample all, estimate *wanted)
{
    const real radius = c->job->tuning * mad_of(all), base = base_of(all);
    const real center = c->center ? *c->center - base : median_offset(all);
    *wanted = NO_VALUE;
    if (radius == 0)
        *wanted = (estimate){c->center ? *c->center : base + center, 0};
    if (isfinite(wanted->value))
        wanted->error = center_tolerance(c) * fabsl(wanted->value);
    const bool skips_nans =
        c->job->skip_nan || (c->job->nodata && key_is_nan(c->job->type, key_load(c->job->type, c->job->nodata)));
    if (radius == 0 || !isfinite(radius) || !isfinite(center) || (!isfinite(magnitude_of(all)) && !skips_nans))
        return agrees(c, c->results[0], *wanted);

    const real doubt = center_tolerance(c) * (1 + fabsl(center) / radius);
    sample weighed = {NULL, 0};
    real sum = 0, weights = 0, weights_error = 0;
    for (size_t i = 0; i < all.count; i++) {
        const real u = fabsl(all.x[i] - base - center) / radius, weight = u < 1 ? (1 - u * u) * (1 - u * u) : 0;
        if (u > 1 + doubt)
            continue;
        weighed = (sample){weighed.x ? weighed.x : all.x + i, weighed.count + 1};
        sum += weight * (all.x[i] - weighed.x[0]);
        weights += weight;
        weights_error += 4 * doubt * (sqrtl(weight) + doubt);
    }
    if (weighed.count == 0 || (weights <= weights_error && agrees(c, c->results[0], NO_VALUE)))
        return agrees(c, c->results[0], NO_VALUE);
    *wanted = center_of(c, weighed.x[0] + (weights > 0 ? sum / weights : 0), weighed);
    if (weights < (real)weighed.count / 4)
        wanted->error += (weighed.x[weighed.count - 1] - weighed.x[0]) * fminl(weights_error / weights, 1);
    return agrees(c, c->results[0], *wanted);
}

static bool is_mode_right(const robust_case *c, FILE *report)
{
    const clrs_type type = c->job->type;
    uint64_t mode = c->job->nodata && !key_is_float(type) ? key_load(type, c->job->nodata) : key_none(type);
    size_t most = 0;
    for (size_t from = 0, to = 0; from < c->count; from = to) {
        while (to < c->count && keys_tie(type, c->sorted[from], c->sorted[to]))
            to++;
        if (to - from > most) {
            most = to - from;
            mode = key_is_nan(type, c->sorted[from])    ? key_none(type)
                   : keys_tie(type, c->sorted[from], 0) ? 0
                                                        : c->sorted[from];
        }
    }
    const bool is_right = c->results[0] == mode && (!c->counted || *c->counted == most);
    if (!is_right)
        fprintf(report, "  wanted: 0x%llx, %zu times\n", (unsigned long long)mode, most);
    return is_right;
}

/* ---- Sigma clipping. A key that is within the errors of a bound may fall either way, so every way is followed. ----
 */

typedef struct stage {
    size_t from, to, round;
} stage;

typedef struct clipping {
    const robust_case *c;
    sample finite;
    size_t first_finite;
    stage *stages; /* all that some way reaches */
    size_t stage_count;
} clipping;

static void add_stage(clipping *all, stage next)
{
    for (const stage *s = all->stages; s < all->stages + all->stage_count; s++)
        if (s->from == next.from && s->to == next.to && s->round == next.round)
            return;
    if (!(all->stages = realloc(all->stages, (all->stage_count + 1) * sizeof next)))
        die("out of memory");
    all->stages[all->stage_count++] = next;
}

/* Whether the job wrote what follows from these survivors and bounds. */
static bool is_outcome(const clipping *all, size_t from, size_t to, estimate low, estimate high)
{
    const robust_case *const c = all->c;
    const sample kept = {all->finite.x + from, to > from ? to - from : 0};
    if (c->counted && *c->counted != kept.count)
        return false;
    for (size_t i = 0; c->is_kept && i < c->count; i++)
        if (c->is_kept[i] != (i - all->first_finite - from < kept.count))
            return false;
    const estimate wanted[] = {
        kept.count ? center_of(c, base_of(kept) + mean_offset(kept), kept) : NO_VALUE,
        kept.count ? center_of(c, base_of(kept) + median_offset(kept), kept) : NO_VALUE,
        kept.count ? spread_of(c, std_of(kept, c->job->ddof)) : NO_VALUE,
        low,
        high,
    };
    const uint64_t *got = c->results;
    for (unsigned i = 0; i < COUNT_OF(wanted); i++)
        if (c->job->statistics >> i & 1 && !agrees(c, *got++, wanted[i]))
            return false;
    return true;
}

/* A bound, and the least and the most keys that may lie below it. */
typedef struct bound {
    estimate written;
    size_t least, most;
} bound;

/* Keys get less room than the tolerances give them where those are wide beside the spread. */
static bound find_bound(const clipping *all, sample s, real center, real spread, real sigma, bool is_high)
{
    const robust_case *const c = all->c;
    const real reach = isinf(sigma) ? sigma : sigma * spread, offset = is_high ? center + reach : center - reach;
    bound found = {{base_of(s) + offset, 0}, 0, 0};
    real doubt = 0;
    if (isfinite(reach)) {
        const bool is_wide = key_size(c->job->type) == 8,
                   is_exact = !key_is_float(c->job->type) && key_size(c->job->type) >= 4;
        const real ulp = is_wide ? fmaxl(fabsl(found.written.value) * DBL_EPSILON, DBL_TRUE_MIN)
                                 : fmaxl(fabsl(found.written.value) * FLT_EPSILON, FLT_TRUE_MIN);
        const real level = c->job->center == CLRS_CENTER_MEAN ? 2 * std_of(s, 0) : center;
        found.written.error = center_of(c, 0, s).error + spread_of(c, reach).error;
        doubt = center_tolerance(c) * fminl(level, magnitude_of(s)) + spread_of(c, reach).error;
        doubt += doubt > 0 && !is_exact ? ulp : 0;
    }
    for (size_t i = 0; i < all->finite.count; i++) {
        const real x = all->finite.x[i] - base_of(s);
        found.least += is_high ? x <= offset - doubt : x < offset - doubt;
        found.most += is_high ? x <= offset + doubt : x < offset + doubt;
    }
    return found;
}

static bool parts_equal_keys(sample all, size_t rank)
{
    return rank > 0 && rank < all.count && all.x[rank - 1] == all.x[rank];
}

/* Whether a way ends in this stage's round with what the job wrote. The ways that go on are added as stages. */
static bool ends_rightly(clipping *all, stage at, FILE *report)
{
    const clrs_job *const job = all->c->job;
    const sample s = {all->finite.x + at.from, at.to - at.from};
    const real center = job->center == CLRS_CENTER_MEAN ? mean_offset(s) : median_offset(s);
    const real spread = job->deviation == CLRS_DEVIATION_STD ? std_of(s, 0) : mad_of(s) * 1.482602218505602L;
    const bound low = find_bound(all, s, center, spread, job->sigma_lower, false);
    const bound high = find_bound(all, s, center, spread, job->sigma_upper, true);
    if (report)
        fprintf(report, "  ranks %zu to %zu give the bounds %.17Lg and %.17Lg, at ranks %zu and %zu\n", at.from, at.to,
                low.written.value, high.written.value, low.least, high.most);
    for (size_t from = low.least; from <= low.most; from++)
        for (size_t to = high.least; !parts_equal_keys(all->finite, from) && to <= high.most; to++) {
            const stage next = {from > at.from ? from : at.from, to < at.to ? to : at.to,
                                job->rounds ? at.round + 1 : 1};
            if (parts_equal_keys(all->finite, to))
                continue;
            if (at.round != job->rounds && next.from < next.to && next.to - next.from < s.count)
                add_stage(all, next);
            else if (is_outcome(all, from, to, low.written, high.written))
                return true;
        }
    return false;
}

static bool is_clipping_right(const robust_case *c, sample keys, FILE *report)
{
    clipping all = {.c = c};
    for (size_t i = 0; i < keys.count; i++) {
        all.first_finite += keys.x[i] == -INFINITY;
        all.finite.count += isfinite(keys.x[i]) != 0;
    }
    all.finite.x = keys.x + all.first_finite;
    if (all.finite.count == 0)
        return is_outcome(&all, 0, 0, NO_VALUE, NO_VALUE);
    bool is_right = false;
    add_stage(&all, (stage){0, all.finite.count, 1});
    for (size_t i = 0; i < all.stage_count && !is_right; i++)
        is_right = ends_rightly(&all, all.stages[i], NULL);
    for (size_t i = 0; i < all.stage_count && !is_right; i++)
        ends_rightly(&all, all.stages[i], report);
    free(all.stages);
    return is_right;
}

static bool is_single_result_right(const robust_case *c, sample all, FILE *report)
{
    const bool has_result = all.count > 0 && !isnan(all.x[all.count - 1]);
    estimate wanted = NO_VALUE;
    if (has_result && c->operation == CLRS_MAD)
        wanted = spread_of(c, mad_of(all) * (c->job->scale != 0 ? c->job->scale : 1));
    else if (has_result && c->operation == CLRS_TRIMMED_MEAN)
        wanted = trimmed_mean(c, all);
    const bool agreed = has_result && c->operation == CLRS_BIWEIGHT ? is_biweight_right(c, all, &wanted)
                                                                    : agrees(c, c->results[0], wanted);
    const bool is_right = agreed && (!c->counted || *c->counted == all.count);
    if (!is_right)
        fprintf(report, "  wanted: %.17Lg, within %.3Lg, of %zu keys\n", wanted.value, wanted.error, all.count);
    return is_right;
}

bool is_robust_right(const robust_case *c, FILE *report)
{
    if (c->operation == CLRS_MODE)
        return is_mode_right(c, report);
    real *const x = must_calloc(c->count, sizeof *x);
    for (size_t i = 0; i < c->count; i++)
        x[i] = key_exact(c->job->type, c->sorted[i]);
    const sample all = {x, c->count};
    const bool is_right =
        c->operation == CLRS_SIGMA_CLIP ? is_clipping_right(c, all, report) : is_single_result_right(c, all, report);
    free(x);
    return is_right;
}
