/* Min/max graphs. A network sorts in place, so each of its values is used once. In a graph a value may have any number
 * of users, which lets neighbouring windows of a filter share their work. */
#pragma once

#include "gen/network/network.h"

#include <stdbool.h>
#include <stddef.h>

/* The most inputs that a graph may have, and so the longest list of values that the functions below take. */
enum { CLRS_GRAPH_MAX_INPUTS = 1024 };

/* Values are numbered: first the inputs, then the minimum and the maximum of each node in turn. */
typedef uint32_t clrs_graph_value;

/* Compares two earlier values. */
typedef struct clrs_graph_node {
    clrs_graph_value a, b;
    unsigned keep; /* CLRS_KEEP_MIN and CLRS_KEEP_MAX: which results are used. clrs_graph_prune sets it. */
} clrs_graph_node;

/* Start with {.inputs = n}. A failure to allocate is sticky, so a caller builds freely and checks `failed` once. */
typedef struct clrs_graph {
    unsigned inputs;
    size_t size, capacity;
    clrs_graph_node *nodes;
    uint32_t *slots; /* a hash table of 2 * capacity node numbers, counted from 1, that finds equal nodes */
    bool failed;
} clrs_graph;

/* Keys in ascending order. */
typedef struct clrs_graph_run {
    const clrs_graph_value *values;
    unsigned count;
} clrs_graph_run;

void clrs_graph_free(clrs_graph *graph);

/* The value that is a node's minimum. The next value is its maximum. */
static inline clrs_graph_value clrs_graph_minimum(const clrs_graph *graph, size_t node)
{
    return graph->inputs + 2 * (clrs_graph_value)node;
}

/* Replaces the two values with their minimum and their maximum. A node that exists already is used again. */
void clrs_graph_order(clrs_graph *graph, clrs_graph_value *low, clrs_graph_value *high);

/* Runs a network on the values in `wires`, in place. */
void clrs_graph_apply(clrs_graph *graph, const clrs_net *net, clrs_graph_value *wires);

/* Writes ranks [first, first + count) of the keys of two runs to `merged`, by Batcher's odd-even merge. */
void clrs_graph_merge(clrs_graph *graph, clrs_graph_run a, clrs_graph_run b, unsigned first, unsigned count,
                      clrs_graph_value *merged);

/* Removes the nodes that none of the outputs depends on, and renumbers the outputs to match. This ends the building. */
void clrs_graph_prune(clrs_graph *graph, clrs_graph_value *outputs, size_t output_count);

/* How many minima and maxima a pruned graph takes. */
size_t clrs_graph_operations(const clrs_graph *graph);
