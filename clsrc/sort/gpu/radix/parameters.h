/* For both C and OpenCL C: the parameters of the radix sort and the counting sort, and how they lay out their memory.
 */
#pragma once

#include "clsrc/sort/gpu/long/parameters.h"

#define DIGIT_BITS 8
#define DIGITS (1 << DIGIT_BITS)

/* A pass for each digit of a key. Bytes that are sorted in place take a second, which only copies them back. */
#define MOST_PASSES(key_size) ((key_size) < 2 ? 2 : (key_size))

/* The neighbouring work-items that share a set of counters. See rank.cl. */
#define WARP_FOR(ptx_capability) ((ptx_capability) ? 32U : 16U)

/* The words that total_up_to_digit needs. */
#define SUMS_WORDS(group, warp) ((warp) == 32 ? (group) / 32 : (group) + (group) / 16)

/* What scatter.cl takes of local memory beside its tile. */
#define SCATTER_LOCAL_BYTES(group, warp) (4 * (((group) / (warp) + 1) * DIGITS + SUMS_WORDS(group, warp)) + 64)

/* `counts_data` holds rows of DIGITS words.
 *
 * Under LOOKS_BACK they start as zeros. The first has a counter for each launch, which numbers its tiles. Then each
 * array has a row of totals for each pass, and after all those a row for each of its tiles: see look_back.cl.
 *
 * Otherwise each tile of the launch has a row, which is counted anew before each pass: see count.cl.
 *
 * In a counting sort each array has a word for every code, and they start as zeros. For keys of 16 bits, a row for
 * each array follows, with the sums of its rows. */
#define RADIX_BUFFERS BUFFER(counts_data) PING_PONG_BUFFERS

#define TOTALS_ROW(array, key_size) (1 + (array)*MOST_PASSES(key_size))

/* A tile's word has 30 bits for a count. */
#define LONGEST_LOOKING_BACK (1 << 30)

/* What a launch of count.cl or counting.cl does. */
#define PHASE_COUNTS 0
#define PHASE_SUMS 1
#define PHASE_WRITES 2

typedef struct radix_numbers {
    job_numbers job;
    number_t phase; /* a PHASE_ choice */
    number_t pass, passes;
    number_t parts, part_keys; /* each array has so many work-groups, which each take so many of its slots */
    number_t counted_tiles;    /* in each part that count.cl takes */
    number_t first_array;      /* that the launch takes, and with which the ping-pong buffers start */
    number_t launch;           /* under LOOKS_BACK: which counter numbers its tiles */
} radix_numbers;
