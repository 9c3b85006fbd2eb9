/* Plans clsrc/filter/gpu/buckets: the shape of a patch, the buckets that suit it, and the table of the window. */
#include <stdlib.h>

#include "clsrc/common/choices.h"
#include "clsrc/filter/gpu/buckets/parameters.h"
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/plan/filter/gpu/choose.h"

enum { WARP = 32, USUAL_OUTPUTS = 4096 };

typedef struct bucket_constants {
    clrs_ranked_constants ranked;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/filter/gpu/buckets/constants.inc"
} bucket_constants;

static const clrs_constant bucket_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/filter/gpu/buckets/constants.inc"
    {NULL, NULL},
};

static const clrs_kernel kernel = {
    "clsrc/filter/gpu/buckets/buckets.cl", {clrs_base_table, clrs_filter_table, clrs_ranked_table, bucket_table}, NULL};

/* ---- The patch ---- */

static unsigned sliding_axis(const clrs_ranked *r)
{
    return r->constants.window_axes - 1;
}

static void set_outputs(const clrs_ranked *r, patch_layout *patch, unsigned axis, size_t outputs)
{
    patch->outputs[axis] = (unsigned)outputs;
    patch->pixels[axis] = (unsigned)(outputs + r->axes.at[axis].window - 1);
}

/* The axis along which a strip's windows lie. The patch has a multiple of LINES outputs there. */
static unsigned strip_axis(const clrs_ranked *r, const bucket_layout *layout)
{
    return layout->is_end_to_end ? sliding_axis(r) : 0;
}

/* Doubles one strip, always where it is shortest for the window's size, until it has `outputs` or covers the grid. */
static void grow_patch(const clrs_ranked *r, bucket_layout *layout, size_t lines, size_t outputs)
{
    enum { LEAST_RUN = 16 }; /* over which a strip spreads the cost of its start */
    const clrs_filter_axis *const axes = r->axes.at;
    patch_layout *const patch = &layout->patch;
    for (unsigned i = 0; i < GRID_AXES; i++)
        set_outputs(r, patch, i, (i == strip_axis(r, layout) ? lines : 1) * (i == sliding_axis(r) ? LEAST_RUN : 1));
    while (clrs_volume(patch->outputs) < outputs) {
        unsigned next = GRID_AXES;
        for (unsigned i = sliding_axis(r) + 1; i-- > 0;)
            if (patch->outputs[i] < axes[i].nominal &&
                (next == GRID_AXES ||
                 (uint64_t)patch->outputs[i] * axes[next].window < (uint64_t)patch->outputs[next] * axes[i].window))
                next = i;
        if (next == GRID_AXES)
            break;
        set_outputs(r, patch, next, 2 * (size_t)patch->outputs[next]);
    }
}

/* A larger patch divides fewer pixels for each output, but has longer buckets to sort and to walk through. */
static size_t wanted_outputs(const clrs_ranked *r, size_t least)
{
    return clrs_power_of_two_within(clrs_larger(r->box / (sliding_axis(r) ? 10 : 4), least));
}

/* A small grid has smaller patches, so that it still keeps every compute unit busy. The kernel stays the same. */
static size_t least_outputs(const clrs_ranked *r)
{
    enum { PATCHES_FOR_A_UNIT = 2 };
    size_t outputs = 1;
    for (unsigned i = 0; i < GRID_AXES; i++)
        outputs = clrs_saturated_product(outputs, r->axes.at[i].outputs);
    return clrs_smaller(clrs_divide_up(outputs, (size_t)PATCHES_FOR_A_UNIT * r->profile->compute_units), USUAL_OUTPUTS);
}

/* The time for each output, in about the cycles of a compute unit. Windows that lie end to end read their edges from
 * different cache lines, but they need no wide patch, and none of them is beyond a narrow grid. */
