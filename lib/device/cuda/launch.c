#include "lib/device/cuda/launch.h"

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/device/cuda/memory.h"
#include "lib/device/cuda/modules.h"
#include "lib/device/cuda/tables.h"

enum { SPACING = 256, LEAST_ALIGNMENT = 16, MOST_GROUPS = INT32_MAX };

/* A plan's scratch buffers and its table, in one allocation. */
typedef struct scratch {
    unsigned char *memory;
    size_t size;                    /* SIZE_MAX if it is more */
    size_t offsets[CLRS_TABLE + 1]; /* by clrs_memory.temporary */
} scratch;

static void append(scratch *all, unsigned temporary, size_t size)
{
    all->offsets[temporary] = all->size;
    if (__builtin_add_overflow(all->size, clrs_saturated_product(clrs_divide_up(size, SPACING), SPACING), &all->size))
        all->size = SIZE_MAX;
}

static scratch lay_out(const clrs_plan *plan)
{
    scratch all = {0};
    append(&all, CLRS_TABLE, plan->table ? plan->table_size : 0);
    for (unsigned i = 0; i < plan->scratch_count; i++)
        append(&all, i + 1, plan->scratch_sizes[i]);
    return all;
}

static clrs_status allocate(const clrs_cuda_device *device, const clrs_cuda_queue *to, scratch *all)
{
    const clrs_cuda_allocator *const allocator = to->allocator;
    void *memory = NULL;
    clrs_status status = CLRS_OK;
    if (!allocator)
        status = clrs_cuda_pool_allocate(device, all->size, to->stream, &memory);
    else if (!(memory = allocator->allocate(allocator->context, all->size, to->stream)))
        status = clrs_fail(CLRS_OUT_OF_DEVICE_MEMORY,
                           "the allocator lacks the %zu bytes of scratch memory that the job needs: free some of the "
                           "GPU's memory, or split the job",
                           all->size);
    else if ((uintptr_t)memory % LEAST_ALIGNMENT)
        status = clrs_fail(CLRS_INVALID_ARGUMENT, "the allocator gave %p, which is not aligned to %d bytes", memory,
                           LEAST_ALIGNMENT);
    all->memory = memory;
    return status;
}

static clrs_status release(const clrs_cuda_queue *to, void *memory, clrs_status status)
{
    if (to->allocator && to->allocator->release)
        to->allocator->release(to->allocator->context, memory, to->stream);
    const int result = to->allocator ? 0 : clrs_cu.MemFreeAsync(memory, to->stream);
    return status == CLRS_OK ? clrs_check_cuda_call(result, "cuMemFreeAsync") : status;
}

static clrs_status launch_pass(void *stream, const clrs_pass *pass, const clrs_base_constants *constants,
                               const clrs_cuda_function *kernel, const scratch *all)
{
    void *addresses[CLRS_MAX_BUFFERS], *parameters[CLRS_MAX_BUFFERS + 1];
    for (unsigned i = 0; i < pass->buffer_count; i++) {
        const clrs_memory *const buffer = &pass->buffers[i];
        addresses[i] = buffer->temporary && all->memory ? all->memory + all->offsets[buffer->temporary] : buffer->base;
        parameters[i] = &addresses[i];
    }
    union {
        uint32_t narrow[CLRS_MAX_NUMBERS];
        uint64_t wide[CLRS_MAX_NUMBERS];
    } numbers;
    for (unsigned i = 0; i < pass->number_count; i++) {
        if (constants->index_size == sizeof(uint64_t))
            numbers.wide[i] = pass->numbers[i];
        else
            numbers.narrow[i] = (uint32_t)pass->numbers[i];
    }
    parameters[pass->buffer_count] = &numbers;
    return CLRS_CU(LaunchKernel, kernel->function, (unsigned)pass->groups, 1, 1, constants->group, 1, 1, 0, stream,
                   parameters, NULL);
}

static clrs_status enqueue(const clrs_cuda_device *device, void *stream, const clrs_plan *plan,
                           const clrs_built_kernel *kernels, const scratch *all)
{
    clrs_status status = CLRS_OK;
    if (plan->table)
        status = clrs_cuda_write_table(device, stream, all->memory + all->offsets[CLRS_TABLE], plan->table,
                                       plan->table_size);
    for (unsigned i = 0; i < plan->scratch_count && status == CLRS_OK; i++)
        if (plan->zeroed_sizes[i])
            status = CLRS_CU(MemsetD32Async, all->memory + all->offsets[i + 1], 0,
                             plan->zeroed_sizes[i] / sizeof(uint32_t), stream);
    for (const clrs_pass *pass = plan->passes; pass < plan->passes + plan->pass_count && status == CLRS_OK; pass++)
        status = launch_pass(stream, pass, &plan->variants[pass->variant].base, kernels[pass->variant].object, all);
    return status;
}

clrs_status clrs_cuda_launch(clrs_device *device, void *queue, const clrs_plan *plan, const clrs_built_kernel *kernels)
{
    const clrs_cuda_device *const own = clrs_as_cuda(device);
    const clrs_cuda_queue *const to = queue;
    if (plan->pass_count == 0)
        return CLRS_OK;
    for (const clrs_pass *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++)
        if (pass->groups > MOST_GROUPS)
            return clrs_fail(CLRS_UNSUPPORTED, "the job needs %zu work-groups, and CUDA launches at most %d: split it",
                             pass->groups, MOST_GROUPS);
    clrs_cuda_scope scope;
    clrs_status status = clrs_cuda_enter(own, &scope);
    if (status != CLRS_OK)
        return status;
    scratch all = lay_out(plan);
    if (all.size)
        status = allocate(own, to, &all);
    if (status == CLRS_OK)
        status = enqueue(own, to->stream, plan, kernels, &all);
    if (all.memory)
        status = release(to, all.memory, status);
    clrs_cuda_leave(&scope);
    return status;
}
