#include "lib/base/arithmetic.h"
#include "lib/plan/filter/cpu/choose.h"

bool clrs_has_channels(const clrs_ranked *r)
{
    enum { MOST_CHANNELS = 32, MOST_BOX = 1 << 17 };
    const clrs_filter_axis *const axes = r->axes.at;
    return r->axes.count > 1 && axes[0].window == 1 &&
           axes[0].nominal <= clrs_smaller(MOST_CHANNELS, MOST_BOX / r->box) && clrs_continues(&axes[0], &axes[1]);
}

/* The axis along which one more patch adds the fewest pixels, or GRID_AXES if none has the outputs for it. */
static unsigned best_cut(const clrs_ranked *r, const size_t patches[GRID_AXES])
{
    const clrs_filter_axis *const axes = r->axes.at;
    unsigned best = GRID_AXES;
    double most = 0;
    for (unsigned i = clrs_has_channels(r); i < r->layout.window_axes; i++) {
        const double windows = (double)axes[i].outputs / (double)((patches[i] + 1) * axes[i].window);
        if (windows >= most && windows > 0.25 && axes[i].outputs > patches[i]) {
            best = i;
            most = windows;
        }
    }
    return best;
}

void clrs_set_cpu_patch(clrs_ranked *r, const size_t wanted[GRID_AXES])
{
    enum { ENOUGH_FOR_A_CORE = 8 };
    const clrs_filter_axis *const axes = r->axes.at;
    patch_layout *const layout = &r->layout;
    size_t patches[GRID_AXES], all = 1, work = r->pixel_cost;
    for (unsigned i = 0; i < GRID_AXES; i++) {
        patches[i] = i < layout->window_axes ? clrs_divide_up(axes[i].outputs, wanted[i]) : axes[i].outputs;
        all = clrs_saturated_product(all, patches[i]);
        work = clrs_saturated_product(work, axes[i].outputs);
    }
    const size_t cores = clrs_cpu_groups(r->profile, work, 1);
    for (unsigned i; all < ENOUGH_FOR_A_CORE * cores && all % cores && (i = best_cut(r, patches)) < GRID_AXES;
         patches[i]++)
        all = all / patches[i] * (patches[i] + 1);

    for (unsigned i = 0; i < GRID_AXES; i++) {
        layout->outputs[i] = (unsigned)clrs_divide_up(axes[i].outputs, patches[i]);
        layout->pixels[i] = layout->outputs[i] + (unsigned)axes[i].window - 1;
    }
    const unsigned sliding = layout->window_axes - 1;
    layout->pixel_count = (unsigned)clrs_volume(layout->pixels);
    layout->lines = (unsigned)(clrs_volume(layout->outputs) / layout->outputs[sliding]);
    layout->step = layout->pixel_count / layout->pixels[sliding];
}

void clrs_fit_cpu_patch(clrs_ranked *r, size_t capacity)
{
    clrs_fit_patch(r, capacity);
    size_t wanted[GRID_AXES];
    for (unsigned i = 0; i < GRID_AXES; i++)
        wanted[i] = r->layout.outputs[i];
    clrs_set_cpu_patch(r, wanted);
}

unsigned clrs_distance_of(const clrs_ranked *r, size_t pixel)
{
    size_t distance = 0, step = 1;
    unsigned axis = 0;
    for (; pixel >= r->axes.at[axis].window; step *= r->layout.pixels[axis], pixel /= r->axes.at[axis++].window)
        distance += pixel % r->axes.at[axis].window * step;
    return (unsigned)(distance + pixel * step);
}

cpu_layout *clrs_add_cpu_table(const clrs_ranked *r, size_t listed, clrs_plan *plan)
{
    cpu_layout *const table = clrs_add_table(plan, sizeof *table + listed * sizeof(unsigned));
    if (table)
        *table = (cpu_layout){.patch = r->layout, .has_channels = clrs_has_channels(r)};
    return table;
}