static double cost_of_strips(const clrs_ranked *r, bool is_end_to_end)
{
    bucket_layout layout = {.is_end_to_end = is_end_to_end};
    grow_patch(r, &layout, WARP, wanted_outputs(r, USUAL_OUTPUTS));
    const double edge = (double)r->box / (double)r->axes.at[sliding_axis(r)].window;
    const double pixels = (double)clrs_volume(layout.patch.pixels) / (double)clrs_volume(layout.patch.outputs);
    const double used = (double)clrs_smaller(r->axes.at[strip_axis(r, &layout)].nominal, WARP) / WARP;
    return (2 * pixels + edge * (is_end_to_end ? 4 : 0.2)) / used;
}

/* Evens the patches out over the grid, and fills in the rest of their layout. */
static void fit_to_grid(const clrs_ranked *r, bucket_layout *layout, size_t lines)
{
    patch_layout *const patch = &layout->patch;
    const unsigned sliding = sliding_axis(r);
    size_t step = 1;
    patch->reach = 1;
    for (unsigned i = 0; i <= sliding; step *= patch->pixels[i++]) {
        const size_t outputs = r->axes.at[i].outputs;
        const size_t even = clrs_divide_up(outputs, clrs_divide_up(outputs, patch->outputs[i]));
        set_outputs(r, patch, i,
                    clrs_round_up(even, i != strip_axis(r, layout) ? 1
                                        : layout->is_end_to_end    ? 4 * lines
                                                                   : lines));
        patch->reach += (unsigned)((r->axes.at[i].window - 1) * step);
        patch->step = (unsigned)step;
    }
    patch->pixel_count = (unsigned)step;
    patch->key_count = (unsigned)r->task->keys;
    patch->lines = (unsigned)(clrs_volume(patch->outputs) / patch->outputs[sliding]);
    layout->run = patch->outputs[sliding] / (layout->is_end_to_end ? (unsigned)lines : 1);
    layout->along.shift = patch->step;
    layout->across.shift = layout->is_end_to_end ? layout->run * patch->step : 1;
}

/* ---- The buckets ---- */

static size_t region_bytes(const bucket_constants *c)
{
    return c->buckets * clrs_larger(4 * (size_t)c->lines, SAMPLES_A_BUCKET * (size_t)c->ranked.filter.base.code_size);
}

static size_t local_bytes(const bucket_constants *c)
{
    enum { ALIGNING = 128 };
    return region_bytes(c) + c->buckets * (c->ranked.filter.base.code_size + (size_t)9) + 8 * (size_t)c->lines +
           ALIGNING;
}

/* The scratch memory has room for only a few of the largest patches, so each must fill more of a compute unit. Only
 * NVIDIA's compilers are known to fit the kernel to so large a group. */
static unsigned choose_group(const clrs_ranked *r, size_t pixels)
{
    const size_t wanted = pixels <= 120000 || !r->profile->ptx_capability ? 256 : pixels <= 300000 ? 512 : 1024;
    return clrs_power_of_two_within(clrs_smaller(wanted, r->profile->max_group));
}

/* More buckets are quicker to search, but leave local memory for the histograms of fewer windows, which are slower to
 * slide. That matters less to a window with a short edge. */
static void choose_buckets(const clrs_ranked *r, bucket_constants *c, size_t pixels)
{
    enum { COUNTS = 8192, LEAST_BUCKETS = 16, MOST_BUCKETS = 1024, SMALL_PATCH = 12000 };
    const size_t longest = sliding_axis(r) ? 2400 : 440; /* bucket, on average */
    c->buckets = pixels <= SMALL_PATCH ? 128 : 256;
    while (c->buckets < MOST_BUCKETS && pixels > c->buckets * longest)
        c->buckets *= 2;
    c->lines = (uint32_t)clrs_smaller(COUNTS / c->buckets, c->ranked.filter.base.group);
    while (local_bytes(c) > r->profile->local_bytes && c->buckets > LEAST_BUCKETS) {
        if (c->lines > 4 && c->lines * 16 >= c->buckets)
            c->lines /= 2;
        else
            c->buckets /= 2;
    }
    if (local_bytes(c) > r->profile->local_bytes)
        c->lines = (uint32_t)clrs_smaller(c->lines, 4);
}

