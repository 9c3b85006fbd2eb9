#include "lib/plan/filter/tile.h"

#include <math.h>
#include <string.h>

#include "gen/graph/tile.h"
#include "lib/base/arithmetic.h"
#include "lib/plan/filter/tile_kernels.h"

enum {
    X,
    Y,
    Z,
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

/* ---- The tile ---- */

static void set_tile(clrs_tile_constants *c, unsigned x, unsigned y, unsigned z)
{
    c->tile_x = c->window_x > 1 ? x : 1;
    c->tile_y = c->window_y > 1 ? y : 1;
    c->tile_z = c->window_z > 1 ? z : 1;
}

static unsigned spanned_axes(const clrs_tile_constants *c)
{
    return (unsigned)((c->window_x > 1) + (c->window_y > 1) + (c->window_z > 1));
}

static unsigned pixels_of_tile(const clrs_tile_constants *c)
{
    return (c->window_x + c->tile_x - 1) * (c->window_y + c->tile_y - 1) * (c->window_z + c->tile_z - 1);
}

static bool is_box(const clrs_tile_constants *c)
{
    return c->window_keys == c->window_x * c->window_y * c->window_z;
}

/* About the most values that the tile's graph has alive at once, as counted in graphs of each kind. */
static unsigned live_values(const clrs_tile_constants *c)
{
    const unsigned windows = c->tile_x * c->tile_y * c->tile_z;
    if (!is_box(c))
        return (unsigned)clrs_smaller(windows, 2) * c->window_keys;
    if (spanned_axes(c) == 1)
        return (unsigned)clrs_larger(c->window_keys, 7 * windows / 2);
    return pixels_of_tile(c) * (windows >= 16 || spanned_axes(c) == 3 ? 115 : 75) / 100;
}

/* A GPU takes the largest tile that its registers hold. Tiles along x alone have odd widths, so that neighbouring
 * work-items read different banks. */
static bool choose_gpu_tile(clrs_tile_constants *c, const clrs_profile *profile)
{
    static const unsigned char lines[][3] = {{31, 32, 32}, {15, 16, 16}, {9, 8, 8}, {5, 4, 4}, {3, 2, 2}, {0}};
    static const unsigned char planes[][3] = {{4, 4, 4}, {2, 4, 2}, {2, 2, 2}, {0}};
    static const unsigned char volumes[][3] = {{4, 2, 1}, {2, 2, 1}, {0}};
    static const unsigned char footprints[][3] = {{2, 2, 1}, {1, 1, 1}, {0}};
    const unsigned char(*tiles)[3] = !is_box(c)             ? footprints
                                     : spanned_axes(c) == 3 ? volumes
                                     : spanned_axes(c) == 2 ? planes
                                                            : lines;
    while (spanned_axes(c) == 1 && tiles[0][X] > 9 && 2U * tiles[0][X] > c->window_keys)
        tiles++;

    /* A graph needs few registers besides its values, so it may take more of them than a sort does. */
    const unsigned room = profile->register_bytes * 7 / 4 / c->filter.base.code_size + 2;
    for (; tiles[0][X]; tiles++) {
        set_tile(c, tiles[0][X], tiles[0][Y], tiles[0][Z]);
        if (live_values(c) <= room && (!clrs_has_window_graph(c) || c->window_keys <= room * 3 / 4))
            return true;
    }
    return false;
}

/* A CPU's lanes lie along x, so windows share only along y and z. It spills to its cache, which costs little. The
 * limits are where the kernel for large windows becomes faster, or where a build would take too long. */
static bool choose_cpu_tile(clrs_tile_constants *c)
{
    const unsigned lanes = c->filter.vector_bytes / c->filter.base.key_size;
    const unsigned side = !is_box(c) || (c->window_y > 1 && c->window_z > 1) ? 2
                          : c->window_x > 1 || c->window_keys < 9            ? 4
                                                                             : 8;
    set_tile(c, 1, side, is_box(c) ? side : 1);
    const bool shares_much = is_box(c) && c->window_y * c->window_z >= 7;
    return c->window_keys <= (shares_much ? 64 + 12 * lanes : clrs_smaller(40 + 3 * lanes, 128));
}

/* ---- The patch ---- */

/* Sets the patch to so many tiles along each axis, where a CPU's tiles along x are whole vectors. Returns the local
 * memory that it takes. */
static size_t set_patch(clrs_tile_constants *c, unsigned result_size, unsigned across, unsigned down, unsigned deep)
{
    const clrs_base_constants *const base = &c->filter.base;
    const unsigned lanes = base->target == CLRS_CPU ? c->filter.vector_bytes / base->key_size : 1;
    const unsigned half_x = across * lanes * c->tile_x * c->channels;
    c->patch_x = half_x * c->halves;
    c->patch_y = down * c->tile_y;
    c->patch_z = deep * c->tile_z;
    c->pitch = (uint32_t)clrs_round_up(c->lead + half_x + (c->window_x - 1) * c->channels,
                                       base->target == CLRS_CPU ? lanes : 4);
    const size_t words = (size_t)c->pitch * (c->patch_y + c->window_y - 1) * (c->patch_z + c->window_z - 1);
    enum { ALIGNING = 256 };
    if (base->target == CLRS_CPU)
        return (words + (size_t)c->patch_x * (2 * c->tile_y * c->tile_z + 3)) * base->key_size + ALIGNING;
    return words * base->code_size +
           (c->stores_tiles ? 0 : (size_t)c->patch_x * c->patch_y * c->patch_z * result_size) + ALIGNING;
}

/* The time for each output, in units of loading one pixel. */
static double cost_of_patch(const clrs_tile_constants *c, const clrs_filter_axes *axes)
{
    const unsigned patch[] = {c->patch_x / c->channels, c->patch_y, c->patch_z};
    double outputs = c->channels;
    for (unsigned i = X; i <= Z; i++) {
        /* Extents count as powers of two, so that grids of about one size share a program. */
        unsigned extent = 1;
        while (extent < patch[i] && extent < axes->at[i].nominal)
            extent *= 2;
        outputs *= extent < patch[i] ? extent : patch[i];
    }
    /* Short rows cost extra trips to memory, which count for little beside a large graph. */
    const double row_start_bytes = c->filter.base.target == CLRS_CPU ? 512 : c->window_keys <= 9 ? 64 : 16;
    const double row_start = row_start_bytes / c->filter.base.key_size;
    const double rows = (double)(c->patch_y + c->window_y - 1) * (c->patch_z + c->window_z - 1);
    const double graphs = (double)c->patch_x * c->patch_y * c->patch_z * c->window_keys / 4;
    return (rows * (c->pitch * c->halves + row_start) + graphs) / outputs;
}

/* Chooses the cheapest patch of `tiles` tiles for each channel, a power of two. False if none fits local memory. */
static bool choose_patch(clrs_tile_constants *c, const clrs_filter_axes *axes, unsigned result_size, unsigned tiles,
                         size_t local_bytes)
{
    unsigned best_across = 0, best_down = 0;
    double best_cost = INFINITY;
    for (unsigned across = 1; across <= tiles; across *= 2)
        for (unsigned down = 1; across * down <= tiles; down *= 2) {
            if (set_patch(c, result_size, across, down, tiles / across / down) > local_bytes)
                continue;
            const double cost = cost_of_patch(c, axes);
            if (cost < best_cost) {
                best_cost = cost;
                best_across = across;
                best_down = down;
            }
        }
    if (best_across)
        set_patch(c, result_size, best_across, best_down, tiles / best_across / best_down);
    return best_across != 0;
}

static unsigned power_of_two_within(size_t limit)
{
    unsigned power = 1;
    while (2 * (size_t)power <= limit)
        power *= 2;
    return power;
}

static bool choose_gpu(clrs_tile_constants *c, const clrs_filter_axes *axes, unsigned result_size,
                       const clrs_profile *profile)
{
    enum { MOST_REPEATS = 4, LONG_GRAPH_KEYS = 100, WARP = 32 };
    const clrs_filter_axis *const at = axes->at;
    /* AMD's compiler spills a long graph of pairs. */
    const bool takes_pairs = profile->compares_pairs && (profile->ptx_capability || c->window_keys <= LONG_GRAPH_KEYS);
    c->halves = c->filter.base.key_size <= 2 && takes_pairs ? 2 : 1;
    c->lead = (uint32_t)((size_t)at[X].first * c->channels % 4);
    if (c->channels > profile->max_group || !choose_gpu_tile(c, profile))
        return false;
    c->stores_tiles = c->channels == 1 && c->tile_x == 4 && at[X].out_stride == 1 && at[Y].out_stride % 4 == 0 &&
                      at[Z].out_stride % 4 == 0;

    /* A long graph does not fit the instruction cache, so it pays to have more work-items run it in step. A work-item
     * takes several tiles, over which it spreads the cost of finding its patch, unless local memory runs short. */
    const size_t wanted = c->window_keys > LONG_GRAPH_KEYS && spanned_axes(c) > 1 ? 256 : 128;
    const size_t most = clrs_smaller(clrs_larger(wanted, c->channels == 3 ? 192 : 0), profile->max_group);
    unsigned items = power_of_two_within(most / c->channels);
    /* It has fewer outputs where they take much local memory, or their loads too many registers. */
    const unsigned outputs = (c->stores_tiles || result_size == 1) && profile->register_bytes > 256 ? 32 : 16;
    unsigned repeats = power_of_two_within(clrs_smaller(outputs / (c->tile_x * c->tile_y * c->tile_z), MOST_REPEATS));
    while (items && !choose_patch(c, axes, result_size, items * repeats, profile->local_bytes)) {
        if (repeats > 1)
            repeats /= 2;
        else
            items /= 2;
    }
    const unsigned group = c->filter.base.group = items * c->channels;

    const bool has_rows_for_all = c->patch_y * c->patch_z * WARP >= group;
    c->row_items = has_rows_for_all && group > WARP ? WARP : group;
    while (items && (group % c->row_items || c->patch_x % c->row_items))
        c->row_items--;
    return items != 0;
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
    unsigned tiles = power_of_two_within(PATCH_BYTES / (c->filter.vector_bytes * c->channels * c->tile_y * c->tile_z));
    while (tiles && !choose_patch(c, axes, result_size, tiles, profile->local_bytes))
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
    c->wanted_ranks = c->filter.base.median == CLRS_MEDIAN_MEAN && task->keys % 2 == 0 ? 2 : 1;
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
    c.channels = arrange_axes(given, profile, &axes);
    /* A graph takes it for granted that a window with all its keys has a result. */
    if (!c.channels || task->job.min_count > task->keys || !describe_window(&c, task, &axes))
        return false;
    const unsigned result_size = (unsigned)task->operands[CLRS_FILTER_OUT].item_size;
    if (profile->has_catalog)
        forget_details(&c, &axes);
    if (!(profile->target == CLRS_CPU ? choose_cpu : choose_gpu)(&c, &axes, result_size, profile) ||
        pixels_of_tile(&c) > CLRS_GRAPH_MAX_INPUTS)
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
    const clrs_memory buffers[] = {task->operands[CLRS_FILTER_IN].memory, task->operands[CLRS_FILTER_OUT].memory};
    const size_t pixels = clrs_saturated_product(patches, (size_t)c.patch_x * c.patch_y * c.patch_z);
    CLRS_ADD_PASS(plan, variant, clrs_filter_groups(profile, patches, pixels / 4), buffers, numbers);
    return true;
}
