/* The scratch memory and the passes of the GPUs' selection kernels for long arrays. */
#pragma once

#include "lib/plan/select/gpu/kernels.h"

typedef struct clrs_long_selection {
    const clrs_task *task;
    const clrs_profile *profile;
    const clrs_select_constants *constants;
    unsigned variant;
    unsigned most_passes; /* that the plan has room for */
    size_t whole_groups;  /* to launch for whole arrays; 0 if every array is split */
    size_t splits;        /* the most arrays that can be split */
    struct {
        job_buffers job;
        LONG_SELECT_BUFFERS
    } buffers;
    long_select_numbers numbers;
} clrs_long_selection;

/* Decides how arrays are split, and adds the scratch memory. The resident kernel lists arrays in its state. */
clrs_long_selection clrs_begin_long_selection(const clrs_task *task, const clrs_profile *profile,
                                              const clrs_select_constants *constants, clrs_plan *plan);

/* Adds the passes, or to a plan that is ahead only their variants. */
clrs_status clrs_add_long_selection(clrs_long_selection *it, clrs_plan *plan);
