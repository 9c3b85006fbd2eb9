/* One graph for a tile of neighbouring windows.
 *
 * The keys that all of a tile's windows hold, its core, are sorted once. Each half of the tile has a larger core, so
 * the keys that it gains are sorted and merged in, and so on down to single windows. After each merge, the keys that
 * can no longer end at a wanted rank are dropped. This is the sharing of Chakrabarti's rank filters (1993), arranged as
 * in Sugy's hierarchical tiling (2025). */
#pragma once

#include "gen/common/text.h"
#include "gen/graph/graph.h"

enum { CLRS_TILE_AXES = 3, CLRS_TILE_MAX_WINDOWS = 64, CLRS_TILE_MAX_RANKS = 8 };

/* Axes are x, y and z, and whatever is numbered over them has x fastest. The tile's cells are those of all its windows'
 * boxes: window + windows - 1 along each axis, and at most CLRS_GRAPH_MAX_INPUTS in all. */
typedef struct clrs_tile_shape {
    unsigned window[CLRS_TILE_AXES];  /* the box of one window */
    unsigned windows[CLRS_TILE_AXES]; /* how many windows the tile has along each axis */
    const uint32_t *footprint;        /* a bit for each cell of the box, set where it holds a key; NULL for all */
    unsigned rank, ranks;             /* each window gives `ranks` keys, from `rank` on */
} clrs_tile_shape;

/* The graph's inputs are the tile's cells. */
typedef struct clrs_tile {
    clrs_tile_shape shape;
    clrs_graph graph;
    clrs_graph_value outputs[CLRS_TILE_MAX_WINDOWS * CLRS_TILE_MAX_RANKS]; /* `ranks` for each window in turn */
} clrs_tile;

/* Returns false if memory ran out. Either way the caller frees `tile->graph`. */
bool clrs_tile_build(clrs_tile *tile, const clrs_tile_shape *shape);

/* Prints the graph as statements, for a function's body. The caller defines these macros:
 *     INPUT(v, x, y, z)            declares v as the key in that cell
 *     BOTH(low, high, a, b)        declares the minimum and the maximum of a and b
 *     LESSER(v, a, b), GREATER(v, a, b)
 *     RANK(i, v)                   takes a wanted rank between the first and the last, just before the window's OUTPUT
 *     OUTPUT(x, y, z, low, high)   takes the first and the last wanted rank of that window
 * Inputs come as late and outputs as early as they can, which keeps few values alive. */
void clrs_tile_print(clrs_text *text, const clrs_tile *tile);
