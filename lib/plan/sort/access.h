/* Which way of loading or storing suits each of a task's views. */
#pragma once

#include "lib/plan/sort/constants.h"

/* Sets the accesses and ALL_PACKED, once the kernel, its wires and its parts are settled. */
void clrs_choose_accesses(const clrs_task *task, const clrs_profile *profile, clrs_sort_constants *constants);

/* Whether every view's arrays follow each other with no gap, whatever its layout is called. */
bool clrs_is_all_back_to_back(const clrs_task *task);

/* Whether neighbouring arrays are closer in the operand than the neighbouring elements of one. */
bool clrs_has_closer_arrays(const clrs_operand *operand);

/* Whether an array's elements are next to each other, whatever the count. That is an interleaved view's stride. */
bool clrs_has_adjacent_items(const clrs_operand *operand);

static inline bool clrs_has_adjacent_keys(const clrs_task *task)
{
    return clrs_has_adjacent_items(&task->operands[CLRS_KEYS]);
}

/* Whether they are not, and neighbouring arrays lie closer than an array's own keys. */
bool clrs_has_interleaved_keys(const clrs_task *task);
