#include "lib/plan/filter/cpu/choose.h"

#include <stdio.h>

#include "gen/network/print.h"
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"

static const clrs_kernel extreme = CLRS_RANKED_KERNEL("cpu/extreme.cl"),
                         histogram = CLRS_RANKED_KERNEL("cpu/histogram.cl"),
                         ranked = CLRS_RANKED_KERNEL("cpu/ranked.cl");

static unsigned generate_networks(clrs_text *text, const char *name, const void *constants)
{
    (void)name;
    (void)constants;
    clrs_net net;
    clrs_net_bitonic(&net, NETWORK_WIRES);
    clrs_print_network_function(text, "bitonic_network", "word", "", &net);
    for (unsigned wires = 2; wires <= NETWORK_WIRES / 2; wires++) {
        char function[sizeof "network_of_8"];
        snprintf(function, sizeof function, "network_of_%u", wires);
        clrs_net_sort(&net, CLRS_NET_BEST, wires);
        clrs_print_network_function(text, function, "word", "", &net);
    }
    clrs_net_sort(&net, CLRS_NET_BEST, NETWORK_WIRES);
    return clrs_print_network_function(text, "network", "word", "", &net);
}

static const clrs_kernel network = {
    "clsrc/filter/cpu/network.cl", {clrs_base_table, clrs_filter_table, clrs_ranked_table}, generate_networks};

/* ---- The kernel ---- */

enum { NETWORK_AXES = 3 };

/* Where no graph can be compiled, sorting each window in a lane beats ranking the patch while the windows are small. */
static bool suits_network(const clrs_ranked *r, size_t lanes)
{
    enum { MOST_BOX = 512, LOCAL_BYTES = 16 << 10 };
    const size_t keys_a_lane =
        r->box == r->axes.at[r->constants.window_axes - 1].window ? 5 : 8; /* a line slides cheaply */
    /* A small job on a driver takes the kernel that serves the most others too. */
    return (r->profile->has_catalog || !r->profile->shares_programs) && r->profile->local_bytes >= LOCAL_BYTES &&
           r->task->keys <= clrs_smaller(keys_a_lane * lanes, MOST_NETWORK_KEYS) &&
           r->constants.window_axes <= NETWORK_AXES && r->box <= MOST_BOX;
}

/* A column counts its keys in 16 bits. */
static bool suits_histogram(const clrs_ranked *r)
{
    enum { MOST_WIDTH = 4096 };
    return r->constants.filter.base.key_size == 1 && r->constants.window_axes == 2 && !r->task->job.footprint &&
           r->axes.at[0].window <= MOST_WIDTH && r->axes.at[1].window <= INT16_MAX;
}

/* Rows run along the fastest axis, unless that is so short that a much longer one makes up for its strides. */
static void arrange_rows(clrs_ranked *r, const clrs_filter_axes *given)
{
    enum { SHORT_ROW = 24, LONGER = 4 };
    clrs_arrange_axes(r, given, true);
    if (clrs_has_channels(r) && r->axes.count <= NETWORK_AXES)
        return;
    unsigned longest = 0;
    for (unsigned i = 1; i < given->count && given->at[0].nominal < SHORT_ROW; i++)
        if (given->at[i].nominal / LONGER >= given->at[longest].nominal &&
            given->at[longest].nominal < (size_t)LONGER * SHORT_ROW)
            longest = i;
    clrs_filter_axes turned = *given;
    for (unsigned i = 0; i <= longest; i++)
        turned.at[i] = given->at[i == 0 ? longest : i - 1];
    clrs_arrange_axes(r, &turned, true);
}

/* Arranges the axes too. The kernels that fill lanes with windows are there only for the usual types of result. */
static const clrs_kernel *choose_kernel(clrs_ranked *r, const clrs_filter_axes *given)
{
    enum { MOST_LANES = 16 };
    clrs_base_constants *const base = &r->constants.filter.base;
    const size_t lanes = clrs_smaller(r->profile->vector_bytes / base->key_size, MOST_LANES);
    const bool is_usual_result = !base->converted_size || (base->converted_size == 8 && !base->fraction_bits);
    base->code_size = base->key_size;
    base->lanes = (uint32_t)lanes;
    arrange_rows(r, given);
    if (is_usual_result && clrs_wants_cpu_extreme(r))
        return &extreme;
    if (is_usual_result && suits_network(r, lanes))
        return &network;
    clrs_arrange_axes(r, given, false);
    if (suits_histogram(r))
        return &histogram;
    clrs_slide_along_longest(r);
    return suits_histogram(r) ? &histogram : &ranked;
}

