#include "lib/device/host/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/device/host/compiled.h"
#include "lib/device/host/memory.h"
#include "lib/device/host/pool.h"
#include "lib/device/host/system.h"
#include "lib/plan/catalog.h"

enum { MOST_THREADS = 1024 };

typedef struct host_device {
    clrs_device device;
    const clrs_compiled_set *kernels;
    char name[32];
} host_device;

/* ---- Jobs ---- */

static bool find(const clrs_device *device, const clrs_variant *variant, clrs_built_kernel *kernel)
{
    const clrs_compiled_kernel *const found = clrs_find_compiled(((const host_device *)device)->kernels, variant);
    *kernel = (clrs_built_kernel){.max_group = 1};
    memcpy(&kernel->object, &found, sizeof kernel->object); /* which is only ever read */
    return found != NULL;
}

/* The caller's local memory, and then the plan's scratch. SIZE_MAX if that is too much to count. */
static size_t workspace_bytes(const clrs_plan *plan)
{
    size_t bytes = CLRS_LOCAL_MEMORY_BYTES;
    for (unsigned i = 0; i < plan->scratch_count; i++)
        if (__builtin_add_overflow(bytes, clrs_array_pitch(plan->scratch_sizes[i]), &bytes))
            return SIZE_MAX;
    return bytes;
}

static clrs_status launch(clrs_device *device, void *queue, const clrs_plan *plan, const clrs_built_kernel *kernels)
{
    (void)queue;
    const size_t bytes = workspace_bytes(plan);
    unsigned char *const workspace = clrs_borrow_workspace(bytes);
    if (!workspace)
        return clrs_fail(CLRS_OUT_OF_HOST_MEMORY, "out of memory for the job's %zu bytes of scratch", bytes);

    void *scratch[CLRS_MAX_SCRATCH];
    size_t used = CLRS_LOCAL_MEMORY_BYTES;
    for (unsigned i = 0; i < plan->scratch_count; i++)
        scratch[i] = memset(clrs_place_array(workspace, &used, plan->scratch_sizes[i]), 0, plan->zeroed_sizes[i]);

    clrs_host_call call = {.threads = device->profile.compute_units,
                           .local_memory = workspace,
                           .should_stop = device->should_stop,
                           .context = device->stop_context};
    for (const clrs_pass *pass = plan->passes; pass < plan->passes + plan->pass_count && !call.is_stopping; pass++) {
        void *buffers[CLRS_MAX_BUFFERS];
        for (unsigned i = 0; i < pass->buffer_count; i++) {
            const clrs_memory *const memory = &pass->buffers[i];
            buffers[i] = memory->temporary == CLRS_TABLE ? plan->table
                         : memory->temporary             ? scratch[memory->temporary - 1]
                                                         : memory->base;
        }
        const clrs_compiled_kernel *const kernel = kernels[pass->variant].object;
        clrs_run_pass(&call, &(clrs_host_pass){kernel->entry, buffers, pass->numbers, pass->groups});
    }

    clrs_forget_arrays(workspace, used);
    clrs_return_workspace(workspace);
    return call.is_stopping ? clrs_fail(CLRS_INTERRUPTED, "the job was interrupted") : CLRS_OK;
}

/* A launch returns when it is done, so there is nothing to queue or to wait for. */
static clrs_status begin(clrs_device *device, unsigned queue_number, void **queue)
{
    (void)queue_number;
    *queue = device;
    return CLRS_OK;
}

static clrs_status finish(clrs_device *device, void *queue, clrs_status status)
{
    (void)device;
    (void)queue;
    return status;
}

/* ---- Opening and closing ---- */

static void close_host(clrs_device *device)
{
    clrs_free_kept_workspaces();
    free(device);
}

static const clrs_driver driver = {
    .close = close_host, .find = find, .launch = launch, .begin = begin, .finish = finish};

