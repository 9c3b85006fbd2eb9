#include "lib/run/submit.h"

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"

clrs_status clrs_check_spaces(const clrs_device *device, const clrs_work *work, bool allows_host)
{
    for (const clrs_operand *operand = work->operands; operand < work->operands + work->count; operand++) {
        const clrs_space space = operand->memory.space;
        if (space == CLRS_HOST_SPACE && space != device->space && !allows_host)
            return clrs_fail(CLRS_INVALID_ARGUMENT, "%s is host memory, which only clrs_run and clrs_run_filter take",
                             operand->name);
        if (space > CLRS_HOST_SPACE && space != device->space)
            return clrs_fail(CLRS_INVALID_ARGUMENT, "%s is %s, which a handle for %s cannot use", operand->name,
                             space == CLRS_CUDA_SPACE ? "CUDA memory" : "an OpenCL buffer", device->name);
    }
    return CLRS_OK;
}

clrs_status clrs_check_memory(const clrs_device *device, const clrs_work *work, bool allows_host)
{
    clrs_buffer_facts facts[CLRS_MAX_OPERANDS];
    clrs_status status = clrs_check_spaces(device, work, allows_host);
    for (unsigned i = 0; i < work->count && status == CLRS_OK; i++) {
        clrs_operand *const operand = &work->operands[i];
        if (!clrs_is_present(operand))
            continue;
        const bool is_in_host = operand->memory.space == CLRS_HOST_SPACE;
        status = is_in_host ? clrs_bound_host_operand(operand) : CLRS_OK;
        facts[i] = (clrs_buffer_facts){.size = operand->buffer_size,
                                       .first_byte = (uintptr_t)operand->memory.base,
                                       .address = operand->memory.base,
                                       .may_be_unmapped = work->is_captured};
        if (!is_in_host && device->driver->describe)
            status = device->driver->describe(device, operand, &facts[i]);
    }
    return status == CLRS_OK ? clrs_check_buffers(work->operands, facts, work->count) : status;
}

/* A plan with a kernel for each of its variants. */
typedef struct built_plan {
    clrs_plan plan;
    clrs_built_kernel kernels[CLRS_MAX_VARIANTS];
    clrs_program main; /* of the first */
} built_plan;

/* Stops at a kernel that allows only smaller work-groups than its variant has, and then lowers `*max_group`. */
static clrs_status build_variants(clrs_programs *programs, built_plan *built, size_t *max_group)
{
    for (unsigned i = 0; i < built->plan.variant_count; i++) {
        const clrs_variant *const variant = &built->plan.variants[i];
        clrs_program program;
        const clrs_status status = clrs_programs_get(programs, variant, &program);
        if (status != CLRS_OK)
            return status;
        if (i == 0)
            built->main = program;
        built->kernels[i] = program.kernel;
        if (program.kernel.max_group < variant->base.group) {
            *max_group = clrs_smaller(*max_group, variant->base.group) / 2;
            break;
        }
    }
    return CLRS_OK;
}

/* Whether the device came with all the plan's kernels. */
static bool find_variants(const clrs_device *device, built_plan *built)
{
    bool has_all = device->driver->find;
    for (unsigned i = 0; i < built->plan.variant_count && has_all; i++)
        has_all = device->driver->find(device, &built->plan.variants[i], &built->kernels[i]);
    return has_all;
}

/* Whether the plan has a variant that is neither built nor worth building yet. A small job that is captured counts
 * for nothing towards a build, so that it needs no other kernels than when it last ran. */
static bool should_share(const clrs_runner *runner, const clrs_work *work, const clrs_plan *plan)
{
    const size_t keys = work->is_captured && plan->keys < runner->device->profile.small_job_keys ? 0 : plan->keys;
    bool all_pay = true;
    for (unsigned i = 0; i < plan->variant_count; i++)
        all_pay &= clrs_programs_would_pay(runner->programs, &plan->variants[i], keys);
    return !all_pay;
}

/* The task is planned again if it should share programs, and if a built kernel allows smaller work-groups than its
 * device does. The caller releases the plan, also after a failure. */
static clrs_status plan_and_build(const clrs_runner *runner, const clrs_work *work, bool is_ahead, built_plan *built)
{
    built->main = (clrs_program){.source = "", .origin = CLRS_FROM_MEMORY};
    for (clrs_profile profile = runner->device->profile;; clrs_release_plan(&built->plan)) {
        clrs_start_plan(&built->plan, is_ahead);
        clrs_status status = work->task ? work->planner(work->task, &profile, &built->plan) : CLRS_OK;
        if (status == CLRS_OK)
            status = clrs_check_parameters(&built->plan, &profile);
        if (status != CLRS_OK || find_variants(runner->device, built))
            return status;
        if (!profile.shares_programs && should_share(runner, work, &built->plan)) {
            profile.shares_programs = true;
            continue;
        }

        const size_t planned_group = profile.max_group;
        status = build_variants(runner->programs, built, &profile.max_group);
        if (status != CLRS_OK || profile.max_group == planned_group)
            return status;
        if (profile.max_group == 0)
            return clrs_fail(CLRS_UNSUPPORTED, "the device allows no work-group for one of the job's kernels");
    }
}

clrs_status clrs_submit(const clrs_runner *runner, const clrs_work *work, void *queue)
{
    built_plan built;
    clrs_status status = plan_and_build(runner, work, false, &built);
    if (status == CLRS_OK)
        status = runner->device->driver->launch(runner->device, queue, &built.plan, built.kernels);
    clrs_release_plan(&built.plan);
    return status;
}

clrs_status clrs_build_ahead(const clrs_runner *runner, const clrs_work *work, clrs_info *info)
{
    if (info && info->struct_size != sizeof *info)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "info->struct_size is %zu: set it to sizeof(clrs_info)",
                         info->struct_size);
    built_plan built;
    const clrs_status status = plan_and_build(runner, work, true, &built);
    clrs_release_plan(&built.plan);
    const clrs_program *const main = &built.main;
    if (status == CLRS_OK && info)
        *info = (clrs_info){sizeof *info, main->source, main->kernel.private_bytes, main->comparators, main->origin};
    return status;
}
