/* For both C and OpenCL C: the parameters of robust statistics. lib/plan/robust/robust.c fills them, and job.cl reads
 * them. */
#pragma once

#include "clsrc/common/job_parameters.h"

#define CENTER_MEDIAN 0
#define CENTER_MEAN 1

#define DEVIATION_STD 0
#define DEVIATION_MAD_STD 1

/* The places of sigma clipping's results in an outcome. Any other operation's result is in the first. */
#define PLACE_OF_MEAN 0
#define PLACE_OF_MEDIAN 1
#define PLACE_OF_STD 2
#define PLACE_OF_LOW 3
#define PLACE_OF_HIGH 4
#define OUTCOME_PLACES 5

/* What a general variant is told in place of constants, as in clsrc/common/options.h. */
#define EACH_ROBUST_OPTION(OPTION)                                                                                     \
    OPTION(operation, 0, 4)                                                                                            \
    OPTION(center, 4, 1)                                                                                               \
    OPTION(deviation, 5, 1)                                                                                            \
    OPTION(statistics, 6, 5)                                                                                           \
    OPTION(out_size, 11, 4)                                                                                            \
    OPTION(has_centers, 15, 1)                                                                                         \
    OPTION(has_mask_out, 16, 1)                                                                                        \
    OPTION(has_clipped_out, 17, 1)                                                                                     \
    OPTION(has_zero_sigma, 18, 1)

typedef struct robust_options {
    EACH_ROBUST_OPTION(OPTION_FIELD)
} robust_options;

/* The buffers are JOB_BUFFERS. A job has at most one of `centers`, `mask_out` and `clipped_out`, which travels as
 * `indices_out`. Its `rounds` travel as `k`. */
typedef struct robust_numbers {
    job_numbers job;
    /* Each has 32 bits, the less significant first.
     * - Sigma clipping: `sigma_lower` and `sigma_upper`, each as a float and a zero, or for 64-bit keys as a double.
     * - The MAD's `scale` and the biweight's `tuning`: the same, in the first two.
     * - A trimmed mean: `proportion` times 2^96, and then how many it cuts from each end of `job.length` keys. */
    number_t parameters[4];
    number_t ddof;
} robust_numbers;