/* The number that `text` starts with, if the text ends there or goes on with one of `separators`. Else 0. */
static unsigned read_threads(const char *text, const char *separators)
{
    char *end = NULL;
    const long number = text ? strtol(text, &end, 10) : 0;
    return number > 0 && strchr(separators, *end) ? (unsigned)clrs_smaller((size_t)number, MOST_THREADS) : 0;
}

static clrs_status choose_threads(unsigned *threads)
{
    const char *const own = getenv("CLRS_THREADS");
    if (own && *own) {
        *threads = read_threads(own, "");
        return *threads ? CLRS_OK
                        : clrs_fail(CLRS_INVALID_ARGUMENT, "CLRS_THREADS is \"%.40s\", not a number from 1 up", own);
    }
    /* OpenMP's may be a list, for nested loops. It is not ours to refuse. */
    *threads = read_threads(getenv("OMP_NUM_THREADS"), ", ");
    if (*threads == 0)
        *threads = (unsigned)clrs_smaller(clrs_count_processors(), MOST_THREADS);
    return CLRS_OK;
}

static clrs_status check_wanted_set(const char *name, clrs_instruction_set set)
{
    if (set == CLRS_INSTRUCTION_SETS)
        return clrs_fail(CLRS_INVALID_ARGUMENT, "CLRS_INSTRUCTION_SET is \"%.40s\", not sse4.2, avx2, avx512 or neon",
                         name);
    if (!clrs_cpu_runs(set))
        return clrs_fail(CLRS_DEVICE_NOT_FOUND, "CLRS_INSTRUCTION_SET is %s, which this CPU does not run", name);
    if (clrs_compiled_sets[set].count == 0)
        return clrs_fail(CLRS_DEVICE_NOT_FOUND,
                         "CLRS_INSTRUCTION_SET is %s, which this build of clrs left out. Build it with "
                         "-Dinstruction_sets=all.",
                         name);
    return CLRS_OK;
}

static clrs_status choose_set(clrs_instruction_set *chosen)
{
    const char *const wanted = getenv("CLRS_INSTRUCTION_SET");
    if (wanted && *wanted) {
        *chosen = clrs_instruction_set_named(wanted);
        return check_wanted_set(wanted, *chosen);
    }
    const char *needed = NULL;
    for (*chosen = CLRS_INSTRUCTION_SETS; *chosen > 0;) {
        if (clrs_compiled_sets[--*chosen].count == 0)
            continue;
        if (clrs_cpu_runs(*chosen))
            return CLRS_OK;
        needed = clrs_instruction_set_name(*chosen);
    }
    if (needed)
        return clrs_fail(CLRS_DEVICE_NOT_FOUND,
                         "the built-in device was compiled for %s, which this CPU does not run. Build clrs on this "
                         "machine, or with -Dinstruction_sets=all. The least that it needs is SSE4.2 or NEON.",
                         needed);
    return clrs_fail(CLRS_DEVICE_NOT_FOUND,
                     "this build of clrs left out the built-in device, which needs clang 14 or later to compile, for "
                     "x86-64 or Arm64. Install clang, and build clrs again with -Dbuiltin=enabled.");
}

clrs_status clrs_open_host(clrs_device **device)
{
    clrs_instruction_set set = CLRS_INSTRUCTION_SETS;
    unsigned threads = 0;
    clrs_status status = choose_set(&set);
    if (status == CLRS_OK)
        status = choose_threads(&threads);
    if (status != CLRS_OK)
        return status;

    host_device *const host = malloc(sizeof *host);
    if (!host)
        return clrs_out_of_memory();
    *host = (host_device){.device = {.driver = &driver,
                                     .name = host->name,
                                     .identity = host->name,
                                     .profile = clrs_catalog_profile(clrs_vector_bytes(set), threads),
                                     .space = CLRS_HOST_SPACE},
                          .kernels = &clrs_compiled_sets[set]};
    snprintf(host->name, sizeof host->name, "host (%s)", clrs_instruction_set_name(set));
    *device = &host->device;
    return CLRS_OK;
}
