#include "gen/graph/tile.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { AXES = CLRS_TILE_AXES, SET_WORDS = CLRS_GRAPH_MAX_INPUTS / 64 };

/* Some of the tile's cells, a bit for each. */
typedef struct cell_set {
    uint64_t words[SET_WORDS];
} cell_set;

/* Some of the tile's windows: [from, to) along each axis. */
typedef struct window_range {
    unsigned from[AXES], to[AXES];
} window_range;

/* How a set of two or more cells is sorted: by merging `part` with the rest. */
typedef struct recipe {
    cell_set cells, part;
} recipe;

typedef struct builder {
    clrs_tile *tile;
    unsigned extent[AXES]; /* of the tile's cells */
    unsigned keys;         /* in a window */
    recipe *recipes;
    size_t recipe_count, recipe_capacity;
} builder;

/* What is left of a core's sorted keys. */
typedef struct candidates {
    clrs_graph_value values[CLRS_GRAPH_MAX_INPUTS];
    unsigned first; /* the rank of values[0] in the core */
    unsigned count;
} candidates;

/* ---- Sets of cells ---- */

static bool holds(const cell_set *set, unsigned cell)
{
    return set->words[cell / 64] >> cell % 64 & 1;
}

static void add_cell(cell_set *set, unsigned cell)
{
    set->words[cell / 64] |= UINT64_C(1) << cell % 64;
}

static unsigned size_of(const cell_set *set)
{
    unsigned size = 0;
    for (unsigned i = 0; i < SET_WORDS; i++)
        size += (unsigned)__builtin_popcountll(set->words[i]);
    return size;
}

static cell_set without(cell_set set, const cell_set *removed)
{
    for (unsigned i = 0; i < SET_WORDS; i++)
        set.words[i] &= ~removed->words[i];
    return set;
}

/* Lists the cells in order, and returns how many there are. A cell's number is also its input's. */
static unsigned list_cells(const cell_set *set, clrs_graph_value *cells)
{
    unsigned count = 0;
    for (unsigned i = 0; i < SET_WORDS; i++)
        for (uint64_t rest = set->words[i]; rest; rest &= rest - 1)
            cells[count++] = 64 * i + (unsigned)__builtin_ctzll(rest);
    return count;
}

static unsigned coordinate(const unsigned extent[AXES], unsigned number, unsigned axis)
{
    assert(extent[0] > 0 && extent[1] > 0 && extent[2] > 0);
    for (unsigned i = 0; i < axis; i++)
        number /= extent[i];
    return number % extent[axis];
}

/* The cells of `set` whose coordinate along `axis` is in [from, to). */
static cell_set slice(const builder *b, const cell_set *set, unsigned axis, unsigned from, unsigned to)
{
    clrs_graph_value cells[CLRS_GRAPH_MAX_INPUTS];
    cell_set part = {{0}};
    for (unsigned i = list_cells(set, cells); i-- > 0;)
        if (coordinate(b->extent, cells[i], axis) - from < to - from)
            add_cell(&part, cells[i]);
    return part;
}

static cell_set cells_of_window(const builder *b, unsigned x, unsigned y, unsigned z)
{
    const clrs_tile_shape *const shape = &b->tile->shape;
    const unsigned *const box = shape->window;
    cell_set set = {{0}};
    for (unsigned i = 0; i < box[0] * box[1] * box[2]; i++)
        if (!shape->footprint || shape->footprint[i / 32] >> i % 32 & 1)
            add_cell(&set, x + coordinate(box, i, 0) +
                               b->extent[0] * (y + coordinate(box, i, 1) + b->extent[1] * (z + coordinate(box, i, 2))));
    return set;
}

/* The cells that every window of the range holds. */
static cell_set core_of(const builder *b, window_range range)
{
    cell_set core;
    memset(&core, 0xFF, sizeof core);
    for (unsigned z = range.from[2]; z < range.to[2]; z++)
        for (unsigned y = range.from[1]; y < range.to[1]; y++)
            for (unsigned x = range.from[0]; x < range.to[0]; x++) {
                const cell_set window = cells_of_window(b, x, y, z);
                for (unsigned i = 0; i < SET_WORDS; i++)
                    core.words[i] &= window.words[i];
            }
    return core;
}

/* ---- Sorting a set, so that sets share their parts ---- */

static const recipe *find_recipe(const builder *b, const cell_set *cells)
{
    for (size_t i = 0; i < b->recipe_count; i++)
        if (memcmp(&b->recipes[i].cells, cells, sizeof *cells) == 0)
            return &b->recipes[i];
    return NULL;
}

/* Of all the cuts across an axis, the best leaves the most cells in parts that are sorted anyway. Next it crosses the
 * axis along which the set is thinnest, which keeps long lines whole, and then it is the most even. */
