#include "lib/plan/filter/ranked_patch.h"

#include "lib/base/arithmetic.h"

const clrs_constant clrs_ranked_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/filter/ranked/constants.inc"
    {NULL, NULL},
};

void clrs_arrange_axes(clrs_ranked *r, const clrs_filter_axes *given, bool spans_fastest)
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

void clrs_slide_along_longest(clrs_ranked *r)
{
    clrs_filter_axis *const axes = r->axes.at;
    const size_t margin = r->profile->target == CLRS_GPU ? 2 : 1; /* a GPU gains by keeping the fastest axis first */
    for (unsigned i = 0; i + 1 < r->constants.window_axes; i++)
        if (axes[i].window > margin * axes[i + 1].window) {
            const clrs_filter_axis longer = axes[i];
            axes[i] = axes[i + 1];
            axes[i + 1] = longer;
        }
}

size_t clrs_volume(const unsigned extents[GRID_AXES])
{
    size_t all = 1;
    for (unsigned i = 0; i < GRID_AXES; i++)
        all *= extents[i];
    return all;
}

void clrs_fit_patch(clrs_ranked *r, size_t capacity)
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
        const size_t fitting =
            capacity / (clrs_volume(layout->pixels) / layout->pixels[next]) - (axes[next].window - 1);
        const size_t most = clrs_smaller(fitting, axes[next].outputs);
        const size_t step = r->constants.window_axes == 1 ? most : layout->outputs[next] / 8 + 1;
        layout->outputs[next] = (unsigned)clrs_smaller(layout->outputs[next] + step, most);
        layout->pixels[next] = layout->outputs[next] + (unsigned)axes[next].window - 1;
        is_done[next] = layout->outputs[next] == most;
    }
    layout->pixel_count = (unsigned)clrs_volume(layout->pixels);
    layout->lines = (unsigned)(clrs_volume(layout->outputs) / layout->outputs[r->constants.window_axes - 1]);
}
