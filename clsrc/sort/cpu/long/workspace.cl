/* A workspace is a work-group's working memory. It has two buffers, between which merges go back and forth. */
#pragma once

#include "clsrc/sort/cpu/long/parameters.h"
#include "clsrc/sort/cpu/long/words.cl"

/* These functions are long and have several callers, so one copy of each keeps builds short. They must not be static:
 * the compiler would then write the address of a local workspace into them, and PoCL would give all threads the same.
 */
#define OUTLINE __attribute__((noinline))

/* A general variant has code for every kind of job. So that it compiles in a second, its larger functions are not
 * copied into their callers, nor its loops of scalar moves unrolled and vectorised. */
#if IS_GENERAL
#define OUTLINE_IF_GENERAL OUTLINE
#define KEPT_SMALL _Pragma("clang loop unroll(disable) vectorize(disable)")
#else
#define OUTLINE_IF_GENERAL INLINE
#define KEPT_SMALL
#endif

typedef struct {
    WORKSPACE row_word *words;
    WORKSPACE row_word *spare;
} workspace;

INLINE workspace swap_buffers(workspace of)
{
    const workspace exchanged = {of.spare, of.words};
    return exchanged;
}

/* The same for words of one limb, which is all that the sorts take. */
#if IS_PAIR
typedef struct {
    WORKSPACE LIMB *words;
    WORKSPACE LIMB *spare;
} limb_buffers;
#else
typedef workspace limb_buffers;
#endif

INLINE limb_buffers swap_limbs(limb_buffers of)
{
    const limb_buffers exchanged = {of.spare, of.words};
    return exchanged;
}

/* Workspace number `number` of those that lie in a row from `memory` on, with `capacity` words in each buffer. */
INLINE workspace workspace_at(WORKSPACE row_word *memory, size_t number, uint capacity)
{
    const size_t each = (size_t)capacity + WORKSPACE_MARGIN;
    const workspace found = {memory + 2 * number * each, memory + (2 * number + 1) * each};
    return found;
}

/* Declares the `memory` of workspace_at, and the `number` of a workspace in it that no other work-group uses. */
#if LOCAL_WORDS
#define DECLARE_WORKSPACES(memory, scratch) LOCAL_ARRAY(row_word, memory, 2 * (LOCAL_WORDS + WORKSPACE_MARGIN))
#define OWN_WORKSPACE 0
#else
#define DECLARE_WORKSPACES(memory, scratch) global row_word *const memory = (global row_word *)(scratch)
#define OWN_WORKSPACE get_group_id(0)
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
