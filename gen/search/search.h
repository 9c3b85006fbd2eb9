/* What the parts of clrs-search share. A pattern is a word of zeros and ones, with bit w for wire w. */
#pragma once

#include "gen/network/edit.h"

#include <stddef.h>

/* Ranks `first` to `first + count - 1` of `wires` keys. A network selects them if and only if it sorts each pattern
 * that has from `first` to `first + count` zeros. */
typedef struct goal {
    unsigned wires;
    unsigned first;
    unsigned count;
} goal;

/* In rising order, without repeats. The holder frees `items`. */
typedef struct patterns {
    uint64_t *items;
    size_t count;
} patterns;

_Noreturn void give_up(const char *reason);

/* Ends the program if there is no memory, so it never gives NULL. */
void *allocate(size_t count, size_t size);

/* A number below `bound`, from the high bits of a linear congruential generator. */
static inline unsigned draw(uint64_t *random, size_t bound)
{
    *random = *random * UINT64_C(6364136223846793005) + 1;
    return (unsigned)((*random >> 32) * bound >> 32);
}

/* What `prefix` makes of the patterns that the goal cares about. */
patterns outputs_of(const clrs_net *prefix, goal wanted);

/* Passes the patterns through one more comparator. */
void compare_patterns(patterns *set, unsigned low, unsigned high);

/* Makes each block of 2^layers wires a hypercube, then compares `links` pairs of blocks, wire by wire. The wires left
 * over lie in the middle, and form smaller hypercubes. */
void block_prefix(clrs_net *prefix, unsigned wires, unsigned layers, unsigned links, bool symmetric, uint64_t *random);

/* Appends whichever comparator leaves the fewest outputs, until at most `limit` are left. */
void extend_prefix(clrs_net *prefix, patterns *outputs, size_t limit, bool symmetric, uint64_t *random);

typedef struct walk {
    uint64_t steps;
    bool symmetric; /* each comparator comes with its mirror image */
    bool polish;    /* never step to a larger or deeper network */
} walk;

/* Mutates what follows the first `fixed` comparators of `net`, which leave `outputs`. Leaves in `net` the best network
 * seen that sorts them all. A symmetric walk takes a `net` that has only the fixed ones. */
void evolve(clrs_net *net, unsigned fixed, const patterns *outputs, walk how, uint64_t *random);

/* Takes out the wire that saves most comparators when it holds the largest key, or else the smallest. Returns how many
 * of the first `fixed` comparators are left. */
unsigned remove_wire(clrs_net *net, unsigned fixed, bool largest);
