#include "lib/plan/filter/ranked.h"

#include <string.h>

#include "clsrc/common/choices.h"
#include "gen/network/print.h"
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"

enum { MOST_SUMMARIES = 2 }; /* which are enough for the largest window */

typedef struct ranked_constants {
    clrs_filter_constants filter;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/filter/ranked/constants.inc"
#undef CONSTANT
} ranked_constants;

static const clrs_constant ranked_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/filter/ranked/constants.inc"
#undef CONSTANT
    {NULL, NULL},
};

#define KERNEL(file)                                                                                                   \
    {                                                                                                                  \
        "clsrc/filter/" file, {clrs_base_table, clrs_filter_table, ranked_table}, NULL                                 \
    }
static const clrs_kernel bitset = KERNEL("cpu/bitset.cl"), histogram = KERNEL("cpu/histogram.cl");
static const clrs_kernel buckets = KERNEL("gpu/buckets.cl"), wavelet = KERNEL("gpu/wavelet.cl");

static unsigned print_network(clrs_text *text, const char *name, const clrs_net *net)
{
    clrs_text_add(text, "INLINE void %s(word *wire)\n{\n", name);
    clrs_print_network(text, net, "");
    clrs_text_add(text, "}\n");
    return net->size;
}

static unsigned generate_networks(clrs_text *text, const char *name, const void *constants)
{
    (void)name;
    (void)constants;
    clrs_net net;
    clrs_net_bitonic(&net, NETWORK_WIRES);
    print_network(text, "bitonic_network", &net);
    clrs_net_sort(&net, CLRS_NET_BEST, NETWORK_WIRES / 2);
    print_network(text, "half_network", &net);
    clrs_net_sort(&net, CLRS_NET_BEST, NETWORK_WIRES);
    return print_network(text, "network", &net);
}

static const clrs_kernel network = {
    "clsrc/filter/cpu/network.cl", {clrs_base_table, clrs_filter_table, ranked_table}, generate_networks};

/* A plan in the making. */
typedef struct ranked {
    const clrs_filter_task *task;
    const clrs_profile *profile;
    const clrs_kernel *kernel;
    ranked_constants constants;
    clrs_filter_axes axes; /* those that the window spans come first */
    size_t box;            /* pixels in a window's box */
    patch_layout layout;
    size_t scratch_words; /* for each worker */
} ranked;

/* ---- The patch ---- */

/* With `spans_fastest`, the fastest axis comes first even if the window is one key wide there. */
static void arrange_axes(ranked *r, const clrs_filter_axes *given, bool spans_fastest)
{
    clrs_filter_axes batches = clrs_no_axes();
    r->axes = clrs_no_axes();
    for (unsigned i = 0; i < given->count; i++) {
        clrs_filter_axes *const to = given->at[i].window > 1 || (i == 0 && spans_fastest) ? &r->axes : &batches;
        to->at[to->count++] = given->at[i];
    }
    r->constants.window_axes = (uint32_t)clrs_larger(r->axes.count, 1);
    /* The kernels count patches from the last axis, so the fastest batch goes there. A window of one key spans no axis,
     * and slides along that batch. */
    for (unsigned i = 0; i < batches.count; i++)
        r->axes.at[r->axes.count == 0 && i == 0 ? 0 : GRID_AXES - 1 - i + (r->axes.count == 0)] = batches.at[i];
    r->box = 1;
    for (unsigned i = 0; i < r->axes.count; i++)
        r->box *= r->axes.at[i].window;
}

/* The fewest keys enter at each step along the window's longest axis. */
static void slide_along_longest(ranked *r)
{
    clrs_filter_axis *const axes = r->axes.at;
    for (unsigned i = 0; i + 1 < r->constants.window_axes; i++)
        if (axes[i].window > axes[i + 1].window) {
            const clrs_filter_axis longer = axes[i];
            axes[i] = axes[i + 1];
            axes[i + 1] = longer;
        }
}

static size_t product(const unsigned extents[GRID_AXES])
{
    size_t all = 1;
    for (unsigned i = 0; i < GRID_AXES; i++)
        all *= extents[i];
    return all;
}

/* Grows a patch from one window to at most `capacity` pixels. It always grows where it has the fewest outputs for the
 * window's size, which leaves the most outputs for its pixels. The axes' nominal extents limit it if `is_nominal`. */
