/* Min/max graphs are right. By the zero-one principle, a graph that is right for zeros and ones is right for all keys.
 * Small tiles are proved whole that way. Large ones are proved merge by merge, and run on random keys. */
#include "gen/graph/tile.h"
#include "test/support/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MAX_VALUES = 1 << 16, BATCH_WORDS = 16, BATCH_BITS = 10 };

/* One value of a graph, for 2^BATCH_BITS inputs of zeros and ones. */
typedef struct batch {
    uint64_t words[BATCH_WORDS];
} batch;

static batch values[MAX_VALUES];

/* Leaves out the results that `keep` gives up, so that a use of one shows. */
static void run_on_bits(const clrs_graph *graph)
{
    assert_true(clrs_graph_minimum(graph, graph->size) <= MAX_VALUES);
    for (size_t i = 0; i < graph->size; i++) {
        const clrs_graph_node node = graph->nodes[i];
        const batch a = values[node.a], b = values[node.b];
        batch *const results = &values[clrs_graph_minimum(graph, i)];
        for (unsigned w = 0; w < BATCH_WORDS && node.keep & CLRS_KEEP_MIN; w++)
            results[0].words[w] = a.words[w] & b.words[w];
        for (unsigned w = 0; w < BATCH_WORDS && node.keep & CLRS_KEEP_MAX; w++)
            results[1].words[w] = a.words[w] | b.words[w];
    }
}

static void set_bit(batch *of, unsigned input, bool bit)
{
    of->words[input / 64] = (of->words[input / 64] & ~(UINT64_C(1) << input % 64)) | (uint64_t)bit << input % 64;
}

/* ---- Merges ---- */

/* The linker sends the tile builder's merges here, so that each can be proved on its own. */
void __real_clrs_graph_merge(clrs_graph *, clrs_graph_run, clrs_graph_run, unsigned, unsigned, // NOLINT
                             clrs_graph_value *);
void __wrap_clrs_graph_merge(clrs_graph *, clrs_graph_run, clrs_graph_run, unsigned, unsigned, // NOLINT
                             clrs_graph_value *);

/* A sorted run of zeros and ones is told by how many zeros it has, so the inputs are few. */
static void prove_merge(unsigned a, unsigned b, unsigned first, unsigned count)
{
    clrs_graph graph = {.inputs = a + b};
    clrs_graph_value inputs[CLRS_GRAPH_MAX_INPUTS], merged[CLRS_GRAPH_MAX_INPUTS];
    for (unsigned i = 0; i < a + b; i++)
        inputs[i] = i;
    __real_clrs_graph_merge(&graph, (clrs_graph_run){inputs, a}, (clrs_graph_run){inputs + a, b}, first, count, merged);
    clrs_graph_prune(&graph, merged, count);
    assert_false(graph.failed);
    for (unsigned a_zeros = 0; a_zeros <= a; a_zeros++) {
        for (unsigned i = 0; i < a + b; i++)
            for (unsigned b_zeros = 0; b_zeros <= b; b_zeros++)
                set_bit(&values[i], b_zeros, i < a ? i >= a_zeros : i - a >= b_zeros);
        run_on_bits(&graph);
        for (unsigned i = 0; i < count; i++)
            for (unsigned b_zeros = 0; b_zeros <= b; b_zeros++)
                if ((values[merged[i]].words[b_zeros / 64] >> b_zeros % 64 & 1) != (first + i >= a_zeros + b_zeros))
                    fail_msg("the merge of %u and %u keys is wrong at rank %u", a, b, first + i);
    }
    clrs_graph_free(&graph);
}

static unsigned proved[1 << 14][4], proved_count;

void __wrap_clrs_graph_merge(clrs_graph *graph, clrs_graph_run a, clrs_graph_run b, unsigned first, // NOLINT
                             unsigned count, clrs_graph_value *merged)
{
    const unsigned merge[4] = {a.count, b.count, first, count};
    unsigned i = 0;
    while (i < proved_count && memcmp(proved[i], merge, sizeof merge) != 0)
        i++;
    if (i == proved_count) {
        assert_true(proved_count < sizeof proved / sizeof *proved);
        prove_merge(a.count, b.count, first, count);
        memcpy(proved[proved_count++], merge, sizeof merge);
    }
    __real_clrs_graph_merge(graph, a, b, first, count, merged);
}

