/* Lays out the work of clsrc/filter/cpu/ranked.cl. */
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/plan/filter/cpu/choose.h"

/* The square of a pixel's distance from the center of the window's box. */
static size_t squared_distance(const clrs_ranked *r, size_t pixel)
{
    size_t sum = 0;
    for (unsigned i = 0; i < r->layout.window_axes; pixel /= r->axes.at[i++].window) {
        const size_t window = r->axes.at[i].window,
                     from_center = clrs_stride_size((ptrdiff_t)(pixel % window - window / 2));
        sum += from_center * from_center;
    }
    return sum;
}

/* The squared radius of the ball that leaves just the footprint's keys of the box, or 0 if there is none. */
static unsigned find_ball(const clrs_ranked *r)
{
    size_t furthest_key = 0, nearest_other = SIZE_MAX;
    for (size_t pixel = 0; pixel < r->box && furthest_key < nearest_other; pixel++) {
        if (clrs_is_key(r->task, &r->axes, pixel))
            furthest_key = clrs_larger(furthest_key, squared_distance(r, pixel));
        else
            nearest_other = clrs_smaller(nearest_other, squared_distance(r, pixel));
    }
    return furthest_key < nearest_other && squared_distance(r, 0) <= UINT16_MAX ? (unsigned)furthest_key : 0;
}

/* Whether a key of the window was not in the one before it, or will not be in the next. The sliding axis is the slowest
 * of the box, so a step along it is a `layer` of pixels. */
static bool enters(const clrs_ranked *r, size_t pixel, size_t layer)
{
    return pixel + layer >= r->box || !clrs_is_key(r->task, &r->axes, pixel + layer);
}

static bool leaves(const clrs_ranked *r, size_t pixel, size_t layer)
{
    return pixel < layer || !clrs_is_key(r->task, &r->axes, pixel - layer);
}

/* A larger patch has more outputs for each pixel that is sorted, but longer searches, and fewer fit the caches. */
static bool fit_pivots(clrs_ranked *r)
{
    enum { LEAST_PIXELS = 3072 };
    const size_t capacity = clrs_larger(r->box * (r->layout.window_axes == 2 ? 6 : 16), LEAST_PIXELS);
    clrs_fit_cpu_patch(r, clrs_smaller(capacity, MOST_PIVOT_PIXELS));
    for (unsigned i = 0; i < PIVOT_AXES; i++)
        if (r->layout.pixels[i] > MOST_PIVOT_SIDE)
            return false;
    return true;
}

clrs_status clrs_lay_out_ranked(clrs_ranked *r, clrs_plan *plan)
{
    enum { LEAST_PIXELS = 2048, LEAST_PIVOT_EDGE = 6 };
    patch_layout *const layout = &r->layout;
    const size_t layer = r->box / r->axes.at[layout->window_axes - 1].window;
    for (size_t pixel = 0; pixel < (r->task->job.footprint ? r->box : layer); pixel++)
        layout->edge_count += clrs_is_key(r->task, &r->axes, pixel) && leaves(r, pixel, layer);

    r->pixel_cost = 16;
    const bool may_use_pivots =
        layout->window_axes > 1 && layout->window_axes <= PIVOT_AXES && layout->edge_count >= LEAST_PIVOT_EDGE;
    const unsigned squared_radius = may_use_pivots && r->task->job.footprint ? find_ball(r) : 0;
    const bool uses_pivots = may_use_pivots && (squared_radius || !r->task->job.footprint) && fit_pivots(r);
    if (!uses_pivots)
        clrs_fit_cpu_patch(r, clrs_larger(r->box * (layout->window_axes > 1 ? 6 : 4), LEAST_PIXELS));

    /* Summaries are added until the longest search of a bitset is about as long as an edge. */
    const size_t pixels = layout->pixel_count;
    for (size_t words = pixels / 32; words > 8 * layer + 256 && layout->summaries < CLRS_MOST_SUMMARIES; words /= 32)
        layout->summaries++;
    r->scratch_words = (WITH_OVERRUN(pixels * r->constants.filter.base.key_size) + WITH_OVERRUN(pixels) +
                        2 * WITH_OVERRUN(SORTED_BYTES(pixels))) /
                           4 +
                       clrs_larger(DIGIT_COUNTS, pixels / 16);

    cpu_layout *const table = clrs_add_cpu_table(r, r->task->keys + 2 * (size_t)layout->edge_count, plan);
    if (!table)
        return clrs_out_of_memory();
    table->uses_pivots = uses_pivots;
    table->squared_radius = squared_radius;
    unsigned *keys = (unsigned *)(table + 1), *leaving = keys + r->task->keys, *entering = leaving + layout->edge_count;
    for (size_t pixel = 0; pixel < r->box; pixel++) {
        if (!clrs_is_key(r->task, &r->axes, pixel))
            continue;
        const unsigned distance = *keys++ = clrs_distance_of(r, pixel);
        if (leaves(r, pixel, layer))
            *leaving++ = distance;
        if (enters(r, pixel, layer))
            *entering++ = distance + layout->step;
    }
    return CLRS_OK;
}