static size_t batch_pixel_bytes(const bucket_constants *c)
{
    return c->ranked.filter.base.code_size + 2 * (size_t)c->pixel_number_size;
}

/* A batch that so seldom lacks room for a bucket that dividing those patches again costs nothing. */
static size_t least_batch(const bucket_constants *c, size_t pixels)
{
    enum { AVERAGE_BUCKETS = 6 };
    return clrs_smaller(pixels, AVERAGE_BUCKETS * clrs_divide_up(pixels, c->buckets - SPARE_BUCKETS));
}

static void choose_batch(bucket_constants *c, size_t pixels)
{
    c->pixel_number_size = pixels - 1 <= UINT16_MAX ? 2 : 4;
    const size_t fitting = region_bytes(c) / batch_pixel_bytes(c) / SORTED_RUN * SORTED_RUN;
    c->local_batch = fitting >= least_batch(c, pixels) ? (uint32_t)fitting : 0;
}

/* Returns a worker's words. */
static size_t lay_out_scratch(const bucket_constants *c, bucket_layout *layout)
{
    enum { ALIGNMENT = 8, MOST_BATCHES = 8 };
    const clrs_filter_constants *const filter = &c->ranked.filter;
    const size_t pixels = layout->patch.pixel_count;
    const size_t queries = filter->is_quantile ? 3 : filter->base.median == MEDIAN_MEAN ? 2 : 1;
    layout->queries_at =
        (unsigned)clrs_round_up(clrs_divide_up(pixels + PADDING_PIXELS, 4) * (c->buckets <= 256 ? 1 : 2), ALIGNMENT);
    layout->batch_at =
        layout->queries_at + (unsigned)clrs_round_up(queries * clrs_volume(layout->patch.outputs), ALIGNMENT);
    if (!c->local_batch)
        layout->batch = (unsigned)clrs_round_up(clrs_larger(least_batch(c, pixels), pixels / MOST_BATCHES), SORTED_RUN);
    return layout->batch_at + layout->batch * batch_pixel_bytes(c) / 4;
}

/* ---- The table ---- */

/* Sets the bit of each key's distance from the window's first pixel. */
static void mark_members(const clrs_ranked *r, const patch_layout *patch, unsigned *members)
{
    const clrs_filter_axis *const axes = r->axes.at;
    const unsigned char *const footprint = r->task->job.footprint;
    for (size_t row = 0; row < r->box / axes[0].window; row++) {
        size_t distance = 0, at = 0;
        for (size_t i = 1, rest = row, step = patch->pixels[0]; rest > 0;
             rest /= axes[i].window, step *= patch->pixels[i++]) {
            distance += rest % axes[i].window * step;
            at += rest % axes[i].window * axes[i].footprint_stride;
        }
        for (size_t x = 0; x < axes[0].window; x++, distance++, at += axes[0].footprint_stride)
            members[distance / 32] |= !footprint || footprint[at] ? MEMBER_BIT(distance) : 0;
    }
}

typedef struct bits {
    const unsigned *words;
    size_t count; /* of words, beyond which all bits are clear */
} bits;

/* The 32 bits from `first` on, which may be negative. */
static unsigned bits_from(bits all, ptrdiff_t first)
{
    const ptrdiff_t offset = (first % 32 + 32) % 32;
    const size_t low = (size_t)((first - offset) / 32), high = low + 1;
    const uint64_t pair =
        (uint64_t)(low < all.count ? all.words[low] : 0) << 32 | (high < all.count ? all.words[high] : 0);
    return (unsigned)(pair << offset >> 32);
}

