#include "lib/plan/sort/cpu/general.h"

#include "clsrc/common/choices.h"
#include "gen/common/key_type.h"

enum { WIDEST_PART = 4 };

void clrs_generalise(clrs_base_constants *base, clrs_job_constants *job)
{
    const bool gives_statistics = clrs_gives_statistics((clrs_operation)job->operation);
    base->is_general = true;
    base->descending = base->skip_nan = false;
    base->median = MEDIAN_MEAN;
    if (!gives_statistics)
        base->is_unsigned = base->fraction_bits = base->is_time = 0;
    *job = (clrs_job_constants){
        .operation = gives_statistics ? OPERATION_QUANTILE : job->operation,
        .ragged = RAGGED_OFFSETS,
        .offset_size = sizeof(uint64_t),
        .has_keys_out = true,
        .has_indices = base->stable,
        .out_index_size = sizeof(int64_t),
        .value_parts = base->stable,
        .part_size = base->stable ? WIDEST_PART : 0,
        .has_mask = gives_statistics,
        .has_nodata = gives_statistics,
        .has_counts = gives_statistics,
    };
}

static clrs_job_constants constants_as_options(const clrs_task *task)
{
    clrs_job_constants constants = clrs_task_job_constants(task);
    clrs_choose_value_parts(&constants, WIDEST_PART);
    return constants;
}

uint32_t clrs_job_options(const clrs_task *task)
{
    const clrs_key_type *const key = clrs_key_type_of(task->job.type);
    const clrs_job_constants constants = constants_as_options(task);
    const job_options options = {
        .is_unsigned = key->kind == CLRS_KEY_UNSIGNED,
        .fraction_bits = key->fraction_bits,
        .is_time = key->kind == CLRS_KEY_TIME,
        .descending = task->job.descending,
        .skip_nan = task->job.skip_nan && (key->fraction_bits || key->kind == CLRS_KEY_TIME),
        .ragged = constants.ragged,
        .offset_size = constants.offset_size,
        .out_index_size = constants.out_index_size,
        .part_size = constants.part_size,
        .value_parts = constants.value_parts,
        .median = task->job.median,
        .is_median = task->operation == CLRS_MEDIAN || task->finds_middle,
        .has_nodata = constants.has_nodata,
    };
    uint32_t number = 0;
    EACH_JOB_OPTION(CLRS_PUT_OPTION)
    return number;
}

job_numbers clrs_cpu_job_numbers(const clrs_task *task, const clrs_base_constants *base, const clrs_job_constants *job)
{
    if (!base->is_general)
        return clrs_job_numbers(task, job);
    const clrs_job_constants constants = constants_as_options(task);
    job_numbers numbers = clrs_job_numbers(task, &constants);
    if (task->operation == CLRS_MEDIAN)
        numbers.k = 1;
    if (task->operation == CLRS_SORT && job->operation == OPERATION_SELECT)
        numbers.k = task->job.length;
    return numbers;
}
