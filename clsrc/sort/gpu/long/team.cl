/* Teams sort the arrays that are too long for one work-item of a GPU. A team is a run of neighbouring work-items that
 * share one array. Each member holds a slice of it, SLICE words, in registers, and they exchange words through the
 * work-group's tile in local memory. Every work-item of the group must call any function here that takes the local
 * tile. */
#pragma once

#include "clsrc/common/key.cl"
#include "clsrc/sort/gpu/long/parameters.h"

/* A work-item that has no array is alone in a team, with a length of 0. */
typedef struct {
    uint length; /* of the array */
    uint size;   /* in work-items */
    uint member; /* which of them this is */
} team;

INLINE uint team_size_for(uint length)
{
    return (length + SLICE - 1) / SLICE;
}

/* This work-item's team, if it is number `member` of those that share an array, and else a team with no array. */
INLINE team team_for(uint length, uint member)
{
    const bool is_needed = member < team_size_for(length);
    const team joined = {is_needed ? length : 0, is_needed ? team_size_for(length) : 1, is_needed ? member : 0};
    return joined;
}

/* What is the same for all teams of a work-group. */
typedef struct {
    uint largest_team;
    uint first_rank, ranks; /* that are stored of each array, where all have one length */
    uint keys;              /* under STORE_BY_GROUP: that are stored of all the group's arrays */
} teams;

/* Teams sort unsigned integers of a code's size, and move any item in one. */
typedef UCODE uword;
#define WORD_BITS (8 * CODE_SIZE)
#define GREATEST_WORD ((uword)-1)

/* Flipping this bit turns a code into a word of the same order. */
#define CODE_SIGN (IS_UNSIGNED ? 0 : (uword)1 << (WORD_BITS - 1))

/* Local memory is fastest in vectors of 16 bytes. */
#if CODE_SIZE == 4
#define VECTOR_WORDS 4
#define REVERSED(vector) SWIZZLE(vector, s3210)
#else
#define VECTOR_WORDS 2
#define REVERSED(vector) SWIZZLE(vector, s10)
#endif
#define VECTOR_OF(scalar) PASTE(scalar, VECTOR_WORDS)
typedef VECTOR_OF(UCODE) vector;
#define SLICE_VECTORS (SLICE / VECTOR_WORDS)
#define PITCH PITCH_FOR(SLICE_VECTORS)

INLINE vector join_vector(const uword *words)
{
#if VECTOR_WORDS == 4
    return MAKE(vector)(words[0], words[1], words[2], words[3]);
#else
    return MAKE(vector)(words[0], words[1]);
#endif
}

INLINE void split_vector(uword *words, vector whole)
{
    words[0] = whole.s0, words[1] = whole.s1;
#if VECTOR_WORDS == 4
    words[2] = whole.s2, words[3] = whole.s3;
#endif
}

/* Numbers that a group's work-items settle together, with atomic operations. */
typedef struct {
    uint shift, busy_round; /* for stable.cl */
    uint largest_team;      /* for ragged.cl */
} agreed_numbers;

typedef struct {
    local vector *slices; /* one for each work-item, PITCH vectors apart; then the two sentinels */
    local agreed_numbers *agreed;
    local index_t *slice_firsts; /* under STORE_BY_SLICE: where in the output each slice goes, */
    local uchar *slice_lengths;  /* and how many of its items belong to the array */
} local_tile;

/* A sentinel reads as a slice of the least or the greatest words, from any of its first BANK_VECTORS vectors on. */
#define LOW_SENTINEL (GROUP * PITCH)
#define HIGH_SENTINEL (LOW_SENTINEL + SENTINEL_VECTORS(SLICE_VECTORS))

#define DECLARE_LOCAL_TILE(name)                                                                                       \
    LOCAL_VARIABLE vector tile_vectors[TILE_VECTORS(GROUP, SLICE_VECTORS)];                                            \
    LOCAL_VARIABLE agreed_numbers tile_agreed;                                                                         \
    LOCAL_VARIABLE index_t tile_firsts[STORE == STORE_BY_SLICE ? GROUP : 1];                                           \
    LOCAL_VARIABLE uchar tile_lengths[STORE == STORE_BY_SLICE ? GROUP : 1];                                            \
    const local_tile name = {tile_vectors, &tile_agreed, tile_firsts, tile_lengths};                                   \
    build_sentinels(name)

INLINE void build_sentinels(local_tile on)
{
    for (uint i = LOW_SENTINEL + ITEM_ID; i < TILE_VECTORS(GROUP, SLICE_VECTORS); i += GROUP)
        on.slices[i] = MAKE(vector)(i < HIGH_SENTINEL ? 0 : GREATEST_WORD);
}

/* The part of the local tile that belongs to the team whose first member is work-item `leader`. */
INLINE local uword *words_of_team(local_tile on, uint leader)
{
    return (local uword *)(on.slices + leader * PITCH);
}

/* Where word number `rank` of a team's slices lies in its part of the local tile, once they are published. */
INLINE uint published_at(uint rank)
{
    return rank + rank / SLICE * (PITCH * VECTOR_WORDS - SLICE);
}

/* Shows this work-item's slice to the others, if it `is_wanted`. */
INLINE void publish(const uword *slice, local_tile on, bool is_wanted)
{
    local vector *const mine = on.slices + ITEM_ID * PITCH;
    SYNC();
    if (is_wanted) {
        UNROLLED
        for (uint i = 0; i < SLICE_VECTORS; i++)
            mine[i] = join_vector(slice + i * VECTOR_WORDS);
    }
    SYNC();
}
