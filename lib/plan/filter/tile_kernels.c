#include "lib/plan/filter/tile_kernels.h"

#include <string.h>

#include "gen/graph/tile.h"

static const clrs_constant tile_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/filter/tile/constants.inc"
#undef CONSTANT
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
    const clrs_tile_shape middle_of_window = {{c->window_x, c->window_y, c->window_z},
                                              {1, 1, 1},
                                              c->footprint,
                                              (c->window_keys - 1) / 2,
                                              c->window_keys > 1 ? 2 : 1};
    if (strcmp(name, "tile_graph.inc") == 0)
        return print_graph(text, &tile);
    if (strcmp(name, "window_graph.inc") == 0 && rank_moves)
        print_graph(text, &middle_of_window);
    if (strcmp(name, "window_keys.inc") == 0 && (rank_moves || (c->filter.is_median && c->filter.base.fraction_bits)))
        print_window_keys(text, c);
    return 0;
}

const clrs_kernel clrs_tile_kernels[] = {
    [CLRS_GPU] = {"clsrc/filter/gpu/tile.cl", {clrs_base_table, clrs_filter_table, tile_table}, generate},
    [CLRS_CPU] = {"clsrc/filter/cpu/tile.cl", {clrs_base_table, clrs_filter_table, tile_table}, generate},
};
