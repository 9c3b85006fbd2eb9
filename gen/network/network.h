/* Comparator networks as plain data. */
#pragma once

#include <stdint.h>

enum {
    /* The most wires of a network whose ranks are given as the bits of one word, and of a bitonic one. */
    CLRS_NET_MAX_WIRES = 64,
    /* The most wires that a clrs_net holds. Only clrs_net_sort and clrs_net_select_range go so far. */
    CLRS_NET_CAPACITY = 128,
    CLRS_NET_MAX_SIZE = CLRS_NET_CAPACITY * (CLRS_NET_CAPACITY - 1) / 2,
};

/* Numbered like clrs_network. */
typedef enum clrs_net_kind {
    CLRS_NET_BEST,
    CLRS_NET_BUBBLE,
    CLRS_NET_SHELL,
    CLRS_NET_ODD_EVEN,
    CLRS_NET_BATCHER,
    CLRS_NET_KINDS,
} clrs_net_kind;

/* Which of a comparator's outputs are used later. The other wire may be left with anything. */
enum { CLRS_KEEP_MIN = 1, CLRS_KEEP_MAX = 2, CLRS_KEEP_BOTH = 3 };

/* Leaves the smaller key on wire `low` and the larger on `high`, where low < high. */
typedef struct clrs_comparator {
    uint8_t low;
    uint8_t high;
    uint8_t keep;
    uint8_t layer; /* from 0: the comparators of one layer share no wire */
} clrs_comparator;

/* The builders below return the comparators in order of layer, and within a layer in order of `low`. */
typedef struct clrs_net {
    unsigned wires;
    unsigned size;
    unsigned depth;
    clrs_comparator comparators[CLRS_NET_MAX_SIZE];
} clrs_net;

/* "best", "bubble", "shell", "odd-even" or "batcher". */
const char *clrs_net_name(clrs_net_kind kind);

/* The set of `count` ranks from `first`, as clrs_net_select takes it. */
uint64_t clrs_net_ranks(unsigned first, unsigned count);

/* Sorts 1 to CLRS_NET_CAPACITY keys. */
void clrs_net_sort(clrs_net *net, clrs_net_kind kind, unsigned wires);

/* Leaves the key of rank r on wire r for each bit r of `ranks`, and anything on the other wires. */
void clrs_net_select(clrs_net *net, clrs_net_kind kind, unsigned wires, uint64_t ranks);

/* The same for the `count` ranks from `first`, of up to CLRS_NET_CAPACITY keys. */
void clrs_net_select_range(clrs_net *net, clrs_net_kind kind, unsigned wires, unsigned first, unsigned count);

/* Sorts a sequence that falls and then rises. If `wires` is a power of two, it also sorts every rotation of such a
 * sequence, and so one that rises and then falls. */
void clrs_net_bitonic(clrs_net *net, unsigned wires);

/* Sorts any rotation of a sequence that rises and then falls, on any number of wires up to CLRS_NET_MAX_WIRES. It is
 * small where that number has only a small odd factor. */
void clrs_net_rotated_bitonic(clrs_net *net, unsigned wires);
