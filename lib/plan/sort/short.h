/* The constants of the short kernel. */
#pragma once

#include "lib/plan/sort/constants.h"

/* These depend on neither the task's count, nor its buffers, nor its offsets. */

/* What the short kernel and a CPU's medium one have in common. */
clrs_sort_constants clrs_common_sort_constants(const clrs_task *task, const clrs_profile *profile);

/* Whether the short kernel takes the task's arrays, or with offsets those of the usual length. */
bool clrs_suits_short_kernel(const clrs_task *task, const clrs_profile *profile);

/* For a task that suits the short kernel. */
clrs_status clrs_choose_short_kernel(const clrs_task *task, const clrs_profile *profile,
                                     clrs_sort_constants *constants);

/* All the local memory that the kernel declares, by the layouts of clsrc/sort/layout.h. */
size_t clrs_local_bytes(const clrs_sort_constants *constants);
