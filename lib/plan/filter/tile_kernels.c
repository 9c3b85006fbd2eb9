#include "lib/plan/filter/tile_kernels.h"

#include <math.h>
#include <string.h>

#include "gen/graph/tile.h"
#include "lib/base/arithmetic.h"

/* ---- The constants ---- */

void clrs_set_tile(clrs_tile_constants *c, unsigned x, unsigned y, unsigned z)
{
    c->tile_x = c->window_x > 1 ? x : 1;
    c->tile_y = c->window_y > 1 ? y : 1;
    c->tile_z = c->window_z > 1 ? z : 1;
}

unsigned clrs_pixels_of_tile(const clrs_tile_constants *c)
{
    return (c->window_x + c->tile_x - 1) * (c->window_y + c->tile_y - 1) * (c->window_z + c->tile_z - 1);
}

bool clrs_is_box(const clrs_tile_constants *c)
{
    return c->window_keys == c->window_x * c->window_y * c->window_z;
}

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
    const bool has_flags = clrs_tiles_have_absent_keys(c) && !base->skip_nan;
    return words * (base->code_size + has_flags) +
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

bool clrs_choose_patch(clrs_tile_constants *c, const clrs_filter_axes *axes, unsigned result_size, unsigned tiles,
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

/* ---- The sources ---- */

static const clrs_constant tile_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/filter/tile/constants.inc"
    {NULL, NULL},
};

static void print_window_keys(clrs_text *text, const clrs_tile_constants *c)
{
    for (unsigned pixel = 0; pixel < c->window_x * c->window_y * c->window_z; pixel++) {
        if (c->footprint[pixel / 32] >> pixel % 32 & 1)
            clrs_text_add(text, "    WINDOW_KEY(%u, %u, %u);\n", pixel % c->window_x, pixel / c->window_x % c->window_y,
                          pixel / c->window_x / c->window_y);
    }
}

/* Returns the comparators for each window. */
static unsigned print_graph(clrs_text *text, const clrs_tile_shape *shape)
{
    clrs_tile tile;
    if (clrs_tile_build(&tile, shape))
        clrs_tile_print(text, &tile);
    else
        text->failed = true;
    const size_t comparators = tile.graph.size / shape->windows[0] / shape->windows[1] / shape->windows[2];
    clrs_graph_free(&tile.graph);
    return (unsigned)comparators;
}

static unsigned generate(clrs_text *text, const char *name, const void *constants)
{
    const clrs_tile_constants *const c = constants;
    const bool rank_moves = clrs_has_window_graph(c);
    const clrs_tile_shape tile = {{c->window_x, c->window_y, c->window_z},
                                  {c->tile_x, c->tile_y, c->tile_z},
                                  c->footprint,
                                  c->rank,
                                  c->wanted_ranks};
    clrs_tile_shape spare = tile, window = tile;
    spare.rank -= c->spare_ranks;
    spare.ranks += c->spare_ranks;
    window.windows[X] = window.windows[Y] = window.windows[Z] = 1;
    window.ranks = c->window_keys > 1 ? 2 : 1;
    window.rank = c->filter.base.target == CLRS_CPU ? (c->window_keys - 1) / 2
                                                    : (unsigned)clrs_smaller(c->rank, c->window_keys - window.ranks);
    if (strcmp(name, "tile_graph.inc") == 0)
        return print_graph(text, &tile);
    if (strcmp(name, "window_graph.inc") == 0 && rank_moves)
        print_graph(text, &window);
    if (strcmp(name, "spare_graph.inc") == 0 && c->spare_ranks)
        print_graph(text, &spare);
    if (strcmp(name, "window_keys.inc") == 0 && (rank_moves || (c->filter.is_median && c->filter.base.fraction_bits)))
        print_window_keys(text, c);
    return 0;
}

const clrs_kernel clrs_tile_kernels[] = {
    [CLRS_GPU] = {"clsrc/filter/gpu/tile.cl", {clrs_base_table, clrs_filter_table, tile_table}, generate},
    [CLRS_CPU] = {"clsrc/filter/cpu/tile.cl", {clrs_base_table, clrs_filter_table, tile_table}, generate},
};
