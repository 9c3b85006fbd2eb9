#include "lib/plan/filter/ranked.h"

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/plan/filter/cpu/choose.h"
#include "lib/plan/filter/gpu/choose.h"

/* What all workers may take, unless one alone needs more: at most a quarter of the input or 16 MiB. A device would
 * stand idle with so little for the largest windows, and they get more in proportion. */
static size_t scratch_allowance(const clrs_ranked *r)
{
    enum { LEAST_SCRATCH = 15 << 20, LARGE_WINDOW = 10001, MOST_SHARES = 16 };
    size_t input_bytes = r->constants.filter.base.key_size;
    for (unsigned i = 0; i < GRID_AXES; i++)
        input_bytes = clrs_saturated_product(input_bytes, r->axes.at[i].inputs);
    const size_t least = LEAST_SCRATCH * clrs_smaller(clrs_divide_up(r->task->keys, LARGE_WINDOW), MOST_SHARES);
    return clrs_smaller(clrs_larger(input_bytes / 5, least), (size_t)r->profile->buffer_bytes);
}

/* As many as fill the device, if the scratch memory allows. Each takes the same share of the patches, so a GPU should
 * run them in full waves. Its compute units hold about 4 at a time, and most such numbers divide 12. */
static size_t count_workers(const clrs_ranked *r, size_t patches)
{
    enum { MOST_WORKERS = 1 << 20 };
    if (r->scratch_words == 0)
        return clrs_smaller(patches, MOST_WORKERS);
    const size_t allowed = scratch_allowance(r) / (4 * r->scratch_words), units = r->profile->compute_units;
    const size_t busy =
        r->profile->target == CLRS_GPU
            ? units * (allowed >= 12 * units ? 12 : 4)
            : clrs_cpu_groups(r->profile, clrs_saturated_product(patches, r->layout.pixel_count * r->pixel_cost), 8);
    return clrs_smaller(patches, clrs_smaller(allowed, busy));
}

static clrs_status add_passes(clrs_ranked *r, unsigned variant, clrs_plan *plan)
{
    enum { CACHE_LINE_WORDS = 16, STEPS_A_PASS = 1 << 28 };
    size_t patches = 0;
    r->scratch_words = clrs_round_up(r->scratch_words, CACHE_LINE_WORDS);
    ranked_numbers numbers = {.grid = clrs_grid_numbers(r->task, &r->axes, r->layout.outputs, &patches),
                              .scratch_words = r->scratch_words};
    if (4 * r->scratch_words > r->profile->buffer_bytes)
        return clrs_fail(CLRS_UNSUPPORTED,
                         "window needs %zu bytes of scratch memory, more than a buffer of this device",
                         4 * r->scratch_words);
    const size_t workers = clrs_larger(count_workers(r, patches), 1);
    const clrs_memory buffers[] = {CLRS_FILTER_BUFFERS(r->task),
                                   clrs_add_scratch(plan, 4 * r->scratch_words * workers, 0)};

    /* A desktop GPU's watchdog ends a launch that takes seconds, so long work is divided into passes. */
    const uint64_t steps =
        r->layout.pixel_count * UINT64_C(16) + (uint64_t)clrs_volume(r->layout.outputs) * 2 * r->layout.edge_count;
    const size_t busy = clrs_smaller(workers, (size_t)r->profile->compute_units * 4);
    const size_t wanted = clrs_round_up(busy * (size_t)(STEPS_A_PASS / steps + 1), workers);
    const size_t each = clrs_larger(wanted, clrs_divide_up(patches, CLRS_MAX_PASSES));
    for (size_t first = 0; first < patches; first += each) {
        numbers.first_patch = first;
        numbers.end_patch = clrs_smaller(first + each, patches);
        numbers.workers = clrs_smaller(workers, patches - first);
        const size_t groups = r->profile->has_catalog
                                  ? (size_t)numbers.workers
                                  : clrs_filter_groups(r->profile, (size_t)numbers.workers, SIZE_MAX);
        CLRS_ADD_PASS(plan, variant, groups, buffers, numbers);
    }
    return CLRS_OK;
}

static clrs_status add_gpu_filter(clrs_ranked *r, const clrs_filter_axes *axes, clrs_plan *plan, unsigned *variant)
{
    enum { WARP = 32 };
    clrs_arrange_axes(r, axes, axes->at[0].nominal >= WARP);
    if (clrs_takes_gpu_extreme(r))
        return clrs_add_gpu_extreme(r, plan, variant);
    clrs_arrange_axes(r, axes, false);
    clrs_slide_along_longest(r);
    return clrs_add_gpu_buckets(r, plan, variant);
}

clrs_status clrs_plan_ranked(const clrs_filter_task *task, const clrs_filter_axes *axes, const clrs_profile *profile,
                             clrs_plan *plan)
{
    clrs_ranked r = {
        .task = task, .profile = profile, .constants = {.filter = clrs_filter_constants_for(task, profile)}};
    unsigned variant = 0;
    const clrs_status status =
        (profile->target == CLRS_CPU ? clrs_add_cpu_filter : add_gpu_filter)(&r, axes, plan, &variant);
    return status == CLRS_OK && !plan->is_ahead ? add_passes(&r, variant, plan) : status;
}
