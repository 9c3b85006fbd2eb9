/* The table of a GPU's kernel for large windows. Both C and OpenCL C include this. */
#pragma once
#include "clsrc/filter/parameters.h"

#define SAMPLES_A_BUCKET 4
#define SPARE_BUCKETS 3  /* one for NaNs, one for absent keys and one for the greatest key */
#define EDGE_CHUNK 4     /* pairs of an edge that a work-item takes at a time */
#define SORTED_RUN 32    /* pixels of a batch that are sorted together, before they are merged */
#define BLOCK_PIXELS 8   /* of a sorted batch, that are tested against a window at a time */
#define PADDING_PIXELS 8 /* absent ones that follow a patch's, since buckets are read four at a time */

/* Of a word in a set of pixels. The first is the highest, so that a shift takes any to the sign. */
#define MEMBER_BIT(pixel) (0x80000000u >> (pixel) % 32)

/* Which of a patch's `count` pixels is its sample of that number. */
SHARED_FUNCTION unsigned sampled_pixel(unsigned number, unsigned count)
{
    unsigned bits = number * 0x9E3779B9u;
    bits = (bits ^ bits >> 16) * 0x85EBCA6Bu;
    return HIGH_PRODUCT((bits ^ bits >> 13) * 0xC2B2AE35u, count);
}

/* When a window moves by `shift` pixels, as many keys leave it as enter. They are listed in pairs, by their distances
 * from the window's first pixel before the move. Pairs of zeros, which cancel, fill the last chunk. */
typedef struct {
    unsigned shift;
    unsigned pairs;
    unsigned pairs_at; /* in words of the table, a multiple of 4 */
} window_edge;

/* A strip is LINES windows that slide together. They are neighbours along axis 0, or if `is_end_to_end` they follow one
 * another along the sliding axis. */
typedef struct {
    patch_layout patch;
    unsigned is_end_to_end;
    unsigned run;        /* outputs that each window of a strip slides over */
    window_edge along;   /* from one output of a run to the next */
    window_edge across;  /* from one window of a strip to the next */
    unsigned members_at; /* in words of the table: a bit for each pixel up to `reach`, set where it is a key */
    unsigned batch;      /* the most pixels that are sorted at a time, a multiple of SORTED_RUN */
    unsigned queries_at, batch_at; /* in words of a worker's scratch memory, which begins with the pixels' buckets */
} bucket_layout;
