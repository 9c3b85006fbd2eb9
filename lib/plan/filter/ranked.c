#include "lib/plan/filter/ranked.h"

#include "clsrc/common/choices.h"
#include "gen/network/print.h"
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/plan/filter/gpu/choose.h"

enum { MOST_SUMMARIES = 2 }; /* which are enough for the largest window */

static const clrs_kernel bitset = CLRS_RANKED_KERNEL("cpu/bitset.cl"),
                         histogram = CLRS_RANKED_KERNEL("cpu/histogram.cl");

static unsigned generate_networks(clrs_text *text, const char *name, const void *constants)
{
    (void)name;
    (void)constants;
    clrs_net net;
    clrs_net_bitonic(&net, NETWORK_WIRES);
    clrs_print_network_function(text, "bitonic_network", "word", "", &net);
    clrs_net_sort(&net, CLRS_NET_BEST, NETWORK_WIRES / 2);
    clrs_print_network_function(text, "half_network", "word", "", &net);
    clrs_net_sort(&net, CLRS_NET_BEST, NETWORK_WIRES);
    return clrs_print_network_function(text, "network", "word", "", &net);
}

static const clrs_kernel network = {
    "clsrc/filter/cpu/network.cl", {clrs_base_table, clrs_filter_table, clrs_ranked_table}, generate_networks};

/* ---- The axes ---- */

/* With `spans_fastest`, the fastest axis comes first even if the window is one key wide there. */
static void arrange_axes(clrs_ranked *r, const clrs_filter_axes *given, bool spans_fastest)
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
static void slide_along_longest(clrs_ranked *r)
{
    clrs_filter_axis *const axes = r->axes.at;
    for (unsigned i = 0; i + 1 < r->constants.window_axes; i++)
        if (axes[i].window > axes[i + 1].window) {
            const clrs_filter_axis longer = axes[i];
            axes[i] = axes[i + 1];
            axes[i + 1] = longer;
        }
}

/* ---- A CPU's kernels ---- */

/* Moves all that a general variant takes as options out of the constants, so that only its types are left. */
static void generalise(clrs_ranked *r, unsigned most_axes)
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
static bool choose_network(clrs_ranked *r, const clrs_filter_axes *given)
{
    enum { MOST_LANES = 16, MOST_AXES = 3, MOST_BOX = 512, MARGIN_WORDS = 16 };
    /* A patch's outputs, by the window's axes: along axis 0, where long rows stream best, and then in windows. */
    static const size_t patches[MOST_AXES][MOST_AXES] = {{2048}, {1024, 3}, {256, 6, 2}};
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
        const unsigned axes = r->constants.window_axes;
        const size_t wanted = i >= axes ? 1 : patches[axes - 1][i] * (i == 0 ? 1 : axis->window);
        r->layout.outputs[i] = (unsigned)clrs_smaller(wanted, axis->outputs);
        r->layout.pixels[i] = r->layout.outputs[i] + (unsigned)axis->window - 1;
    }
    r->layout.pixel_count = (unsigned)clrs_volume(r->layout.pixels);
    /* The last vector of a row reads on past the last pixel. */
    r->scratch_words = clrs_divide_up((size_t)r->layout.pixel_count * c->base.key_size, 4) + MARGIN_WORDS;
    return true;
}

static bool choose_histogram(clrs_ranked *r)
{
    enum { BINS = 256, LEAST_WIDTH = 256, LEAST_EDGE = 8 };
    const clrs_filter_axis *const axes = r->axes.at;
    if (r->constants.filter.base.key_size != 1 || r->constants.window_axes != 2 || r->task->job.footprint ||
        axes[1].window > UINT8_MAX || r->box >= UINT16_MAX || clrs_smaller(axes[0].window, axes[1].window) < LEAST_EDGE)
        return false;
    r->kernel = &histogram;
    r->needs_no_lists = true;
    for (unsigned i = 0; i < GRID_AXES; i++) {
        const size_t wanted = i > 1 ? 1 : clrs_larger(LEAST_WIDTH, 8 * axes[i].window);
        r->layout.outputs[i] = (unsigned)clrs_smaller(wanted, axes[i].outputs);
        r->layout.pixels[i] = r->layout.outputs[i] + (unsigned)axes[i].window - 1;
    }
    r->layout.pixel_count = (unsigned)clrs_volume(r->layout.pixels);
    r->scratch_words = (size_t)(r->layout.pixels[0] + 1) * BINS / 4;
    return true;
}

static void choose_bitset(clrs_ranked *r)
{
    enum { LEAST_PIXELS = 8192, MAX_PASSES = (64 + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS };
    const size_t capacity = clrs_scratch_capacity(r, LEAST_PIXELS);
    r->kernel = &bitset;
    clrs_fit_patch(r, capacity, false);

    /* Summaries are added until the longest search is about as long as an edge. */
    const size_t edge = r->box / r->axes.at[r->constants.window_axes - 1].window;
    for (size_t words = capacity / 32; words > 8 * edge + 256 && r->constants.summaries < MOST_SUMMARIES; words /= 32)
        r->constants.summaries++;
    const size_t pixels = r->layout.pixel_count;
    r->scratch_words = 2 * (r->layout.region_words + pixels) + clrs_larger(MAX_PASSES << MAX_DIGIT_BITS, pixels / 16);
}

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
            : clrs_cpu_groups(
                  r->profile,
                  clrs_saturated_product(patches, r->layout.pixel_count * (size_t)(r->kernel == &network ? 1 : 16)), 8);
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
    const clrs_memory buffers[] = {r->task->operands[CLRS_FILTER_IN].memory, r->task->operands[CLRS_FILTER_OUT].memory,
                                   CLRS_TABLE_MEMORY, clrs_add_scratch(plan, 4 * r->scratch_words * workers, 0)};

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
    if (!choose_network(&r, axes)) {
        arrange_axes(&r, axes, false);
        if (profile->target == CLRS_GPU || !choose_histogram(&r)) {
            slide_along_longest(&r);
            (profile->target == CLRS_GPU ? clrs_choose_gpu_ranked : choose_bitset)(&r);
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