static void every_short_merge_gives_every_range_of_ranks(void **state)
{
    (void)state;
    for (unsigned a = 0; a <= 9; a++)
        for (unsigned b = 0; b <= 9; b++)
            for (unsigned first = 0; first < a + b; first++)
                for (unsigned count = 1; first + count <= a + b; count++)
                    prove_merge(a, b, first, count);
}

/* ---- Tiles ---- */

static unsigned volume(const unsigned extent[CLRS_TILE_AXES])
{
    return extent[0] * extent[1] * extent[2];
}

/* Lists the inputs that a window holds, and returns how many. */
static unsigned inputs_of(const clrs_tile_shape *shape, unsigned window, unsigned *inputs)
{
    const unsigned *const box = shape->window, *const windows = shape->windows;
    unsigned count = 0;
    for (unsigned i = 0; i < volume(box); i++) {
        const unsigned x = window % windows[0] + i % box[0], y = window / windows[0] % windows[1] + i / box[0] % box[1];
        const unsigned z = window / windows[0] / windows[1] + i / box[0] / box[1];
        if (!shape->footprint || shape->footprint[i / 32] >> i % 32 & 1)
            inputs[count++] = (z * (box[1] + windows[1] - 1) + y) * (box[0] + windows[0] - 1) + x;
    }
    return count;
}

static bool depends_only_on(const clrs_graph *graph, const clrs_graph_value *outputs, unsigned output_count,
                            const unsigned *inputs, unsigned input_count)
{
    bool allowed[CLRS_GRAPH_MAX_INPUTS] = {false}, ok = true;
    for (unsigned i = 0; i < input_count; i++)
        allowed[inputs[i]] = true;
    for (unsigned i = 0; i < output_count; i++)
        ok = ok && (outputs[i] >= graph->inputs || allowed[outputs[i]]);
    for (size_t i = 0; i < 2 * graph->size; i++) {
        const clrs_graph_value used = i % 2 ? graph->nodes[i / 2].a : graph->nodes[i / 2].b;
        ok = ok && (used >= graph->inputs || allowed[used]);
    }
    return ok;
}

/* Runs all inputs of zeros and ones. The first BATCH_BITS keys vary within a batch, and the others between batches. */
static bool ranks_are_right(const clrs_graph *graph, const clrs_graph_value *outputs, const clrs_tile_shape *shape,
                            const unsigned *inputs, unsigned keys)
{
    const unsigned inner = keys < BATCH_BITS ? keys : BATCH_BITS;
    batch at_least[BATCH_BITS + 2] = {{{0}}}; /* where so many of the inner keys are ones */
    for (unsigned input = 0; input < 1U << BATCH_BITS; input++) {
        for (unsigned i = 0; i < inner; i++)
            set_bit(&values[inputs[i]], input, input >> i & 1);
        for (int ones = 0; ones <= __builtin_popcount(input % (1U << inner)); ones++)
            set_bit(&at_least[ones], input, true);
    }
    for (unsigned outer = 0; outer < 1U << (keys - inner); outer++) {
        for (unsigned i = inner; i < keys; i++)
            memset(&values[inputs[i]], outer >> (i - inner) & 1 ? 0xFF : 0, sizeof(batch));
        run_on_bits(graph);
        for (unsigned i = 0; i < shape->ranks; i++) {
            const int needed = (int)(keys - shape->rank - i) - __builtin_popcount(outer);
            const batch *const right = &at_least[needed < 0 ? 0 : needed > BATCH_BITS ? BATCH_BITS + 1 : needed];
            if (memcmp(&values[outputs[i]], right, sizeof(batch)) != 0)
                return false;
        }
    }
    return true;
}