static void fit_patch(ranked *r, size_t capacity, bool is_nominal)
{
    const clrs_filter_axis *const axes = r->axes.at;
    patch_layout *const layout = &r->layout;
    bool is_done[GRID_AXES];
    for (unsigned i = 0; i < GRID_AXES; i++) {
        layout->pixels[i] = (unsigned)axes[i].window;
        layout->outputs[i] = 1;
        is_done[i] = i >= r->constants.window_axes;
    }
    for (;;) {
        unsigned next = GRID_AXES;
        for (unsigned i = 0; i < GRID_AXES; i++)
            if (!is_done[i] && (next == GRID_AXES || (uint64_t)layout->outputs[i] * axes[next].window <
                                                         (uint64_t)layout->outputs[next] * axes[i].window))
                next = i;
        if (next == GRID_AXES)
            break;
        const size_t fitting = capacity / (product(layout->pixels) / layout->pixels[next]) - (axes[next].window - 1);
        const size_t most = clrs_smaller(fitting, is_nominal ? axes[next].nominal : axes[next].outputs);
        const size_t step = r->constants.window_axes == 1 ? most : layout->outputs[next] / 8 + 1;
        layout->outputs[next] = (unsigned)clrs_smaller(layout->outputs[next] + step, most);
        layout->pixels[next] = layout->outputs[next] + (unsigned)axes[next].window - 1;
        is_done[next] = layout->outputs[next] == most;
    }
    layout->pixel_count = (unsigned)product(layout->pixels);
    layout->lines = (unsigned)(product(layout->outputs) / layout->outputs[r->constants.window_axes - 1]);
    layout->region_words =
        (unsigned)clrs_divide_up((size_t)layout->pixel_count * r->constants.filter.base.key_size, 8) * 2;
}

/* The pixels of a patch in scratch memory. A larger one has more outputs for each pixel that is sorted, but fewer fit
 * the caches and the bound on scratch memory. */
static size_t scratch_capacity(const ranked *r, size_t least)
{
    return clrs_larger(r->box * (r->constants.window_axes > 1 ? 6 : 4), least);
}

/* ---- The kernels ---- */

/* Moves all that a general variant takes as options out of the constants, so that only its types are left. */
static void generalise(ranked *r, unsigned most_axes)
{
    clrs_filter_constants *const c = &r->constants.filter;
    r->layout.options = (window_options){r->constants.window_axes, c->is_median, c->base.median, c->base.skip_nan,
                                         r->constants.summaries};
    c->base.is_general = c->is_median = c->shrinks = true;
    c->base.median = MEDIAN_MEAN;
    c->base.skip_nan = false;
    r->constants.window_axes = most_axes;
    r->constants.summaries = r->kernel == &bitset ? MOST_SUMMARIES : 0;
}

/* Where no graph can be compiled, sorting each window in a lane beats ranking the patch while the windows are small. */
static bool choose_network(ranked *r, const clrs_filter_axes *given)
{
    enum { MOST_LANES = 16, MOST_AXES = 3, MOST_BOX = 512, LINE = 2048, ROW = 256, MARGIN_WORDS = 16 };
    clrs_filter_constants *const c = &r->constants.filter;
    const size_t lanes = clrs_smaller(r->profile->vector_bytes / c->base.key_size, MOST_LANES);
    const bool is_usual_result = !c->base.converted_size || (c->base.converted_size == 8 && !c->base.fraction_bits);
    if (!r->profile->has_catalog || !is_usual_result || (c->shrinks && !c->base.skip_nan) ||
        r->task->keys > clrs_smaller(8 * lanes, MOST_NETWORK_KEYS))
        return false;
    arrange_axes(r, given, given->at[0].nominal >= lanes);
    if (r->constants.window_axes > MOST_AXES || r->box > MOST_BOX)
        return false;

    r->kernel = &network;
    c->base.code_size = c->base.key_size;
    c->base.lanes = (uint32_t)lanes;
    for (unsigned i = 0; i < GRID_AXES; i++) {
        const clrs_filter_axis *const axis = &r->axes.at[i];
        const size_t along_rows = r->constants.window_axes == 1 ? LINE : ROW;
        const size_t wanted = i >= r->constants.window_axes ? 1 : i == 0 ? along_rows : (i == 1 ? 6 : 2) * axis->window;
        r->layout.outputs[i] = (unsigned)clrs_smaller(wanted, axis->outputs);
        r->layout.pixels[i] = r->layout.outputs[i] + (unsigned)axis->window - 1;
    }
    r->layout.pixel_count = (unsigned)product(r->layout.pixels);
    /* The last vector of a row reads on past the last pixel. */
    r->scratch_words = clrs_divide_up((size_t)r->layout.pixel_count * c->base.key_size, 4) + MARGIN_WORDS;
    return true;
}