static cell_set choose_part(const builder *b, const cell_set *cells)
{
    const unsigned size = size_of(cells);
    cell_set best = {{0}};
    uint64_t best_score = 0;
    for (unsigned axis = 0; axis < AXES; axis++) {
        unsigned thickness = 0;
        for (unsigned at = 0; at < b->extent[axis]; at++) {
            const cell_set layer = slice(b, cells, axis, at, at + 1);
            thickness += size_of(&layer) > 0;
        }
        for (unsigned at = 1; at < b->extent[axis]; at++) {
            const cell_set part = slice(b, cells, axis, 0, at), rest = without(*cells, &part);
            const unsigned low = size_of(&part), high = size - low;
            if (low == 0 || high == 0)
                continue;
            const uint64_t shared = (find_recipe(b, &part) ? low : 0) + (find_recipe(b, &rest) ? high : 0);
            const uint64_t score = shared << 32 | (CLRS_GRAPH_MAX_INPUTS - thickness) << 16 | (low < high ? low : high);
            if (score > best_score) {
                best = part;
                best_score = score;
            }
        }
    }
    return best;
}

/* Decides how a set is to be sorted, without making any node. Later sets prefer it as one of their parts.
 * NOLINTNEXTLINE(misc-no-recursion): each level takes a smaller set. */
static void plan_sort(builder *b, const cell_set *cells)
{
    if (size_of(cells) < 2 || find_recipe(b, cells))
        return;
    const cell_set part = choose_part(b, cells), rest = without(*cells, &part);
    plan_sort(b, &part);
    plan_sort(b, &rest);
    if (b->recipe_count == b->recipe_capacity) {
        const size_t capacity = 2 * b->recipe_capacity + 64;
        recipe *const recipes = realloc(b->recipes, capacity * sizeof *recipes);
        if (!recipes) {
            b->tile->graph.failed = true;
            return;
        }
        b->recipes = recipes;
        b->recipe_capacity = capacity;
    }
    b->recipes[b->recipe_count++] = (recipe){*cells, part};
}

/* Sorting a set again makes no new node, since the graph finds equal ones.
 * NOLINTNEXTLINE(misc-no-recursion): each level takes a smaller set. */
static clrs_graph_run sort(builder *b, const cell_set *cells, clrs_graph_value *sorted)
{
    plan_sort(b, cells);
    const recipe *const found = find_recipe(b, cells);
    if (!found)
        return (clrs_graph_run){sorted, list_cells(cells, sorted)};
    const cell_set part = found->part, rest = without(*cells, &part);
    const clrs_graph_run low = sort(b, &part, sorted), high = sort(b, &rest, sorted + low.count);
    clrs_graph_merge(&b->tile->graph, low, high, 0, low.count + high.count, sorted);
    return (clrs_graph_run){sorted, low.count + high.count};
}

/* ---- From the tile down to its windows ---- */

/* Sets which ranks of a core of `size` keys may still end at a wanted rank, wherever the window's other keys fall. */
static void bound_candidates(const builder *b, unsigned size, candidates *kept)
{
    const unsigned rank = b->tile->shape.rank, end = rank + b->tile->shape.ranks, unseen = b->keys - size;
    kept->first = rank > unseen ? rank - unseen : 0;
    kept->count = (end < size ? end : size) - kept->first;
}

