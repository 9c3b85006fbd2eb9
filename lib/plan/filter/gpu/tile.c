#include "lib/base/arithmetic.h"
#include "lib/plan/filter/gpu/choose.h"

static unsigned spanned_axes(const clrs_tile_constants *c)
{
    return (unsigned)((c->window_x > 1) + (c->window_y > 1) + (c->window_z > 1));
}

/* About the most values that the tile's graph has alive at once, as counted in graphs of each kind. */
static unsigned live_values(const clrs_tile_constants *c)
{
    const unsigned windows = c->tile_x * c->tile_y * c->tile_z;
    if (!clrs_is_box(c))
        return (unsigned)clrs_smaller(windows, 2) * c->window_keys;
    if (spanned_axes(c) == 1)
        return (unsigned)clrs_larger(c->window_keys, 7 * windows / 2);
    return clrs_pixels_of_tile(c) * (windows >= 16 || spanned_axes(c) == 3 ? 115 : 75) / 100;
}

/* A GPU takes the largest tile that its registers hold. Tiles along x alone have odd widths, so that neighbouring
 * work-items read different banks. */
static bool choose_gpu_tile(clrs_tile_constants *c, const clrs_profile *profile)
{
    static const unsigned char lines[][3] = {{31, 32, 32}, {15, 16, 16}, {9, 8, 8}, {5, 4, 4}, {3, 2, 2}, {0}};
    static const unsigned char planes[][3] = {{4, 4, 4}, {2, 4, 2}, {2, 2, 2}, {0}};
    static const unsigned char volumes[][3] = {{4, 2, 1}, {2, 2, 1}, {0}};
    static const unsigned char footprints[][3] = {{2, 2, 1}, {1, 1, 1}, {0}};
    const unsigned char(*tiles)[3] = !clrs_is_box(c)        ? footprints
                                     : spanned_axes(c) == 3 ? volumes
                                     : spanned_axes(c) == 2 ? planes
                                                            : lines;
    while (spanned_axes(c) == 1 && tiles[0][X] > 9 && 2U * tiles[0][X] > c->window_keys)
        tiles++;

    /* A graph needs few registers besides its values, so it may take more of them than a sort does. */
    const unsigned most_values = profile->register_bytes * 7 / 4 / c->filter.base.code_size + 2;
    for (; tiles[0][X]; tiles++) {
        clrs_set_tile(c, tiles[0][X], tiles[0][Y], tiles[0][Z]);
        if (live_values(c) <= most_values && (!clrs_has_window_graph(c) || c->window_keys <= most_values * 3 / 4))
            return true;
    }
    return false;
}

/* Enough for nearly every window where one key in 20 is missing. A shrinking border alone cuts too few windows to be
 * worth a second graph, and beside absent keys a NaN that is not skipped would need a count of its own. */
static unsigned choose_spare_ranks(const clrs_tile_constants *c)
{
    enum { MOST_KEYS = 81 };
    const clrs_filter_constants *const filter = &c->filter;
    const bool pays = filter->base.fraction_bits ? filter->base.skip_nan : filter->has_mask || filter->has_nodata;
    if (!pays || filter->is_quantile || !clrs_is_box(c) || c->window_keys > MOST_KEYS)
        return 0;
    return (unsigned)clrs_smaller(2 + c->window_keys / 20, c->rank);
}

bool clrs_choose_gpu_tiles(clrs_tile_constants *c, const clrs_filter_axes *axes, unsigned result_size,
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
    c->spare_ranks = choose_spare_ranks(c);
    c->stores_tiles = c->channels == 1 && c->tile_x == 4 && at[X].out_stride == 1 && at[Y].out_stride % 4 == 0 &&
                      at[Z].out_stride % 4 == 0;

    /* A long graph does not fit the instruction cache, so it pays to have more work-items run it in step. A work-item
     * takes several tiles, over which it spreads the cost of finding its patch, unless local memory runs short. */
    const size_t wanted = c->window_keys > LONG_GRAPH_KEYS && spanned_axes(c) > 1 ? 256 : 128;
    const size_t most = clrs_smaller(clrs_larger(wanted, c->channels == 3 ? 192 : 0), profile->max_group);
    unsigned items = clrs_power_of_two_within(most / c->channels);
    /* It has fewer outputs where they take much local memory, or their loads too many registers. */
    const unsigned outputs = (c->stores_tiles || result_size == 1) && profile->register_bytes > 256 ? 32 : 16;
    unsigned repeats =
        clrs_power_of_two_within(clrs_smaller(outputs / (c->tile_x * c->tile_y * c->tile_z), MOST_REPEATS));
    while (items && !clrs_choose_patch(c, axes, result_size, items * repeats, profile->local_bytes)) {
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
