/* The steps that networks are built from. */
#pragma once

#include "gen/network/network.h"

#include <stdbool.h>

typedef struct clrs_wire_set {
    bool has[CLRS_NET_CAPACITY];
} clrs_wire_set;

/* The `count` wires from `first`. */
clrs_wire_set clrs_wire_range(unsigned first, unsigned count);

void clrs_net_start(clrs_net *net, unsigned wires);

/* Appends a comparator. Layers and depth mean nothing until they are measured or arranged. */
void clrs_net_add(clrs_net *net, unsigned low, unsigned high);

/* Drops the comparators that cannot reach the wires in `live`, and sets `keep` on the others. */
void clrs_net_prune(clrs_net *net, clrs_wire_set live);

/* Gives each comparator the earliest layer that its wires allow, and sets the depth. */
void clrs_net_measure(clrs_net *net);

/* Measures, and puts the comparators in order of layer. */
void clrs_net_arrange(clrs_net *net);

/* Whether `a` is smaller than `b`, or as small and shallower. Both are measured. */
bool clrs_net_better(const clrs_net *a, const clrs_net *b);