/* The layers of cells that border on a range's core are parts of what several of its windows gain later. */
static void plan_layers(builder *b, window_range range, const cell_set *core)
{
    for (unsigned axis = 0; axis < AXES; axis++)
        for (unsigned side = 0; side < 2; side++) {
            window_range face = range;
            face.from[axis] = side ? range.to[axis] - 1 : range.from[axis];
            face.to[axis] = face.from[axis] + 1;
            const cell_set gained = without(core_of(b, face), core);
            for (unsigned at = 0; at < b->extent[axis]; at++) {
                const cell_set layer = slice(b, &gained, axis, at, at + 1);
                plan_sort(b, &layer);
            }
        }
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the range. */
static void descend(builder *b, window_range range, const cell_set *core, const candidates *kept)
{
    const clrs_tile_shape *const shape = &b->tile->shape;
    unsigned longest = 0;
    for (unsigned axis = 1; axis < AXES; axis++)
        if (range.to[axis] - range.from[axis] > range.to[longest] - range.from[longest])
            longest = axis;
    if (range.to[longest] - range.from[longest] == 1) {
        const size_t window = range.from[0] + shape->windows[0] * (range.from[1] + shape->windows[1] * range.from[2]);
        memcpy(&b->tile->outputs[window * shape->ranks], kept->values, shape->ranks * sizeof *kept->values);
        return;
    }

    plan_layers(b, range, core);
    for (unsigned side = 0; side < 2; side++) {
        window_range half = range;
        (side ? half.from : half.to)[longest] = (range.from[longest] + range.to[longest]) / 2;
        const cell_set larger_core = core_of(b, half), gained = without(larger_core, core);
        candidates next;
        bound_candidates(b, size_of(&larger_core), &next);
        clrs_graph_merge(&b->tile->graph, (clrs_graph_run){kept->values, kept->count}, sort(b, &gained, next.values),
                         next.first - kept->first, next.count, next.values);
        descend(b, half, &larger_core, &next);
    }
}

/* No other set holds cells of the whole tile's core, so the best network serves, where there is one. */
static void select_from_core(builder *b, const cell_set *core, candidates *kept)
{
    clrs_graph_value wires[CLRS_GRAPH_MAX_INPUTS];
    const unsigned size = list_cells(core, wires);
    bound_candidates(b, size, kept);
    if (size > 1 && size <= CLRS_NET_MAX_WIRES) {
        clrs_net net;
        clrs_net_select(&net, CLRS_NET_BEST, size, clrs_net_ranks(kept->first, kept->count));
        clrs_graph_apply(&b->tile->graph, &net, wires);
    } else {
        sort(b, core, wires);
    }
    memcpy(kept->values, wires + kept->first, kept->count * sizeof *wires);
}

bool clrs_tile_build(clrs_tile *tile, const clrs_tile_shape *shape)
{
    *tile = (clrs_tile){.shape = *shape, .graph = {.inputs = 1}};
    builder b = {.tile = tile};
    window_range all = {{0}, {0}};
    size_t outputs = shape->ranks;
    for (unsigned axis = 0; axis < AXES; axis++) {
        b.extent[axis] = shape->window[axis] + shape->windows[axis] - 1;
        all.to[axis] = shape->windows[axis];
        tile->graph.inputs *= b.extent[axis];
        outputs *= shape->windows[axis];
    }
    const cell_set window = cells_of_window(&b, 0, 0, 0), core = core_of(&b, all);
    b.keys = size_of(&window);

    candidates kept;
    select_from_core(&b, &core, &kept);
    descend(&b, all, &core, &kept);
    free(b.recipes);
    clrs_graph_prune(&tile->graph, tile->outputs, outputs);
    return !tile->graph.failed;
}

/* ---- Printing ---- */

typedef struct printer {
    clrs_text *text;
    const clrs_tile *tile;
    cell_set declared;
    unsigned on_line; /* statements on the line so far */
} printer;

static const char *separator(printer *p)
{
    return p->on_line++ % 4 ? " " : "\n    ";
}

static void declare_if_input(printer *p, clrs_graph_value value)
{
    if (value >= p->tile->graph.inputs || holds(&p->declared, value))
        return;
    add_cell(&p->declared, value);
    unsigned extent[AXES];
    for (unsigned axis = 0; axis < AXES; axis++)
        extent[axis] = p->tile->shape.window[axis] + p->tile->shape.windows[axis] - 1;
    clrs_text_add(p->text, "%sINPUT(v%u, %u, %u, %u);", separator(p), value, coordinate(extent, value, 0),
                  coordinate(extent, value, 1), coordinate(extent, value, 2));
}

/* Prints the outputs whose latest value is in [from, to). */
static void print_outputs(printer *p, clrs_graph_value from, clrs_graph_value to)
{
    const unsigned *const windows = p->tile->shape.windows;
    const size_t ranks = p->tile->shape.ranks;
    for (unsigned i = 0; i < windows[0] * windows[1] * windows[2]; i++) {
        const clrs_graph_value *const values = &p->tile->outputs[i * ranks], low = values[0], high = values[ranks - 1];
        clrs_graph_value latest = 0;
        for (size_t rank = 0; rank < ranks; rank++)
            latest = values[rank] > latest ? values[rank] : latest;
        if (latest - from >= to - from)
            continue;
        for (size_t rank = 0; rank < ranks; rank++)
            declare_if_input(p, values[rank]);
        for (size_t rank = 1; rank + 1 < ranks; rank++)
            clrs_text_add(p->text, "%sRANK(%zu, v%u);", separator(p), rank, values[rank]);
        clrs_text_add(p->text, "%sOUTPUT(%u, %u, %u, v%u, v%u);", separator(p), coordinate(windows, i, 0),
                      coordinate(windows, i, 1), coordinate(windows, i, 2), low, high);
        p->on_line = 0;
    }
}

void clrs_tile_print(clrs_text *text, const clrs_tile *tile)
{
    const clrs_graph *const graph = &tile->graph;
    const unsigned *const windows = tile->shape.windows;
    printer p = {.text = text, .tile = tile};
    clrs_text_add(text, "    /* %zu minima and maxima, for %u x %u x %u windows */", clrs_graph_operations(graph),
                  windows[0], windows[1], windows[2]);
    print_outputs(&p, 0, graph->inputs);
    for (size_t i = 0; i < graph->size; i++) {
        const clrs_graph_node node = graph->nodes[i];
        const clrs_graph_value low = clrs_graph_minimum(graph, i);
        declare_if_input(&p, node.a);
        declare_if_input(&p, node.b);
        if (node.keep == CLRS_KEEP_BOTH)
            clrs_text_add(text, "%sBOTH(v%u, v%u, v%u, v%u);", separator(&p), low, low + 1, node.a, node.b);
        else if (node.keep == CLRS_KEEP_MIN)
            clrs_text_add(text, "%sLESSER(v%u, v%u, v%u);", separator(&p), low, node.a, node.b);
        else
            clrs_text_add(text, "%sGREATER(v%u, v%u, v%u);", separator(&p), low + 1, node.a, node.b);
        print_outputs(&p, low, low + 2);
    }
    clrs_text_add(text, "\n");
}
