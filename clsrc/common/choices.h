/* For both C and OpenCL C: the values of the common constants that are choices. They are macros so that `#if` can test
 * them, and lib/plan asserts that they agree with the host's enumerations. */
#pragma once

#define TARGET_GPU 0
#define TARGET_CPU 1

#define MEDIAN_MEAN 0
#define MEDIAN_LOWER 1
#define MEDIAN_UPPER 2

#define METHOD_LINEAR 0
#define METHOD_LOWER 1
#define METHOD_HIGHER 2
#define METHOD_NEAREST 3
#define METHOD_MIDPOINT 4
#define METHOD_AVERAGED_INVERTED_CDF 6

#define OPERATION_SORT 1
#define OPERATION_SELECT 3
#define OPERATION_MEDIAN 4
#define OPERATION_REARRANGE 5
#define OPERATION_QUANTILE 6
#define OPERATION_SIGMA_CLIP 7
#define OPERATION_MAD 8
#define OPERATION_TRIMMED_MEAN 9
#define OPERATION_BIWEIGHT 10
#define OPERATION_MODE 11

#define MIDDLE_NOT 0
#define MIDDLE_OR_NAN 1
#define MIDDLE_OF_NUMBERS 2

#define RAGGED_NOT 0
#define RAGGED_LENGTHS 1
#define RAGGED_OFFSETS 2
