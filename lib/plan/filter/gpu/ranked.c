#include "lib/base/arithmetic.h"
#include "lib/plan/filter/gpu/choose.h"

static const clrs_kernel buckets = CLRS_RANKED_KERNEL("gpu/buckets.cl"), wavelet = CLRS_RANKED_KERNEL("gpu/wavelet.cl");

static size_t wavelet_words(size_t pixels)
{
    size_t planes = 3;
    while ((pixels - 1) >> (planes - 2 + LEAF_BITS))
        planes++;
    return planes * 2 * (pixels / 32 + 1);
}

/* Gives the patch as many pixels as local memory holds. False if that leaves it too few outputs for its pixels. */
static bool fit_local_memory(clrs_ranked *r)
{
    enum {
        MAX_ITEM_PIXELS = 15,
        LEAST_ITEM_PIXELS = 3,
        RESERVED_BYTES = 256,
        MOST_PIXELS_AN_OUTPUT = 8,
        LEAST_BUCKETS = 16
    };
    clrs_ranked_constants *const c = &r->constants;
    const size_t group = c->filter.base.group, pixel_words = c->filter.base.code_size / 4;
    for (c->item_pixels = MAX_ITEM_PIXELS; c->item_pixels >= LEAST_ITEM_PIXELS; c->item_pixels -= 2) {
        const size_t pixels = group * c->item_pixels;
        const size_t after_sort = r->kernel == &wavelet ? wavelet_words(pixels) : group * LEAST_BUCKETS / 2;
        const size_t region = clrs_larger(pixels * pixel_words, after_sort);
        if (4 * region + 2 * sizeof(uint16_t) * pixels + RESERVED_BYTES > r->profile->local_bytes ||
            c->item_pixels * (pixel_words + 1) * 4 > r->profile->register_bytes / 2)
            continue;
        if (pixels < r->box)
            return false;
        /* A patch may have few outputs just because the grid has. */
        clrs_fit_patch(r, pixels, true);
        const bool is_full = 2 * (size_t)r->layout.pixel_count > pixels;
        if (is_full && clrs_volume(r->layout.outputs) * MOST_PIXELS_AN_OUTPUT < r->layout.pixel_count)
            return false;
        c->local_pixels = (uint32_t)pixels;
        c->local_region = (uint32_t)region;
        return true;
    }
    return false;
}

/* Returns the words that the counts take in the patch's region. They are in local memory unless that would leave them
 * so few that a walk through one takes far longer than a window's edge. Then there are about as many as each has ranks.
 */
static size_t choose_buckets(clrs_ranked *r)
{
    enum { MOST_LOCAL_BUCKETS = 64, LONGEST_WALK = 1024 };
    clrs_ranked_constants *const c = &r->constants;
    patch_layout *const layout = &r->layout;
    const size_t group = c->filter.base.group, last = layout->pixel_count - 1, each = group * sizeof(uint16_t);
    const size_t apart = clrs_smaller(MOST_LOCAL_BUCKETS, r->profile->local_bytes / each);
    if (!c->local_pixels && clrs_scratch_capacity(r, 0) <= apart * LONGEST_WALK)
        c->local_buckets = (uint32_t)apart;

    const size_t most = c->local_pixels ? 4 * (size_t)c->local_region / each : c->local_buckets ? apart : SIZE_MAX;
    while (last >> layout->bucket_shift >= clrs_smaller(most, (size_t)2 << layout->bucket_shift))
        layout->bucket_shift++;
    const size_t runs_a_line = clrs_larger(group / layout->lines, 1);
    layout->run = (unsigned)clrs_divide_up(layout->outputs[c->window_axes - 1], runs_a_line);
    return c->local_buckets ? 0 : group * ((last >> layout->bucket_shift) + 1);
}

void clrs_choose_gpu_ranked(clrs_ranked *r)
{
    enum { GROUP = 256, SCRATCH_ITEM_PIXELS = 15 };
    clrs_ranked_constants *const c = &r->constants;
    patch_layout *const layout = &r->layout;
    const size_t group = c->filter.base.group = (uint32_t)clrs_smaller(GROUP, r->profile->max_group);
    r->needs_no_lists = c->window_axes == 1 && !r->task->job.footprint;
    r->kernel = r->needs_no_lists ? &wavelet : &buckets;
    if (!fit_local_memory(r))
        c->item_pixels = SCRATCH_ITEM_PIXELS;
    clrs_fit_patch(r, c->local_pixels ? c->local_pixels : clrs_scratch_capacity(r, group * c->item_pixels), false);

    const size_t pixels = layout->pixel_count;
    const size_t after_sort = r->kernel == &buckets ? choose_buckets(r) : wavelet_words(pixels);
    layout->region_words = (unsigned)clrs_round_up(clrs_larger(layout->region_words, after_sort), 2);
    r->scratch_words = c->local_pixels ? 0 : layout->region_words + 2 * pixels;
}
