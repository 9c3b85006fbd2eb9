/* The table of a CPU's kernels for windows that have no graph. Both C and OpenCL C include this. */
#pragma once
#include "clsrc/filter/parameters.h"

typedef struct {
    patch_layout patch;
    unsigned has_channels;   /* network.cl, extreme.cl: axis 0 is a few channels, and a row is it and axis 1 together */
    unsigned uses_pivots;    /* whether ranked.cl tries pivots.cl */
    unsigned squared_radius; /* there, of the ball that is the window; 0 if it is its whole box */
    unsigned steps;          /* of extreme.cl */
    unsigned result_at;      /* where those leave the first output's pixel */

    /* Lists of distances follow, in pixels. network.cl has the window's keys. ranked.cl has those, then the
     * `edge_count` keys that leave at a step, and as many that enter, measured from the window before the step.
     * extreme.cl has an extreme_step and its terms for each step. */
} cpu_layout;

#define LISTS_OF(layout) ((global const uint *)((layout) + 1))

/* Pixel `to + i` becomes the extreme of the pixels at `i` plus each of so many terms, for each `i` below `length`. */
typedef struct {
    unsigned to, length, terms;
} extreme_step;

/* Vectors may read and write so many bytes past the end of an array in scratch memory. */
#define OVERRUN_BYTES 128

/* So that the next array may begin after one of so many bytes. */
#define WITH_OVERRUN(bytes) ((((bytes) + OVERRUN_BYTES - 1) / OVERRUN_BYTES + 1) * OVERRUN_BYTES)

/* sort_pixels.cl sorts 32 bits in at most three passes, with a count for each digit in each. */
#define MAX_DIGIT_BITS 11
#define DIGIT_COUNTS (3 << MAX_DIGIT_BITS)

/* Either of its two arrays, which has room for the four of pivots.cl too. */
#define SORTED_BYTES(pixels) (4 * WITH_OVERRUN(2 * (pixels)))

/* pivots.cl counts in 16 bits, which bounds its patches and its windows. */
#define PIVOT_AXES 3
#define MOST_PIVOT_SIDE 0x7FFF
#define MOST_PIVOT_PIXELS (0xFFF0 << 5)

/* histogram.cl has a coarse histogram, so many fine ones and one for missing keys, each of so many bins. */
#define BINS 16
#define COLUMN_BYTES sizeof(short[BINS + 2][BINS])

/* network.cl sorts slices of so many keys, and merges them into windows of up to so many. */
#define NETWORK_WIRES 16
#define MOST_NETWORK_KEYS 64
