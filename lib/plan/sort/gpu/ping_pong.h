/* The scratch memory of a sort that moves its arrays several times: see clsrc/sort/gpu/long/ping_pong.cl. */
#pragma once

#include "clsrc/sort/gpu/long/parameters.h"
#include "lib/plan/job.h"

typedef struct clrs_ping_pong {
    PING_PONG_BUFFERS
} clrs_ping_pong;

/* Arrays that share their keys, such as sliding windows, can add up to more than one buffer holds. They then go in
 * batches of `in_batch`, which each take so many `passes`. Fails if the plan has no room for those. */
clrs_status clrs_choose_batch(const clrs_task *task, const clrs_profile *profile, const clrs_plan *plan,
                              size_t index_size, size_t passes, size_t *in_batch);

/* For a sort that writes its `elements` so many `times`. Until the last time, an index has `index_size` bytes. */
clrs_ping_pong clrs_add_ping_pong(const clrs_task *task, size_t elements, size_t times, size_t index_size,
                                  clrs_plan *plan);
