#include "lib/plan/sort/cpu/short.h"

#include "clsrc/sort/cpu/short/parameters.h"
#include "gen/network/network.h"
#include "lib/base/arithmetic.h"
#include "lib/plan/sort/access.h"
#include "lib/plan/sort/cpu/general.h"
#include "lib/plan/sort/kernels.h"
#include "lib/plan/sort/short.h"

enum {
    MEDIUM_CAPACITY = 4096,
    MEDIUM_PART_BYTES = 128, /* of values, for each slice of the medium kernel */
    FEWEST_IN_LANES = 4,     /* arrays; fewer would leave most of a general variant's lanes idle */
    FEWEST_EXACT = 64,       /* arrays that repay the search of a catalog for their exact variant */
};

static bool is_general(const clrs_task *task, const clrs_profile *profile)
{
    return profile->has_catalog && (profile->shares_programs || task->ragged || task->job.count < FEWEST_EXACT ||
                                    task->finds_middle || task->job.length > CLRS_NET_MAX_WIRES);
}

/* A sort is here a selection of all ranks. Values and ragged arrays are left to the long kernels. */
static void generalise(const clrs_task *task, clrs_sort_constants *constants)
{
    clrs_generalise(&constants->base, &constants->job);
    if (task->operation == CLRS_SORT)
        constants->job.operation = OPERATION_SELECT;
    if (!task->ragged)
        constants->job.ragged = RAGGED_NOT;
    constants->job.value_parts = constants->job.part_size = 0;
    constants->network = CLRS_NETWORK_BEST;
    constants->keys_access = ACCESS_EITHER;
    constants->keys_out_access = clrs_gives_statistics(task->operation) ? ACCESS_DIRECT : ACCESS_EITHER;
    constants->indices_out_access = constants->base.stable ? ACCESS_EITHER : ACCESS_NONE;
    constants->mask_access = constants->job.has_mask ? ACCESS_EITHER : ACCESS_NONE;
}

/* One exact variant of a catalog serves any mask, `nodata` and counts, with NaNs skipped or not. */
static void generalise_absence(const clrs_profile *profile, clrs_sort_constants *constants)
{
    constants->base.is_general = constants->job.has_mask = constants->job.has_nodata = constants->job.has_counts = true;
    constants->base.skip_nan = constants->job.all_packed = false;
    constants->job.out_index_size = sizeof(int64_t);
    constants->mask_access = ACCESS_DIRECT;
    constants->base.lanes = (unsigned)clrs_smaller(profile->vector_bytes / constants->base.code_size, 16);
}

/* Its capacity follows from the device's local memory, and may be 0. */
static clrs_sort_constants medium_kernel(const clrs_task *task, const clrs_profile *profile)
{
    clrs_sort_constants constants = clrs_common_sort_constants(task, profile);
    constants.is_medium = true;
    constants.wires = constants.base.position_size ? 8 : 16; /* about as many vectors as a CPU has registers */
    constants.ranks = constants.wires;
    if (profile->has_catalog) {
        generalise(task, &constants);
    } else {
        clrs_choose_value_parts(&constants.job, MEDIUM_PART_BYTES / constants.wires);
        clrs_choose_accesses(task, profile, &constants);
    }
    constants.capacity = MEDIUM_CAPACITY;
    while (constants.capacity > 0 && clrs_local_bytes(&constants) > profile->local_bytes)
        constants.capacity /= 2;
    return constants;
}

static clrs_sort_constants general_rearrange(const clrs_task *task, const clrs_profile *profile)
{
    clrs_sort_constants constants = clrs_common_sort_constants(task, profile);
    generalise(task, &constants);
    constants.wires = constants.ranks = constants.capacity = 16;
    constants.in_slices = true;
    return constants;
}

/* A catalog has the medium kernel only for what is usually asked of short arrays. */
static bool suits_general_medium(const clrs_task *task)
{
    const clrs_job *const job = &task->job;
    if (task->ragged || job->length == 0 || job->count < FEWEST_IN_LANES)
        return false;
    if (clrs_gives_statistics(task->operation))
        return !job->result_type || job->result_type == job->type || job->result_type == CLRS_F64;
    return (!job->skip_nan || task->finds_middle) && !clrs_has(task, CLRS_VALUES_OUT) &&
           (!clrs_has(task, CLRS_INDICES_OUT) || job->index_type == CLRS_I64);
}

/* Beyond this, a long kernel on a transposed copy beats sorting columns in the lanes. Positions leave fewer lanes. */
static size_t longest_column(const clrs_task *task)
{
    const bool sorts = task->operation == CLRS_SORT;
    if (task->ragged || (sorts && clrs_has(task, CLRS_VALUES_OUT)))
        return SIZE_MAX;
    if (!clrs_has(task, CLRS_INDICES_OUT))
        return sorts ? SIZE_MAX : 1024;
    return sorts ? 1280 / clrs_item_size(&task->job, CLRS_KEYS) : 160;
}

/* An array in each lane is faster where arrays are short and alike, or lie side by side so that a vector of them is one
 * load, as far as local memory holds them. */
bool clrs_takes_short_on_cpu(const clrs_task *task, const clrs_profile *profile)
{
    if (profile->target != CLRS_CPU)
        return false;
    if (task->operation == CLRS_REARRANGE)
        return true;
    if (is_general(task, profile) && !suits_general_medium(task))
        return false;
    if (task->finds_middle && task->job.length > medium_kernel(task, profile).capacity)
        return false;
    const bool is_short = task->job.length <= CLRS_NET_MAX_WIRES;
    if (task->ragged == CLRS_BY_OFFSETS || !clrs_has_closer_arrays(&task->operands[CLRS_KEYS]))
        return !task->ragged && is_short;
    if (task->job.length > longest_column(task))
        return false;
    return is_short || task->job.length <= medium_kernel(task, profile).capacity;
}

static clrs_status choose_kernel(const clrs_task *task, const clrs_profile *profile, clrs_sort_constants *constants)
{
    if (!is_general(task, profile) && !task->finds_middle && clrs_suits_short_kernel(task, profile)) {
        const clrs_status status = clrs_choose_short_kernel(task, profile, constants);
        if (profile->has_catalog && clrs_has_absent_keys(task))
            generalise_absence(profile, constants);
        return status;
    }
    *constants = task->operation == CLRS_REARRANGE ? general_rearrange(task, profile) : medium_kernel(task, profile);
    return CLRS_OK;
}

clrs_status clrs_plan_short_on_cpu(const clrs_task *task, const clrs_profile *profile, clrs_plan *plan)
{
    enum { GROUPS_A_CORE = 16 };
    clrs_sort_constants constants;
    const clrs_status status = choose_kernel(task, profile, &constants);
    if (status != CLRS_OK)
        return status;
    const unsigned variant = clrs_add_sort_variant(plan, &constants);
    if (plan->is_ahead)
        return CLRS_OK;
    const job_buffers buffers = clrs_job_buffers(task);
    const cpu_short_numbers numbers = {.job = clrs_cpu_job_numbers(task, &constants.base, &constants.job),
                                       .options = clrs_job_options(task)};
    /* A key costs less here than in a long sort. */
    CLRS_ADD_PASS(plan, variant, clrs_cpu_groups(profile, plan->keys / 2, GROUPS_A_CORE), buffers, numbers);
    return CLRS_OK;
}
