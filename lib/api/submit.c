#include "lib/api/submit.h"

#include <string.h>

#include "lib/api/handle.h"
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"

/* A plan with a program for each of its variants. */
typedef struct built_plan {
    clrs_plan plan;
    clrs_program *programs[CLRS_MAX_VARIANTS];
    clrs_origin origin; /* of the first */
} built_plan;

/* Stops at a kernel that allows only smaller work-groups than its variant has, and then lowers `*max_group`. */
static clrs_status build_variants(const clrs_handle *handle, built_plan *built, size_t *max_group)
{
    for (unsigned i = 0; i < built->plan.variant_count; i++) {
        const clrs_variant *const variant = &built->plan.variants[i];
        clrs_origin origin = CLRS_FROM_MEMORY;
        const clrs_status status = clrs_programs_get(handle->programs, variant, &built->programs[i], &origin);
        if (status != CLRS_OK)
            return status;
        if (i == 0)
            built->origin = origin;
        if (clrs_program_facts_of(built->programs[i])->max_group < variant->base.group) {
            *max_group = clrs_smaller(*max_group, variant->base.group) / 2;
            break;
        }
    }
    return CLRS_OK;
}

/* Whether the plan is a small job's, and has a variant that is neither built nor worth building yet. */
static bool should_share(const clrs_handle *handle, const clrs_profile *profile, const clrs_plan *plan)
{
    if (profile->shares_programs || plan->keys >= profile->small_job_keys)
        return false;
    bool all_pay = true;
    for (unsigned i = 0; i < plan->variant_count; i++)
        all_pay &= clrs_programs_would_pay(handle->programs, &plan->variants[i], plan->keys,
                                           CLRS_SMALL_JOBS_IN_A_BUILD * profile->small_job_keys);
    return !all_pay;
}

/* The task is planned again if it should share programs, and if a built kernel allows smaller work-groups than its
 * device does. The caller releases the plan, also after a failure. */
static clrs_status plan_and_build(const clrs_handle *handle, clrs_planner *planner, const void *task, bool is_ahead,
                                  built_plan *built)
{
    for (clrs_profile profile = handle->profile;; clrs_release_plan(&built->plan)) {
        clrs_start_plan(&built->plan, is_ahead);
        clrs_status status = planner(task, &profile, &built->plan);
        if (status == CLRS_OK)
            status = clrs_check_parameters(&built->plan, &profile);
        if (status != CLRS_OK)
            return status;
        if (should_share(handle, &profile, &built->plan)) {
            profile.shares_programs = true;
            continue;
        }

        const size_t planned_group = profile.max_group;
        status = build_variants(handle, built, &profile.max_group);
        if (status != CLRS_OK || profile.max_group == planned_group)
            return status;
        if (profile.max_group == 0)
            return clrs_fail(CLRS_UNSUPPORTED, "the device allows no work-group for one of the job's kernels");
    }
}

clrs_status clrs_check_destination(const clrs_handle *handle, const clrs_destination *to)
{
    if (!handle)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "handle is NULL");
    if (!to->queue)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "queue is NULL");
    if (!to->wait_count != !to->wait_list)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "wait_count is %u, but wait_list is %sNULL", to->wait_count,
                         to->wait_list ? "not " : "");
    cl_context context = NULL;
    cl_device_id device = NULL;
    cl_int status = clGetCommandQueueInfo(to->queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    if (status == CL_SUCCESS)
        status = clGetCommandQueueInfo(to->queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    if (status == CL_SUCCESS && (context != handle->context || device != handle->device_id))
        return clrs_fail(CLRS_INVALID_ARGUMENT, "queue belongs to another %s than the handle",
                         context != handle->context ? "context" : "device");
    return clrs_check_call(status, "clGetCommandQueueInfo");
}

clrs_status clrs_submit(clrs_handle *handle, clrs_planner *planner, const void *task, const clrs_destination *to)
{
    if (!task)
        return clrs_launch_nothing(handle->context, to);
    built_plan built;
    clrs_status status = plan_and_build(handle, planner, task, false, &built);
    if (status == CLRS_OK)
        status = clrs_launch_plan(handle, &built.plan, built.programs, to);
    clrs_release_plan(&built.plan);
    return status;
}

clrs_status clrs_check_preparation(const clrs_handle *handle, const clrs_info *info)
{
    if (!handle)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "handle is NULL");
    if (info && info->struct_size < sizeof info->struct_size)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "info->struct_size is %zu: set it to sizeof(clrs_info)",
                         info->struct_size);
    return CLRS_OK;
}

clrs_status clrs_build_ahead(clrs_handle *handle, clrs_planner *planner, const void *task, clrs_info *info)
{
    clrs_info found = {.source = "", .origin = CLRS_FROM_MEMORY};
    if (task) {
        built_plan built;
        const clrs_status status = plan_and_build(handle, planner, task, true, &built);
        clrs_release_plan(&built.plan);
        if (status != CLRS_OK)
            return status;
        if (built.plan.variant_count > 0) {
            const clrs_program_facts *const facts = clrs_program_facts_of(built.programs[0]);
            found = (clrs_info){0, facts->source, facts->private_bytes, facts->comparators, built.origin};
        }
    }
    if (info) {
        found.struct_size = info->struct_size;
        memcpy(info, &found, clrs_smaller(found.struct_size, sizeof found));
    }
    return CLRS_OK;
}
