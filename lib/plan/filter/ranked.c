#include "lib/plan/filter/ranked.h"

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/plan/filter/cpu/choose.h"
#include "lib/plan/filter/gpu/choose.h"

/* ---- The table ---- */

/* How far a pixel of the window's box is from its first, in the patch. */
static unsigned distance_of(const clrs_ranked *r, size_t pixel)
{
    size_t distance = 0, step = 1;
    for (unsigned i = 0; pixel > 0; step *= r->layout.pixels[i], pixel /= r->axes.at[i++].window)
        distance += pixel % r->axes.at[i].window * step;
    return (unsigned)distance;
}

/* Writes the layout and its lists. The sliding axis is the slowest of the box, so a step along it is a layer of pixels.
 */
static clrs_status add_table(clrs_ranked *r, clrs_plan *plan)
{
    patch_layout *const layout = &r->layout;
    const unsigned sliding = (unsigned)clrs_larger(r->axes.count, 1) - 1;
    const size_t box = r->needs_no_lists ? 0 : r->box;
    const size_t layer = r->box / r->axes.at[sliding].window;
    const clrs_filter_constants exact = clrs_filter_constants_for(r->task, r->profile);
    layout->details = clrs_filter_details(r->task, &r->axes, &exact);
    layout->key_count = (unsigned)r->task->keys;
    layout->step = layout->pixel_count / layout->pixels[sliding];
    layout->reach = distance_of(r, r->box - 1) + 1;
    for (size_t pixel = 0; pixel < box; pixel++)
        layout->edge_count +=
            clrs_is_key(r->task, &r->axes, pixel) && (pixel < layer || !clrs_is_key(r->task, &r->axes, pixel - layer));

    const size_t listed = box ? layout->key_count + 2 * (size_t)layout->edge_count + layout->reach / 32 + 1 : 0;
    patch_layout *const table = clrs_add_table(plan, sizeof *table + listed * sizeof(unsigned));
    if (!table)
        return clrs_out_of_memory();
    *table = *layout;
    if (!box)
        return CLRS_OK;
    unsigned *keys = (unsigned *)(table + 1), *leaving = keys + layout->key_count;
    unsigned *entering = leaving + layout->edge_count, *const members = entering + layout->edge_count;
    for (size_t pixel = 0; pixel < box; pixel++) {
        if (!clrs_is_key(r->task, &r->axes, pixel))
            continue;
        const unsigned distance = *keys++ = distance_of(r, pixel);
        members[distance / 32] |= 1U << distance % 32;
        if (pixel < layer || !clrs_is_key(r->task, &r->axes, pixel - layer))
            *leaving++ = distance;
        if (pixel + layer >= box || !clrs_is_key(r->task, &r->axes, pixel + layer))
            *entering++ = distance + layout->step;
    }
    return CLRS_OK;
}

/* ---- The plan ---- */

/* As many as fill the device, but with scratch memory of at most a quarter of the input or 16 MiB, unless one alone
 * needs more. */
static size_t count_workers(const clrs_ranked *r, size_t patches)
{
    enum { LEAST_SCRATCH = 15 << 20, MOST_WORKERS = 1 << 20 };
    if (r->scratch_words == 0)
        return clrs_smaller(patches, MOST_WORKERS);
    size_t input_bytes = r->constants.filter.base.key_size;
    for (unsigned i = 0; i < GRID_AXES; i++)
        input_bytes = clrs_saturated_product(input_bytes, r->axes.at[i].inputs);
    const size_t bytes = clrs_smaller(clrs_larger(input_bytes / 5, LEAST_SCRATCH), (size_t)r->profile->buffer_bytes);
    /* More of a GPU's would only push each other's patches out of its cache. */
    const size_t busy =
        r->profile->target == CLRS_GPU
            ? (size_t)r->profile->compute_units * 2
            : clrs_cpu_groups(r->profile, clrs_saturated_product(patches, r->layout.pixel_count * r->pixel_cost), 8);
    const size_t workers = clrs_smaller(bytes / (4 * r->scratch_words), busy);
    return clrs_smaller(patches, clrs_larger(workers, 1));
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
    const size_t workers = count_workers(r, patches);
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

clrs_status clrs_plan_ranked(const clrs_filter_task *task, const clrs_filter_axes *axes, const clrs_profile *profile,
                             clrs_plan *plan)
{
    clrs_ranked r = {
        .task = task, .profile = profile, .constants = {.filter = clrs_filter_constants_for(task, profile)}};
    if (profile->target == CLRS_CPU) {
        unsigned variant = 0;
        const clrs_status status = clrs_add_cpu_filter(&r, axes, plan, &variant);
        return status == CLRS_OK && !plan->is_ahead ? add_passes(&r, variant, plan) : status;
    }
    clrs_arrange_axes(&r, axes, false);
    clrs_slide_along_longest(&r);
    clrs_choose_gpu_ranked(&r);
    const unsigned variant = clrs_add_variant(plan, r.kernel, &r.constants, sizeof r.constants);
    if (plan->is_ahead)
        return CLRS_OK;
    const clrs_status status = add_table(&r, plan);
    return status == CLRS_OK ? add_passes(&r, variant, plan) : status;
}
