/* A job of robust statistics as a kernel sees it. */
#pragma once

#include "clsrc/common/absent.cl"
#include "clsrc/robust/parameters.h"

/* parameters.h describes the fields. */
typedef struct {
    job_t common;
    view centers, marks; /* the marks are `mask_out` or `clipped_out` */
    uint parameters[4];
    uint rounds, ddof;
#if IS_GENERAL
    robust_options options;
#endif
} robust_job;

/* Initialises a robust_job in a kernel that has the parameters JOB_BUFFERS, from its robust_numbers. */
// clang-format off
#define ROBUST_JOB_FROM(given) {                                                                                       \
    .common = JOB_FROM((given).job),                                                                                   \
    .centers = make_view(indices_out_data, (given).job.indices_out),                                                   \
    .marks = make_view(indices_out_data, (given).job.indices_out),                                                     \
    .parameters = {(uint)(given).parameters[0], (uint)(given).parameters[1],                                           \
                   (uint)(given).parameters[2], (uint)(given).parameters[3]},                                          \
    .rounds = (uint)(given).job.k,                                                                                     \
    .ddof = (uint)(given).ddof,                                                                                        \
}
// clang-format on

/* The mode needs no arithmetic, and has variants of its own. One general variant gives all the other statistics. */
#define FINDS_MODE (OPERATION == OPERATION_MODE)
#define OPERATION_IN(job) (FINDS_MODE ? OPERATION_MODE : OPTION_OR(job, operation, OPERATION))
#define CLIPS(job) (OPERATION_IN(job) == OPERATION_SIGMA_CLIP)

#define KEYS_ARE_UNSIGNED(job) OPTION_OR(&(job)->common, is_unsigned, IS_UNSIGNED)
#define FRACTION_BITS_IN(job) OPTION_OR(&(job)->common, fraction_bits, FRACTION_BITS)
#define STATISTICS_IN(job) OPTION_OR(job, statistics, STATISTICS)
#define OUT_SIZE_IN(job) OPTION_OR(job, out_size, OUT_SIZE)
#define READS_CENTERS(job) (!FINDS_MODE && OPTION_OR(job, has_centers, HAS_CENTERS))
#define WRITES_MASK(job) (!FINDS_MODE && OPTION_OR(job, has_mask_out, HAS_MASK_OUT))
#define WRITES_CLIPPED(job) (!FINDS_MODE && OPTION_OR(job, has_clipped_out, HAS_CLIPPED_OUT))
#define WRITES_MARKS(job) (WRITES_MASK(job) || WRITES_CLIPPED(job))
