/* CLRS_NET_BEST: the networks that clrs-search found, and what can be built from them. */
#pragma once

#include "gen/network/edit.h"

/* A network of gen/network/networks.inc. It selects ranks `first` to `first + count - 1`. */
typedef struct clrs_stored_net {
    unsigned wires;
    unsigned first;
    unsigned count;
    unsigned size;
    const uint8_t (*pairs)[2];
} clrs_stored_net;

/* Ends with an entry of no wires. */
extern const clrs_stored_net clrs_stored_nets[];

/* `net` is pruned to `ranks`, which is not empty. Replaces it with the smallest network on offer, if that is better.
 * The smallest also has the fewest minima and maxima: a pruned network computes two for each comparator, less one
 * for each wire that is not among the ranks. */
void clrs_net_improve(clrs_net *net, clrs_wire_set ranks);
