/* Plans clsrc/filter/gpu/extreme.cl. */
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/plan/filter/gpu/choose.h"

typedef struct extreme_constants {
    clrs_ranked_constants ranked;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/filter/gpu/extreme_constants.inc"
} extreme_constants;

static const clrs_constant extreme_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/filter/gpu/extreme_constants.inc"
    {NULL, NULL},
};

static const clrs_kernel kernel = {
    "clsrc/filter/gpu/extreme.cl", {clrs_base_table, clrs_filter_table, clrs_ranked_table, extreme_table}, NULL};

static bool wants_extreme_of_box(const clrs_filter_task *task)
{
    const clrs_filter_job *const job = &task->job;
    return job->has_rank && !job->footprint && (job->rank == 0 || job->rank == task->keys - 1);
}

/* The axes from `window_axes` on are batches, where the window is 1. False if local memory holds too few outputs, or if
 * each would load so many pixels that the kernel for any rank is as fast. */
static bool choose_constants(const clrs_ranked *r, extreme_constants *c)
{
    enum { GROUP = 256, LEAST_GROUP = 32, MOST_BYTES = 128, MOST_ROWS = 16, LEAST_HELD = 8, MOST_LOADS = 400 };
    const clrs_filter_axis *const axes = r->axes.at;
    *c = (extreme_constants){.ranked = r->constants, .is_greatest = r->task->job.rank > 0, .columns = 1};
    clrs_base_constants *const base = &c->ranked.filter.base;
    const size_t halo = axes[0].window - 1, whole_row = clrs_smaller(axes[0].nominal, INT32_MAX) + halo;
    base->group = clrs_power_of_two_within(
        clrs_smaller(clrs_smaller(GROUP, r->profile->max_group), clrs_larger(2 * whole_row - 1, LEAST_GROUP)));
    const size_t room =
        clrs_power_of_two_within(clrs_smaller(MOST_BYTES, r->profile->local_bytes / base->group) / base->code_size);
    const size_t wanted =
        clrs_larger(4 * halo, base->group * (LEAST_HELD / clrs_smaller(r->box / axes[0].window, LEAST_HELD)));
    while (c->columns < room && (size_t)c->columns * base->group < clrs_smaller(wanted, whole_row))
        c->columns *= 2;
    const size_t width = (size_t)c->columns * base->group, held = room / c->columns;
    if (width < clrs_smaller(halo + halo / 4 + 1, whole_row) ||
        room * base->group * base->code_size > r->profile->local_bytes)
        return false;

    c->layers = clrs_power_of_two_within(clrs_smaller(axes[2].window, held / LEAST_HELD));
    c->rows = clrs_power_of_two_within(clrs_smaller(clrs_smaller(axes[1].window, held / c->layers), MOST_ROWS));
    const size_t loads =
        (axes[1].window + c->rows - 1) * (axes[2].window + c->layers - 1) * axes[3].window * axes[4].window;
    return loads <= (size_t)MOST_LOADS * c->rows * c->layers;
}

bool clrs_takes_gpu_extreme(const clrs_ranked *r)
{
    extreme_constants c;
    return wants_extreme_of_box(r->task) && choose_constants(r, &c);
}

clrs_status clrs_add_gpu_extreme(clrs_ranked *r, clrs_plan *plan, unsigned *variant)
{
    extreme_constants c;
    choose_constants(r, &c);
    *variant = clrs_add_variant(plan, &kernel, &c, sizeof c);
    if (plan->is_ahead)
        return CLRS_OK;

    const size_t outputs[GRID_AXES] = {(size_t)c.columns * c.ranked.filter.base.group - (r->axes.at[0].window - 1),
                                       c.rows, c.layers, 1, 1};
    for (unsigned i = 0; i < GRID_AXES; i++) {
        r->layout.outputs[i] = (unsigned)outputs[i];
        r->layout.pixels[i] = (unsigned)(outputs[i] + r->axes.at[i].window - 1);
    }
    r->layout.pixel_count = (unsigned)clrs_volume(r->layout.pixels);
    r->layout.details = clrs_filter_details(r->task, &r->axes, &r->constants.filter);
    patch_layout *const table = clrs_add_table(plan, sizeof *table);
    if (!table)
        return clrs_out_of_memory();
    *table = r->layout;
    return CLRS_OK;
}