/* Lists the pixels that are keys of the window when it has moved by `moved`, but not when by `other`, in every second
 * word of `list` unless that is NULL. Returns how many there are. */
static unsigned list_difference(bits members, unsigned moved, unsigned other, unsigned *list)
{
    size_t count = 0;
    for (size_t i = 0; i < members.count; i++) {
        unsigned only = members.words[i] & ~bits_from(members, 32 * (ptrdiff_t)i + moved - other);
        for (; only; only -= MEMBER_BIT(__builtin_clz(only)), count++)
            if (list)
                list[2 * count] = 32 * (unsigned)i + (unsigned)__builtin_clz(only) + moved;
    }
    return (unsigned)count;
}

static clrs_status add_table(clrs_ranked *r, const bucket_constants *c, bucket_layout *layout, clrs_plan *plan)
{
    const size_t member_words = c->is_interval ? 0 : layout->patch.reach / 32 + 1;
    unsigned *const marked = calloc(member_words + 1, sizeof *marked);
    if (!marked)
        return clrs_out_of_memory();
    if (!c->is_interval)
        mark_members(r, &layout->patch, marked);
    const bits members = {marked, member_words};

    window_edge *const edges[] = {&layout->along, &layout->across};
    size_t words = clrs_round_up(sizeof *layout / sizeof(unsigned), 4);
    for (unsigned i = 0; i < 2; i++) {
        edges[i]->pairs_at = (unsigned)words;
        edges[i]->pairs = c->is_interval ? (unsigned)clrs_smaller(edges[i]->shift, layout->patch.reach)
                                         : list_difference(members, 0, edges[i]->shift, NULL);
        words += c->is_interval ? 0 : 2 * clrs_round_up(edges[i]->pairs, EDGE_CHUNK);
    }
    layout->members_at = (unsigned)words;
    layout->patch.edge_count = layout->along.pairs;
    layout->patch.details = clrs_filter_details(r->task, &r->axes, &r->constants.filter);
    r->layout = layout->patch;

    bucket_layout *const table = clrs_add_table(plan, (words + member_words) * sizeof(unsigned));
    if (table) {
        *table = *layout;
        for (unsigned i = 0; i < 2 && !c->is_interval; i++) {
            list_difference(members, 0, edges[i]->shift, (unsigned *)table + edges[i]->pairs_at);
            list_difference(members, edges[i]->shift, 0, (unsigned *)table + edges[i]->pairs_at + 1);
        }
        for (size_t i = 0; i < member_words; i++)
            ((unsigned *)table)[words + i] = marked[i];
    }
    free(marked);
    return table ? CLRS_OK : clrs_out_of_memory();
}

/* ---- The plan ---- */

clrs_status clrs_add_gpu_buckets(clrs_ranked *r, clrs_plan *plan, unsigned *variant)
{
    bucket_constants c = {.ranked = r->constants, .is_interval = sliding_axis(r) == 0 && !r->task->job.footprint};
    bucket_layout layout = {.is_end_to_end =
                                sliding_axis(r) == 0 || cost_of_strips(r, true) < cost_of_strips(r, false)};
    grow_patch(r, &layout, WARP, wanted_outputs(r, USUAL_OUTPUTS));
    c.ranked.filter.base.group = choose_group(r, clrs_volume(layout.patch.pixels));
    choose_buckets(r, &c, clrs_volume(layout.patch.pixels));
    grow_patch(r, &layout, c.lines, wanted_outputs(r, USUAL_OUTPUTS));
    choose_batch(&c, clrs_volume(layout.patch.pixels));
    *variant = clrs_add_variant(plan, &kernel, &c, sizeof c);
    if (plan->is_ahead)
        return CLRS_OK;

    grow_patch(r, &layout, c.lines, wanted_outputs(r, least_outputs(r)));
    fit_to_grid(r, &layout, c.lines);
    r->scratch_words = lay_out_scratch(&c, &layout);
    return add_table(r, &c, &layout, plan);
}