/* Moves all that a general variant reads from its table out of the constants, so that only its types are left. */
static void generalise(clrs_ranked *r)
{
    clrs_filter_constants *const c = &r->constants.filter;
    c->base.is_general = c->is_median = c->is_quantile = c->shrinks = true;
    c->has_mask = c->has_nodata = c->has_mask_out = true;
    c->base.median = MEDIAN_MEAN;
    c->base.skip_nan = false;
    r->constants.window_axes = r->kernel == &histogram ? 2 : r->kernel == &network ? NETWORK_AXES : GRID_AXES;
    r->constants.summaries = r->kernel == &ranked ? CLRS_MOST_SUMMARIES : 0;
}

/* ---- Its patch, table and scratch memory ---- */

static clrs_status lay_out_network(clrs_ranked *r, clrs_plan *plan)
{
    /* A patch's outputs, by the window's axes: along axis 0, where long rows stream best, and then in windows. */
    static const size_t patches[NETWORK_AXES][NETWORK_AXES] = {{1024}, {1024, 4}, {256, 6, 2}};
    const unsigned first = clrs_has_channels(r);
    const size_t *const sides = patches[r->layout.window_axes - 1 - first];
    size_t wanted[GRID_AXES] = {r->axes.at[0].outputs};
    wanted[first] = sides[0] / (first ? wanted[0] : 1);
    for (unsigned i = first + 1; i < r->layout.window_axes; i++)
        wanted[i] = sides[i - first] * r->axes.at[i].window;
    r->pixel_cost = 1;
    clrs_set_cpu_patch(r, wanted);
    const size_t size = r->constants.filter.base.key_size, pixels = r->layout.pixel_count;
    r->scratch_words = (WITH_OVERRUN(pixels * size) + WITH_OVERRUN(pixels)) / 4;

    cpu_layout *const table = clrs_add_cpu_table(r, r->task->keys, plan);
    if (!table)
        return clrs_out_of_memory();
    unsigned *keys = (unsigned *)(table + 1);
    for (size_t pixel = 0; pixel < r->box; pixel++)
        if (clrs_is_key(r->task, &r->axes, pixel))
            *keys++ = clrs_distance_of(r, pixel);
    return CLRS_OK;
}

/* The columns' histograms take the same memory for any height, and stay in the second-level cache. */
static clrs_status lay_out_histogram(clrs_ranked *r, clrs_plan *plan)
{
    enum { LEAST_SIDE = 512 };
    const clrs_filter_axis *const axes = r->axes.at;
    const size_t wanted[GRID_AXES] = {clrs_larger(LEAST_SIDE, 3 * axes[0].window),
                                      clrs_larger(LEAST_SIDE, 8 * axes[1].window)};
    r->pixel_cost = 2;
    clrs_set_cpu_patch(r, wanted);
    const size_t pitch = (r->layout.pixels[0] + 1) | 1;
    r->scratch_words = (WITH_OVERRUN(pitch * COLUMN_BYTES) + 2 * WITH_OVERRUN(pitch)) / 4;
    return clrs_add_cpu_table(r, 0, plan) ? CLRS_OK : clrs_out_of_memory();
}

clrs_status clrs_add_cpu_filter(clrs_ranked *r, const clrs_filter_axes *axes, clrs_plan *plan, unsigned *variant)
{
    const clrs_kernel *const kernel = r->kernel = choose_kernel(r, axes);
    r->layout.details = clrs_filter_details(r->task, &r->axes, &r->constants.filter);
    r->layout.window_axes = r->constants.window_axes;
    r->layout.key_count = (unsigned)r->task->keys;
    const clrs_status status = plan->is_ahead         ? CLRS_OK
                               : kernel == &extreme   ? clrs_lay_out_extreme(r, plan)
                               : kernel == &network   ? lay_out_network(r, plan)
                               : kernel == &histogram ? lay_out_histogram(r, plan)
                                                      : clrs_lay_out_ranked(r, plan);
    if (kernel != &histogram || (r->profile->has_catalog && r->profile->shares_programs))
        generalise(r);
    *variant = clrs_add_variant(plan, kernel, &r->constants, sizeof r->constants);
    return status;
}
