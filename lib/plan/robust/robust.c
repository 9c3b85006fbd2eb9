#include "lib/plan/robust/robust.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "clsrc/common/choices.h"
#include "gen/common/key_type.h"
#include "lib/base/error.h"
#include "lib/job/fields.h"

_Static_assert(OPERATION_SIGMA_CLIP == CLRS_SIGMA_CLIP && OPERATION_MAD == CLRS_MAD &&
                   OPERATION_TRIMMED_MEAN == CLRS_TRIMMED_MEAN && OPERATION_BIWEIGHT == CLRS_BIWEIGHT &&
                   OPERATION_MODE == CLRS_MODE,
               "kernels number the operations as clrs.h does");
_Static_assert(CENTER_MEDIAN == CLRS_CENTER_MEDIAN && CENTER_MEAN == CLRS_CENTER_MEAN &&
                   DEVIATION_STD == CLRS_DEVIATION_STD && DEVIATION_MAD_STD == CLRS_DEVIATION_MAD_STD,
               "kernels number the centers and the deviations as clrs.h does");
_Static_assert(1 << PLACE_OF_MEAN == CLRS_CLIP_MEAN && 1 << PLACE_OF_MEDIAN == CLRS_CLIP_MEDIAN &&
                   1 << PLACE_OF_STD == CLRS_CLIP_STD && 1 << PLACE_OF_LOW == CLRS_CLIP_LOW &&
                   1 << PLACE_OF_HIGH == CLRS_CLIP_HIGH,
               "an outcome has its results in the order of clrs.h");

const clrs_constant clrs_robust_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/robust/constants.inc"
    {NULL, NULL},
};

static bool computes_in_doubles(const clrs_task *task)
{
    return CLRS_IN_ARITHMETIC >> task->operation & 1 && clrs_item_size(&task->job, CLRS_KEYS) == 8;
}

clrs_status clrs_check_doubles(const clrs_task *task, const clrs_profile *profile)
{
    if (computes_in_doubles(task) && !profile->has_doubles)
        return clrs_fail(CLRS_UNSUPPORTED, "%s of 64-bit keys needs doubles, which the device lacks",
                         clrs_operation_name(task->operation));
    if (clrs_has(task, CLRS_CENTERS) && !profile->has_int64)
        return clrs_fail(CLRS_UNSUPPORTED, "centers needs 64-bit integers, which the device lacks");
    return CLRS_OK;
}

clrs_robust_constants clrs_task_robust_constants(const clrs_task *task, const clrs_profile *profile)
{
    const clrs_job *const job = &task->job;
    const clrs_key_type *const key = clrs_key_type_of(job->type);
    const bool computes = task->operation != CLRS_MODE;
    return (clrs_robust_constants){
        .has_doubles = computes && profile->has_doubles && profile->has_int64,
        .number_is_real = computes && (key->fraction_bits || key->size < 4),
        .center = job->center,
        .deviation = job->deviation,
        .has_zero_sigma = task->operation == CLRS_SIGMA_CLIP && (job->sigma_lower == 0 || job->sigma_upper == 0),
        .statistics = task->operation == CLRS_SIGMA_CLIP ? job->statistics : 1,
        .out_size = clrs_has(task, CLRS_KEYS_OUT) ? (uint32_t)clrs_item_size(job, CLRS_KEYS_OUT) : 4,
        .has_centers = clrs_has(task, CLRS_CENTERS),
        .has_mask_out = clrs_has(task, CLRS_MASK_OUT),
        .has_clipped_out = clrs_has(task, CLRS_CLIPPED_OUT),
    };
}

static void put_factor(const clrs_task *task, double factor, number_t parts[2])
{
    const float narrow = factor > FLT_MAX ? INFINITY : (float)factor;
    uint32_t narrow_bits;
    uint64_t bits;
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    memcpy(&bits, &factor, sizeof factor);
    parts[0] = computes_in_doubles(task) ? bits & UINT32_MAX : narrow_bits;
    parts[1] = computes_in_doubles(task) ? bits >> 32 : 0;
}

/* Bits beyond the 96th belong to proportions too small to cut a key. */
static void put_proportion(double proportion, size_t length, number_t parts[4])
{
    parts[3] = (number_t)(proportion * (double)length);
    for (unsigned i = 3; i-- > 0;) {
        proportion *= 0x1p32;
        parts[i] = (number_t)proportion;
        proportion -= (double)parts[i];
    }
}

robust_numbers clrs_robust_numbers(const clrs_task *task, const clrs_job_constants *constants)
{
    const clrs_job *const job = &task->job;
    robust_numbers numbers = {.job = clrs_job_numbers(task, constants), .ddof = job->ddof};
    numbers.job.k = job->rounds;
    if (task->operation == CLRS_SIGMA_CLIP) {
        put_factor(task, job->sigma_lower, numbers.parameters);
        put_factor(task, job->sigma_upper, numbers.parameters + 2);
    } else if (task->operation == CLRS_TRIMMED_MEAN) {
        put_proportion(job->proportion, numbers.job.length, numbers.parameters);
    } else {
        put_factor(task, job->tuning != 0 ? job->tuning : job->scale != 0 ? job->scale : 1, numbers.parameters);
    }
    return numbers;
}
