/* For both C and OpenCL C: what a general variant is told when it runs, where any other has constants. A device with no
 * compiler needs such variants, since it has only a few hundred kernels for all jobs: see lib/plan/catalog.h.
 *
 * The options travel in one number. Each is OPTION(name, first bit, bits), and stands for the constant of its name. */
#pragma once

#define EACH_JOB_OPTION(OPTION)                                                                                        \
    OPTION(is_unsigned, 0, 1)                                                                                          \
    OPTION(fraction_bits, 1, 6)                                                                                        \
    OPTION(descending, 7, 1)                                                                                           \
    OPTION(skip_nan, 8, 1)                                                                                             \
    OPTION(ragged, 9, 2)                                                                                               \
    OPTION(offset_size, 11, 4)                                                                                         \
    OPTION(out_index_size, 15, 4)                                                                                      \
    OPTION(part_size, 19, 3)                                                                                           \
    OPTION(value_parts, 22, 5)                                                                                         \
    OPTION(median, 27, 2)                                                                                              \
    OPTION(is_median, 29, 1) /* a general variant for quantiles or selections also gives medians */                    \
    OPTION(has_nodata, 30, 1)                                                                                          \
    OPTION(is_time, 31, 1)

#define OPTION_FIELD(name, first, bits) unsigned name;
typedef struct job_options {
    EACH_JOB_OPTION(OPTION_FIELD)
} job_options;
