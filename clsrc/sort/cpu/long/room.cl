/* A room is a work-group's working memory. It has two sides, between which merges go back and forth. */
#pragma once

#include "clsrc/sort/cpu/long/parameters.h"
#include "clsrc/sort/cpu/long/words.cl"

/* These functions are long and have several callers, so one copy of each keeps builds short. They must not be static:
 * the compiler would then write the address of a local room into them, and PoCL would give all threads the same. */
#define OUTLINE __attribute__((noinline))

typedef struct {
    ROOM row_word *words;
    ROOM row_word *spare;
} room;

INLINE room other_side(room of)
{
    const room exchanged = {of.spare, of.words};
    return exchanged;
}

/* Room number `number` of those that lie in a row from `memory` on, with `capacity` words on each side. */
INLINE room room_at(ROOM row_word *memory, size_t number, uint capacity)
{
    const size_t side = (size_t)capacity + ROOM_MARGIN;
    const room found = {memory + 2 * number * side, memory + (2 * number + 1) * side};
    return found;
}

/* Declares the `memory` of room_at, and the `number` of a room in it that no other work-group uses. */
#if LOCAL_WORDS
#define DECLARE_ROOMS(memory, scratch) LOCAL_ARRAY(row_word, memory, 2 * (LOCAL_WORDS + ROOM_MARGIN))
#define OWN_ROOM 0
#else
#define DECLARE_ROOMS(memory, scratch) global row_word *const memory = (global row_word *)(scratch)
#define OWN_ROOM get_group_id(0)
#endif

/* The work-groups take numbered tasks by turns, a batch at a time. Long arrays that lie together are thus shared out. A
 * batch is a power of two, and at least `least`. */
INLINE index_t batch_for(index_t tasks, index_t least)
{
    const index_t most = max(tasks / (index_t)(16 * get_num_groups(0)), least);
    return (index_t)1 << (8 * INDEX_SIZE - 1 - clz(most));
}

#define FOR_OWN_TASKS(task, tasks, least_batch)                                                                        \
    for (index_t batch = batch_for(tasks, least_batch), task = (index_t)get_group_id(0) * batch; task < (tasks);       \
         task += 1 + ((task + 1) & (batch - 1) ? 0 : ((index_t)get_num_groups(0) - 1) * batch))
