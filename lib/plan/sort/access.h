/* Which way of loading or storing suits each of a task's views. */
#pragma once

#include "lib/plan/sort/constants.h"

/* Sets the accesses and ALL_PACKED, once the kernel, its wires and its parts are settled. */
void clrs_choose_accesses(const clrs_task *task, const clrs_profile *profile, clrs_sort_constants *constants);

/* Whether every view's arrays follow each other with no gap, whatever its layout is called. */
bool clrs_is_all_back_to_back(const clrs_task *task);

/* Whether neighbouring arrays are closer in the operand than the neighbouring elements of one. */
bool clrs_has_closer_arrays(const clrs_operand *operand);
