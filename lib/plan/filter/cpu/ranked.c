#include "clsrc/common/choices.h"
#include "gen/network/print.h"
#include "lib/base/arithmetic.h"
#include "lib/plan/filter/cpu/choose.h"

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

/* Moves all that a general variant takes as options out of the constants, so that only its types are left. */
static void generalise(clrs_ranked *r, unsigned most_axes)
{
    clrs_filter_constants *const c = &r->constants.filter;
    r->layout.window_axes = r->constants.window_axes;
    r->layout.summaries = r->constants.summaries;
    c->base.is_general = c->is_median = c->is_quantile = c->shrinks = true;
    c->has_mask = c->has_nodata = c->has_mask_out = true;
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
    if (c->is_quantile || c->has_mask || c->has_nodata || c->has_mask_out || !r->profile->has_catalog ||
        !is_usual_result || (c->shrinks && !c->base.skip_nan) ||
        r->task->keys > clrs_smaller(8 * lanes, MOST_NETWORK_KEYS))
        return false;
    clrs_arrange_axes(r, given, given->at[0].nominal >= lanes);
    if (r->constants.window_axes > MOST_AXES || r->box > MOST_BOX)
        return false;

    r->kernel = &network;
    r->pixel_cost = 1;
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
        r->constants.filter.is_quantile || r->constants.filter.has_mask || r->constants.filter.has_nodata ||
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

void clrs_choose_cpu_ranked(clrs_ranked *r, const clrs_filter_axes *axes)
{
    r->pixel_cost = 16;
    if (!choose_network(r, axes)) {
        clrs_arrange_axes(r, axes, false);
        if (!choose_histogram(r)) {
            clrs_slide_along_longest(r);
            choose_bitset(r);
        }
    }
    if (r->kernel != &histogram)
        generalise(r, GRID_AXES);
    else if (r->profile->has_catalog && r->profile->shares_programs)
        generalise(r, r->constants.window_axes);
}
