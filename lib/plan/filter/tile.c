#include "lib/plan/filter/tile.h"

#include <string.h>

#include "gen/graph/tile.h"
#include "lib/base/arithmetic.h"
#include "lib/plan/filter/gpu/choose.h"

enum {
    MAX_KEYS = 255,              /* in a window, which a CPU counts in lanes as narrow as the keys */
    MAX_KEYS_WITH_MISSING = 128, /* beyond which two graphs take too long to build */
};

/* ---- Axes ---- */

/* Orders the axes as x, y, z and two more. Returns the channels along x, or 0 if the window spans too many axes. */
static unsigned arrange_axes(const clrs_filter_axes *given, const clrs_profile *profile, clrs_filter_axes *axes)
{
    clrs_filter_axes rest = *given, spanned = clrs_no_axes();
    clrs_append_axes(&spanned, given, true);
    *axes = clrs_no_axes();
    if (spanned.count > CLRS_TILE_AXES)
        return 0;

    /* A fastest axis that the window does not span is either a few channels, or long enough to be x itself. */
    const clrs_filter_axis *const fastest = &given->at[0], *const next = &given->at[1];
    const size_t few = profile->target == CLRS_CPU ? 63 : 7;
    unsigned channels = 1, taken = 0;
    if (fastest->window == 1 && fastest->nominal <= few && next->window > 1 && clrs_continues(fastest, next)) {
        channels = (unsigned)fastest->outputs;
        axes->at[axes->count++] = *next;
        axes->at[X].in_stride = fastest->in_stride;
        axes->at[X].out_stride = fastest->out_stride;
        axes->at[X].mask_stride = fastest->mask_stride;
        axes->at[X].mask_out_stride = fastest->mask_out_stride;
        taken = 2;
    } else if (given->count && fastest->window == 1 && fastest->nominal >= 8 && spanned.count < CLRS_TILE_AXES) {
        axes->at[axes->count++] = *fastest;
        taken = 1;
    }
    rest.count -= taken;
    memmove(rest.at, rest.at + taken, rest.count * sizeof *rest.at);
    clrs_append_axes(axes, &rest, true);
    clrs_append_axes(axes, &rest, false);
    return channels;
}

/* ---- A CPU's tiles ---- */

/* A CPU's lanes lie along x, so windows share only along y and z. It spills to its cache, which costs little. The
 * limits are where the kernel for large windows becomes faster, or where a build would take too long. */
static bool choose_cpu_tile(clrs_tile_constants *c)
{
    const unsigned lanes = c->filter.vector_bytes / c->filter.base.key_size;
    const unsigned side = !clrs_is_box(c) || (c->window_y > 1 && c->window_z > 1) ? 2
                          : c->window_x > 1 || c->window_keys < 9                 ? 4
                                                                                  : 8;
    clrs_set_tile(c, 1, side, clrs_is_box(c) ? side : 1);
    const bool shares_much = clrs_is_box(c) && c->window_y * c->window_z >= 7;
    return c->window_keys <= (shares_much ? 64 + 12 * lanes : clrs_smaller(40 + 3 * lanes, 128));
}

static bool choose_cpu(clrs_tile_constants *c, const clrs_filter_axes *axes, unsigned result_size,
                       const clrs_profile *profile)
{
    enum { PATCH_BYTES = 16 << 10 }; /* of outputs; with their halo they stay in the first-level cache */
    clrs_base_constants *const base = &c->filter.base;
    base->code_size = base->key_size;
    base->lanes = (uint32_t)clrs_smaller(c->filter.vector_bytes / base->key_size, 16);
    c->halves = 1;
    if (!choose_cpu_tile(c))
        return false;
    unsigned tiles =
        clrs_power_of_two_within(PATCH_BYTES / (c->filter.vector_bytes * c->channels * c->tile_y * c->tile_z));
    while (tiles && !clrs_choose_patch(c, axes, result_size, tiles, profile->local_bytes))
        tiles /= 2;
    return tiles != 0;
}

/* ---- The plan ---- */