static bool window_is_right(const clrs_tile *tile, unsigned window)
{
    const clrs_tile_shape *const shape = &tile->shape;
    unsigned inputs[CLRS_GRAPH_MAX_INPUTS];
    const unsigned keys = inputs_of(shape, window, inputs);

    /* Pruning a copy leaves what this window depends on. */
    clrs_graph_value outputs[CLRS_TILE_MAX_RANKS];
    memcpy(outputs, &tile->outputs[(size_t)window * shape->ranks], shape->ranks * sizeof *outputs);
    clrs_graph graph = tile->graph;
    graph.nodes = malloc((graph.size + 1) * sizeof *graph.nodes);
    graph.slots = malloc((graph.size + 1) * sizeof *graph.slots);
    assert_true(graph.nodes && graph.slots);
    for (size_t i = 0; i < graph.size; i++)
        graph.nodes[i] = tile->graph.nodes[i];
    clrs_graph_prune(&graph, outputs, shape->ranks);

    const bool right = depends_only_on(&graph, outputs, shape->ranks, inputs, keys) &&
                       ranks_are_right(&graph, outputs, shape, inputs, keys);
    clrs_graph_free(&graph);
    return right;
}

static void prove_tile(clrs_tile_shape shape)
{
    clrs_tile tile;
    assert_true(clrs_tile_build(&tile, &shape));
    for (unsigned window = 0; window < volume(shape.windows); window++)
        if (!window_is_right(&tile, window))
            fail_msg("window %u of %ux%ux%u windows of %ux%ux%u is wrong at rank %u", window, shape.windows[0],
                     shape.windows[1], shape.windows[2], shape.window[0], shape.window[1], shape.window[2], shape.rank);
    clrs_graph_free(&tile.graph);
}

static void the_common_small_medians_are_proved(void **state)
{
    (void)state;
    prove_tile((clrs_tile_shape){{3, 3, 1}, {4, 4, 1}, NULL, 4, 1});
    prove_tile((clrs_tile_shape){{3, 3, 1}, {1, 4, 1}, NULL, 4, 1});
    prove_tile((clrs_tile_shape){{4, 4, 1}, {4, 4, 1}, NULL, 7, 2});
    prove_tile((clrs_tile_shape){{5, 5, 1}, {4, 4, 1}, NULL, 12, 1});
    prove_tile((clrs_tile_shape){{3, 3, 1}, {4, 4, 1}, NULL, 2, 3});
    prove_tile((clrs_tile_shape){{5, 5, 1}, {1, 4, 1}, NULL, 12, 1});
    prove_tile((clrs_tile_shape){{3, 3, 3}, {2, 2, 2}, NULL, 13, 1});
    prove_tile((clrs_tile_shape){{15, 1, 1}, {15, 1, 1}, NULL, 7, 1});
}

/* Any ranks of a random footprint in a box of at most `max_cells`. */
static clrs_tile_shape draw_shape(rng *r, unsigned max_cells, uint32_t *footprint)
{
    clrs_tile_shape shape = {.footprint = footprint};
    for (unsigned axis = 0, room = max_cells; axis < CLRS_TILE_AXES; axis++) {
        shape.window[axis] = (unsigned)rng_between(r, 1, room < 12 ? room : 12);
        shape.windows[axis] = (unsigned)rng_between(r, 1, axis < 2 ? 4 : 2);
        room /= shape.window[axis];
    }
    const bool is_full = rng_one_in(r, 2);
    unsigned keys = 0;
    memset(footprint, 0, (max_cells + 31) / 32 * sizeof *footprint);
    for (unsigned i = volume(shape.window); i-- > 0;)
        if (is_full || !rng_one_in(r, 3) || (i == 0 && keys == 0)) {
            footprint[i / 32] |= 1U << i % 32;
            keys++;
        }
    shape.ranks = (unsigned)rng_between(r, 1, rng_one_in(r, 2) ? 2 : CLRS_TILE_MAX_RANKS);
    shape.ranks = shape.ranks < keys ? shape.ranks : keys;
    shape.rank = (unsigned)rng_below(r, keys - shape.ranks + 1);
    return shape;
}

static void small_footprints_are_proved_at_any_rank(void **state)
{
    (void)state;
    rng r = {1};
    uint32_t footprint[1];
    for (unsigned i = 0; i < 200; i++)
        prove_tile(draw_shape(&r, 16, footprint));
}