static bool choose_histogram(ranked *r)
{
    enum { BINS = 256, LEAST_WIDTH = 256, LEAST_EDGE = 8 };
    const clrs_filter_axis *const axes = r->axes.at;
    if (r->constants.filter.base.key_size != 1 || r->constants.window_axes != 2 || r->task->job.footprint ||
        axes[1].window > UINT8_MAX || r->box >= UINT16_MAX || clrs_smaller(axes[0].window, axes[1].window) < LEAST_EDGE)
        return false;
    r->kernel = &histogram;
    for (unsigned i = 0; i < GRID_AXES; i++) {
        const size_t wanted = i > 1 ? 1 : clrs_larger(LEAST_WIDTH, 8 * axes[i].window);
        r->layout.outputs[i] = (unsigned)clrs_smaller(wanted, axes[i].outputs);
        r->layout.pixels[i] = r->layout.outputs[i] + (unsigned)axes[i].window - 1;
    }
    r->layout.pixel_count = (unsigned)product(r->layout.pixels);
    r->scratch_words = (size_t)(r->layout.pixels[0] + 1) * BINS / 4;
    return true;
}

static void choose_bitset(ranked *r)
{
    enum { LEAST_PIXELS = 8192, MAX_PASSES = (64 + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS };
    const size_t capacity = scratch_capacity(r, LEAST_PIXELS);
    r->kernel = &bitset;
    fit_patch(r, capacity, false);

    /* Summaries are added until the longest search is about as long as an edge. */
    const size_t edge = r->box / r->axes.at[r->constants.window_axes - 1].window;
    for (size_t words = capacity / 32; words > 8 * edge + 256 && r->constants.summaries < MOST_SUMMARIES; words /= 32)
        r->constants.summaries++;
    const size_t pixels = r->layout.pixel_count;
    r->scratch_words = 2 * (r->layout.region_words + pixels) + clrs_larger(MAX_PASSES << MAX_DIGIT_BITS, pixels / 16);
}

static size_t wavelet_words(size_t pixels)
{
    size_t planes = 2;
    while ((pixels - 1) >> (planes - 1 + LEAF_BITS))
        planes++;
    return planes * 2 * (pixels / 32 + 1);
}

/* Gives the patch as many pixels as local memory holds. False if that leaves it too few outputs for its pixels. */
static bool fit_local_memory(ranked *r)
{
    enum {
        MAX_ITEM_PIXELS = 15,
        LEAST_ITEM_PIXELS = 3,
        RESERVED_BYTES = 256,
        MOST_PIXELS_AN_OUTPUT = 8,
        LEAST_BUCKETS = 16
    };
    ranked_constants *const c = &r->constants;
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
        fit_patch(r, pixels, true);
        const bool is_full = 2 * (size_t)r->layout.pixel_count > pixels;
        if (is_full && product(r->layout.outputs) * MOST_PIXELS_AN_OUTPUT < r->layout.pixel_count)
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
static size_t choose_buckets(ranked *r)
{
    enum { MOST_LOCAL_BUCKETS = 64, LONGEST_WALK = 1024 };
    ranked_constants *const c = &r->constants;
    patch_layout *const layout = &r->layout;
    const size_t group = c->filter.base.group, last = layout->pixel_count - 1, each = group * sizeof(uint16_t);
    const size_t apart = clrs_smaller(MOST_LOCAL_BUCKETS, r->profile->local_bytes / each);
    if (!c->local_pixels && scratch_capacity(r, 0) <= apart * LONGEST_WALK)
        c->local_buckets = (uint32_t)apart;

    const size_t most = c->local_pixels ? 4 * (size_t)c->local_region / each : c->local_buckets ? apart : SIZE_MAX;
    while (last >> layout->bucket_shift >= clrs_smaller(most, (size_t)2 << layout->bucket_shift))
        layout->bucket_shift++;
    const size_t runs_a_line = clrs_larger(group / layout->lines, 1);
    layout->run = (unsigned)clrs_divide_up(layout->outputs[c->window_axes - 1], runs_a_line);
    return c->local_buckets ? 0 : group * ((last >> layout->bucket_shift) + 1);
}

static void choose_gpu(ranked *r)
{
    enum { GROUP = 256, SCRATCH_ITEM_PIXELS = 15 };
    ranked_constants *const c = &r->constants;
    patch_layout *const layout = &r->layout;
    const size_t group = c->filter.base.group = (uint32_t)clrs_smaller(GROUP, r->profile->max_group);
    r->kernel = c->window_axes == 1 && !r->task->job.footprint ? &wavelet : &buckets;
    if (!fit_local_memory(r))
        c->item_pixels = SCRATCH_ITEM_PIXELS;
    fit_patch(r, c->local_pixels ? c->local_pixels : scratch_capacity(r, group * c->item_pixels), false);

    const size_t pixels = layout->pixel_count;
    const size_t after_sort = r->kernel == &buckets ? choose_buckets(r) : wavelet_words(pixels);
    layout->region_words = (unsigned)clrs_round_up(clrs_larger(layout->region_words, after_sort), 2);
    r->scratch_words = c->local_pixels ? 0 : layout->region_words + 2 * pixels;
}

/* ---- The table ---- */

/* How far a pixel of the window's box is from its first, in the patch. */
static unsigned distance_of(const ranked *r, size_t pixel)
{
    size_t distance = 0, step = 1;
    for (unsigned i = 0; pixel > 0; step *= r->layout.pixels[i], pixel /= r->axes.at[i++].window)
        distance += pixel % r->axes.at[i].window * step;
    return (unsigned)distance;
}

/* Writes the layout and its lists. The sliding axis is the slowest of the box, so a step along it is a layer of pixels.
 */
static clrs_status add_table(ranked *r, clrs_plan *plan)
{
    patch_layout *const layout = &r->layout;
    const unsigned sliding = (unsigned)clrs_larger(r->axes.count, 1) - 1;
    const size_t box = r->kernel == &histogram || r->kernel == &wavelet ? 0 : r->box;
    const size_t layer = r->box / r->axes.at[sliding].window;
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
static size_t count_workers(const ranked *r, size_t patches)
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
            : clrs_cpu_groups(
                  r->profile,
                  clrs_saturated_product(patches, r->layout.pixel_count * (size_t)(r->kernel == &network ? 1 : 16)), 8);
    const size_t workers = clrs_smaller(bytes / (4 * r->scratch_words), busy);
    return clrs_smaller(patches, clrs_larger(workers, 1));
}

static clrs_status add_passes(ranked *r, unsigned variant, clrs_plan *plan)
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
    const clrs_memory buffers[] = {r->task->operands[CLRS_FILTER_IN].memory, r->task->operands[CLRS_FILTER_OUT].memory,
                                   CLRS_TABLE_MEMORY, clrs_add_scratch(plan, 4 * r->scratch_words * workers, 0)};

    /* A desktop GPU's watchdog ends a launch that takes seconds, so long work is cut into passes. */
    const uint64_t steps =
        r->layout.pixel_count * UINT64_C(16) + (uint64_t)product(r->layout.outputs) * 2 * r->layout.edge_count;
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
    ranked r = {.task = task, .profile = profile, .constants = {.filter = clrs_filter_constants_for(task, profile)}};
    if (!choose_network(&r, axes)) {
        arrange_axes(&r, axes, false);
        if (profile->target == CLRS_GPU || !choose_histogram(&r)) {
            slide_along_longest(&r);
            (profile->target == CLRS_GPU ? choose_gpu : choose_bitset)(&r);
        }
    }
    if (r.kernel == &bitset || r.kernel == &network)
        generalise(&r, GRID_AXES);
    else if (profile->has_catalog && profile->shares_programs)
        generalise(&r, r.constants.window_axes);
    const unsigned variant = clrs_add_variant(plan, r.kernel, &r.constants, sizeof r.constants);
    if (plan->is_ahead)
        return CLRS_OK;
    const clrs_status status = add_table(&r, plan);
    return status == CLRS_OK ? add_passes(&r, variant, plan) : status;
}
