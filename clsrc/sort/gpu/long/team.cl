/* Teams sort the arrays that are too long for one work-item of a GPU. A team is a run of neighbouring work-items that
 * share one array. Each member holds a piece of it, PIECE words, in registers, and they exchange words through the
 * work-group's stage of local memory. Every work-item of the group must call any function here that takes the stage. */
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
    return (length + PIECE - 1) / PIECE;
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
    uint keys;              /* under STORE_BY_SPAN: that are stored of all the group's arrays */
} teams;

/* Teams sort unsigned integers of a code's size, and move any item in one. */
typedef UCODE uword;
#define WORD_BITS (8 * CODE_SIZE)
#define GREATEST_WORD ((uword)-1)

/* Flipping this bit turns a code into a word of the same order. */
#define CODE_SIGN (IS_UNSIGNED ? 0 : (uword)1 << (WORD_BITS - 1))

/* Local memory is fastest in chunks of 16 bytes. */
#if CODE_SIZE == 4
#define CHUNK_WORDS 4
#define REVERSED(chunk) SWIZZLE(chunk, s3210)
#else
#define CHUNK_WORDS 2
#define REVERSED(chunk) SWIZZLE(chunk, s10)
#endif
#define CHUNK_OF(scalar) PASTE(scalar, CHUNK_WORDS)
typedef CHUNK_OF(UCODE) chunk;
#define PIECE_CHUNKS (PIECE / CHUNK_WORDS)
#define PITCH PITCH_FOR(PIECE_CHUNKS)

INLINE chunk join_chunk(const uword *words)
{
#if CHUNK_WORDS == 4
    return MAKE(chunk)(words[0], words[1], words[2], words[3]);
#else
    return MAKE(chunk)(words[0], words[1]);
#endif
}

INLINE void split_chunk(uword *words, chunk whole)
{
    words[0] = whole.s0, words[1] = whole.s1;
#if CHUNK_WORDS == 4
    words[2] = whole.s2, words[3] = whole.s3;
#endif
}

/* Numbers that a group's work-items settle together, with atomic operations. */
typedef struct {
    uint shift, busy_round; /* for stable.cl */
    uint largest_team;      /* for ragged.cl */
} agreed_numbers;

typedef struct {
    local chunk *pieces; /* one for each work-item, PITCH chunks apart; then the two walls */
    local agreed_numbers *agreed;
    local index_t *piece_firsts; /* under STORE_BY_PIECE: where in the output each piece goes, */
    local uchar *piece_lengths;  /* and how many of its items belong to the array */
} stage;

/* A wall reads as a piece of the least or the greatest words, from any of its first BANK_CHUNKS chunks on. */
#define LOW_WALL (GROUP * PITCH)
#define HIGH_WALL (LOW_WALL + WALL_CHUNKS(PIECE_CHUNKS))

#define DECLARE_STAGE(name)                                                                                            \
    LOCAL_VARIABLE chunk stage_chunks[STAGE_CHUNKS(GROUP, PIECE_CHUNKS)];                                              \
    LOCAL_VARIABLE agreed_numbers stage_agreed;                                                                        \
    LOCAL_VARIABLE index_t stage_firsts[STORE == STORE_BY_PIECE ? GROUP : 1];                                          \
    LOCAL_VARIABLE uchar stage_lengths[STORE == STORE_BY_PIECE ? GROUP : 1];                                           \
    const stage name = {stage_chunks, &stage_agreed, stage_firsts, stage_lengths};                                     \
    build_walls(name)

INLINE void build_walls(stage on)
{
    for (uint i = LOW_WALL + ITEM_ID; i < STAGE_CHUNKS(GROUP, PIECE_CHUNKS); i += GROUP)
        on.pieces[i] = MAKE(chunk)(i < HIGH_WALL ? 0 : GREATEST_WORD);
}

/* The part of the stage that belongs to the team whose first member is work-item `leader`. */
INLINE local uword *words_of_team(stage on, uint leader)
{
    return (local uword *)(on.pieces + leader * PITCH);
}

/* Where word number `rank` of a team's pieces lies in its part of the stage, once they are published. */
INLINE uint published_at(uint rank)
{
    return rank + rank / PIECE * (PITCH * CHUNK_WORDS - PIECE);
}

/* Shows this work-item's piece to the others, if it `is_wanted`. */
INLINE void publish(const uword *piece, stage on, bool is_wanted)
{
    local chunk *const mine = on.pieces + ITEM_ID * PITCH;
    SYNC();
    if (is_wanted) {
        UNROLLED
        for (uint i = 0; i < PIECE_CHUNKS; i++)
            mine[i] = join_chunk(piece + i * CHUNK_WORDS);
    }
    SYNC();
}