static void a_wrong_graph_is_not_proved(void **state)
{
    (void)state;
    clrs_tile tile;
    assert_true(clrs_tile_build(&tile, &(clrs_tile_shape){{3, 3, 1}, {2, 2, 1}, NULL, 4, 1}));
    tile.outputs[1] = tile.outputs[0];
    assert_false(window_is_right(&tile, 1));
    assert_true(window_is_right(&tile, 0));
    tile.graph.nodes[0].b = tile.graph.nodes[0].a;
    assert_false(window_is_right(&tile, 0));
    clrs_graph_free(&tile.graph);
}

/* Building the tile proves its merges. Random keys then show that the right runs are merged. */
static void try_tile(rng *r, clrs_tile_shape shape)
{
    clrs_tile tile;
    assert_true(clrs_tile_build(&tile, &shape));
    static uint32_t keys[MAX_VALUES];
    for (unsigned round = 0; round < 50; round++) {
        for (unsigned i = 0; i < tile.graph.inputs; i++)
            keys[i] = (uint32_t)rng_next(r) << 10 | i;
        for (size_t i = 0; i < tile.graph.size; i++) {
            const uint32_t a = keys[tile.graph.nodes[i].a], b = keys[tile.graph.nodes[i].b];
            keys[clrs_graph_minimum(&tile.graph, i)] = a < b ? a : b;
            keys[clrs_graph_minimum(&tile.graph, i) + 1] = a < b ? b : a;
        }
        for (unsigned output = 0; output < volume(shape.windows) * shape.ranks; output++) {
            unsigned inputs[CLRS_GRAPH_MAX_INPUTS], below = 0, equal = 0;
            for (unsigned i = inputs_of(&shape, output / shape.ranks, inputs); i-- > 0;) {
                below += keys[inputs[i]] < keys[tile.outputs[output]];
                equal += keys[inputs[i]] == keys[tile.outputs[output]];
            }
            assert_int_equal(equal, 1);
            assert_int_equal(below, shape.rank + output % shape.ranks);
        }
    }
    clrs_graph_free(&tile.graph);
}

static void large_tiles_are_right_merge_by_merge(void **state)
{
    (void)state;
    rng r = {2};
    for (unsigned side = 6; side <= 16; side++)
        for (unsigned across = 1; across <= 4; across++)
            try_tile(&r, (clrs_tile_shape){{side, side, 1}, {across, 4, 1}, NULL, (side * side - 1) / 2, 2 - side % 2});
    try_tile(&r, (clrs_tile_shape){{5, 5, 5}, {2, 2, 2}, NULL, 62, 1});
    try_tile(&r, (clrs_tile_shape){{101, 1, 1}, {31, 1, 1}, NULL, 50, 1});
    try_tile(&r, (clrs_tile_shape){{200, 1, 1}, {47, 1, 1}, NULL, 99, 2});
    uint32_t footprint[4];
    for (unsigned i = 0; i < 40; i++)
        try_tile(&r, draw_shape(&r, 128, footprint));
}

static void neighbouring_windows_share_their_work(void **state)
{
    (void)state;
    static const unsigned operations_a_window[] = {[3] = 19, [5] = 63, [7] = 127, [9] = 215, [11] = 315, [15] = 595};
    for (unsigned side = 3; side <= 15; side += side == 11 ? 4 : 2) {
        clrs_tile tile;
        assert_true(clrs_tile_build(&tile, &(clrs_tile_shape){{side, side, 1}, {4, 4, 1}, NULL, side * side / 2, 1}));
        assert_in_range(clrs_graph_operations(&tile.graph), 1, 16 * operations_a_window[side]);
        clrs_graph_free(&tile.graph);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_short_merge_gives_every_range_of_ranks),
        cmocka_unit_test(the_common_small_medians_are_proved),
        cmocka_unit_test(small_footprints_are_proved_at_any_rank),
        cmocka_unit_test(a_wrong_graph_is_not_proved),
        cmocka_unit_test(large_tiles_are_right_merge_by_merge),
        cmocka_unit_test(neighbouring_windows_share_their_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