/* False if the window is too large for any graph. */
static bool describe_window(clrs_tile_constants *c, const clrs_filter_task *task, const clrs_filter_axes *axes)
{
    c->window_x = (uint32_t)axes->at[X].window;
    c->window_y = (uint32_t)axes->at[Y].window;
    c->window_z = (uint32_t)axes->at[Z].window;
    c->window_keys = (uint32_t)task->keys;
    c->rank = (uint32_t)clrs_wanted_rank(task);
    const quantile_point whole = clrs_filter_details(task, axes, &c->filter).whole;
    const bool is_mean = c->filter.base.median == CLRS_MEDIAN_MEAN && task->keys % 2 == 0;
    c->wanted_ranks = is_mean || whole.upper > whole.lower ? 2 : 1;
    const unsigned box = c->window_x * c->window_y * c->window_z;
    if (box > CLRS_MAX_TILED_BOX || task->keys > (clrs_has_window_graph(c) ? MAX_KEYS_WITH_MISSING : MAX_KEYS) ||
        c->window_x > MAX_KEYS)
        return false;
    for (unsigned pixel = 0; pixel < box; pixel++)
        c->footprint[pixel / 32] |= (uint32_t)clrs_is_key(task, axes, pixel) << pixel % 32;
    return true;
}

/* A catalog has one variant for all sizes of grid, and for a median of integers the one for its rank. */
static void forget_details(clrs_tile_constants *c, clrs_filter_axes *axes)
{
    for (unsigned i = X; i <= Z; i++)
        axes->at[i].nominal = i == X || axes->at[i].window > 1 ? SIZE_MAX : 1;
    if (!c->filter.base.fraction_bits && !c->filter.shrinks && c->wanted_ranks == 1) {
        c->filter.is_median = false;
        c->filter.base.median = CLRS_MEDIAN_LOWER;
    }
}

bool clrs_plan_tiles(const clrs_filter_task *task, const clrs_filter_axes *given, const clrs_profile *profile,
                     clrs_plan *plan)
{
    clrs_filter_axes axes;
    clrs_tile_constants c = {.filter = clrs_filter_constants_for(task, profile)};
    const bool has_details = c.filter.is_quantile || c.filter.has_mask || c.filter.has_nodata || c.filter.has_mask_out;
    if (profile->target == CLRS_CPU && has_details)
        return false;
    c.channels = arrange_axes(given, profile, &axes);
    /* A graph takes it for granted that a window with all its keys has a result. */
    if (!c.channels || task->job.min_count > task->keys || !describe_window(&c, task, &axes))
        return false;
    const unsigned result_size = (unsigned)task->operands[CLRS_FILTER_OUT].item_size;
    if (profile->has_catalog)
        forget_details(&c, &axes);
    if (!(profile->target == CLRS_CPU ? choose_cpu : clrs_choose_gpu_tiles)(&c, &axes, result_size, profile) ||
        clrs_pixels_of_tile(&c) > CLRS_GRAPH_MAX_INPUTS)
        return false;

    size_t patches = 0;
    const unsigned patch[GRID_AXES] = {c.patch_x / c.channels, c.patch_y, c.patch_z, 1, 1};
    tile_numbers numbers = {.grid = clrs_grid_numbers(task, &axes, patch, &patches)};
    if (!plan->is_ahead && (patches > INT32_MAX || patches > SIZE_MAX / c.filter.base.group))
        return false;
    const unsigned variant = clrs_add_variant(plan, &clrs_tile_kernels[profile->target], &c, sizeof c);
    if (plan->is_ahead)
        return true;

    numbers.patches = patches;
    for (unsigned i = 0; i < GRID_AXES - 1; i++)
        numbers.reciprocals[i] = UINT32_MAX / numbers.grid.axes[i].patches;
    filter_details *const details = has_details ? clrs_add_table(plan, sizeof *details) : NULL;
    if (details)
        *details = clrs_filter_details(task, &axes, &c.filter);
    else if (has_details)
        return false;
    /* A CPU's kernel takes only the keys and the results. */
    clrs_memory buffers[] = {CLRS_FILTER_BUFFERS(task)};
    const size_t buffers_size = profile->target == CLRS_CPU ? 2 * sizeof *buffers : sizeof buffers;
    if (!details)
        buffers[sizeof buffers / sizeof *buffers - 1] = (clrs_memory){0};
    const size_t pixels = clrs_saturated_product(patches, (size_t)c.patch_x * c.patch_y * c.patch_z);
    clrs_add_pass(plan, variant, clrs_filter_groups(profile, patches, pixels / 4), buffers, buffers_size, &numbers,
                  sizeof numbers);
    return true;
}
