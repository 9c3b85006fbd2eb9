/* Decides whether a network leaves the key of rank r on wire r, for each bit r of `ranks`. By the zero-one principle it
 * does so for all keys if it does for zeros and ones. Nothing here shares code with the builders or the search. */
#pragma once

#include "gen/network/network.h"

#include <stddef.h>

/* A bit for each wire. Where the compiler has no 128-bit integer, only networks of up to 64 wires can be proved. */
#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 wire_bits;
#else
typedef uint64_t wire_bits;
#endif
enum { PROVER_WIRES = 8 * sizeof(wire_bits) };

/* The `count` wires from `first`. */
wire_bits wire_range(unsigned first, unsigned count);

/* Every method calls a network WRONG if it uses an output that `keep` gives up. */
typedef enum verdict { WRONG, PROVED, UNDECIDED } verdict;

/* Runs all 2^wires inputs. */
verdict prove_exhaustively(const clrs_net *net, wire_bits ranks);

/* Follows the set of possible outputs of each group of linked wires. UNDECIDED if that needs a product of two sets
 * that is larger than `limit`. */
verdict prove_by_output_sets(const clrs_net *net, wire_bits ranks, size_t limit);

/* UNDECIDED unless every comparator joins neighbours. Then no input is harder than ones followed by zeros, because such
 * a comparator keeps the order of two inputs' running sums. */
verdict prove_by_neighbours(const clrs_net *net, wire_bits ranks);

/* Runs every rotation of zeros followed by ones, which is every bitonic input. */
verdict prove_bitonic(const clrs_net *net);

/* Runs seeded random permutations, so it is never PROVED. */
verdict try_permutations(const clrs_net *net, wire_bits ranks, unsigned count);
