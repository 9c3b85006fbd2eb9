/* The kernels of clsrc/sort/gpu/long, and the constants with which each suits a task. */
#pragma once

#include "lib/plan/job.h"

typedef struct clrs_team_constants {
    clrs_base_constants base;
    clrs_job_constants job;
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/sort/gpu/long/constants.inc"
} clrs_team_constants;

typedef enum clrs_team_kernel {
    CLRS_TEAMS_FIXED,
    CLRS_TEAMS_RAGGED,
    CLRS_TEAMS_TILES,
    CLRS_TEAMS_MERGE,
} clrs_team_kernel;

/* Whether an array's elements are next to each other in every view, whatever the count. */
bool clrs_has_adjacent_elements(const clrs_task *task);

/* What all of a task's kernels share, with the largest slice and work-group that the device affords. Their product is
 * the `tile`. Fails if not even one work-item fits. */
clrs_status clrs_choose_tile(const clrs_task *task, const clrs_profile *profile, clrs_team_constants *shared);

/* Keys that one team can sort, whatever the task's length is. 0 if not even one work-item fits. */
size_t clrs_usual_tile(const clrs_task *task, const clrs_profile *profile);

/* The constants of one kernel. They depend on neither the task's count, nor its buffers, nor its offsets. */
clrs_team_constants clrs_team_constants_for(clrs_team_kernel kernel, const clrs_task *task, const clrs_profile *profile,
                                            const clrs_team_constants *shared);

/* Prints generated/slice_networks.cl, for any kernel that includes words.cl. `network` is a clrs_network. */
unsigned clrs_print_slice_networks(clrs_text *text, unsigned network, unsigned slice);

unsigned clrs_add_team_variant(clrs_plan *plan, clrs_team_kernel kernel, const clrs_team_constants *constants);
