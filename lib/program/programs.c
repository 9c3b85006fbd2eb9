#include "lib/program/programs.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/lock.h"
#include "lib/program/cache.h"
#include "lib/program/entry.h"
#include "lib/program/source.h"

enum { BUCKETS = 256 };

struct clrs_program {
    clrs_variant variant;
    atomic_size_t wanted_for; /* the keys of the small jobs that did without it */
    clrs_program *next;       /* in its bucket */

    /* Held for the build, and after it from a launch's first argument to its enqueue. */
    clrs_lock lock;
    atomic_bool ready; /* once set, nothing below changes */
    char *source;
    cl_program program;
    cl_kernel kernel;
    clrs_program_facts facts;
};

struct clrs_programs {
    cl_context context;
    cl_device_id device;
    const clrs_driver *driver;

    clrs_lock lock; /* for what follows; never held during a call to the driver */
    char *folder;   /* "" for none */
    clrs_program *buckets[BUCKETS];
};

/* ---- Building ---- */

static void release_objects(clrs_program *program)
{
    if (program->kernel)
        clReleaseKernel(program->kernel);
    if (program->program)
        clReleaseProgram(program->program);
    program->kernel = NULL;
    program->program = NULL;
}

/* Builds `program->program` and makes its kernel. `call` names the last call made. */
static cl_int make_kernel(const clrs_programs *programs, clrs_program *program, const char **call)
{
    cl_device_id device = programs->device;
    const char *const options = clrs_driver_breaks_optimised(programs->driver, program->variant.kernel->file)
                                    ? CLRS_BUILD_OPTIONS " -cl-opt-disable"
                                    : CLRS_BUILD_OPTIONS;
    *call = "clBuildProgram";
    cl_int status = clBuildProgram(program->program, 1, &device, options, NULL, NULL);
    if (status != CL_SUCCESS)
        return status;

    *call = "clCreateKernel";
    program->kernel = clCreateKernel(program->program, CLRS_KERNEL_NAME, &status);
    if (status != CL_SUCCESS)
        return status;

    *call = "clGetKernelWorkGroupInfo";
    clrs_program_facts *const facts = &program->facts;
    status = clGetKernelWorkGroupInfo(program->kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof facts->max_group,
                                      &facts->max_group, NULL);
    if (status != CL_SUCCESS)
        return status;
    return clGetKernelWorkGroupInfo(program->kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof facts->private_bytes,
                                    &facts->private_bytes, NULL);
}

static bool build_from_disk(const clrs_programs *programs, const char *folder, clrs_program *program)
{
    program->program = clrs_cache_load(folder, programs->context, programs->device, programs->driver, program->source);
    const char *call;
    if (program->program && make_kernel(programs, program, &call) == CL_SUCCESS)
        return true;
    release_objects(program);
    return false;
}

static clrs_status fail_with_log(cl_program program, cl_device_id device, cl_int status, const char *call)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *const log = calloc(size + 1, 1);
    if (log && clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS && log[0])
        clrs_fail(status, "%s failed with %s. The build log:\n%s", call, clrs_status_string(status), log);
    else
        clrs_check_call(status, call);
    free(log);
    return status;
}

static clrs_status build_from_source(const clrs_programs *programs, clrs_program *program)
{
    cl_int status;
    program->program = clCreateProgramWithSource(programs->context, 1, &program->facts.source, NULL, &status);
    if (status != CL_SUCCESS)
        return clrs_check_call(status, "clCreateProgramWithSource");

    const char *call;
    status = make_kernel(programs, program, &call);
    if (status != CL_SUCCESS) {
        fail_with_log(program->program, programs->device, status, call);
        release_objects(program);
    }
    return status;
}

/* The cache's folder, for the caller to free. NULL if there is none, or no memory for its name. */
static char *copy_folder(clrs_programs *programs)
{
    clrs_lock_acquire(&programs->lock);
    char *const folder = programs->folder[0] ? strdup(programs->folder) : NULL;
    clrs_lock_release(&programs->lock);
    return folder;
}

/* Without `may_compile`, only the disk is tried. A failure leaves nothing behind, so the next caller tries again.
 * A new program goes to disk at once. Some drivers compile again when they are asked for a binary, and later there may
 * be no safe time for that: the handle may never be destroyed, or only once the process has begun to exit. */
static clrs_status build(clrs_programs *programs, clrs_program *program, bool may_compile, clrs_origin *origin)
{
    program->facts.source = program->source = clrs_source(&program->variant, NULL, &program->facts.comparators);
    if (!program->source)
        return clrs_out_of_memory();

    char *const folder = copy_folder(programs);
    *origin = folder && build_from_disk(programs, folder, program) ? CLRS_FROM_DISK : CLRS_FROM_SOURCE;
    const clrs_status status = *origin == CLRS_FROM_DISK ? CLRS_OK
                               : may_compile             ? build_from_source(programs, program)
                                                         : CL_INVALID_BINARY;
    if (folder && status == CLRS_OK && *origin == CLRS_FROM_SOURCE)
        clrs_cache_store(folder, program->program, programs->device, programs->driver, program->source);
    free(folder);

    if (status == CLRS_OK) {
        atomic_store(&program->ready, true);
    } else {
        free(program->source);
        program->source = NULL;
    }
    return status;
}

/* ---- Finding ---- */

/* NULL if memory ran out. */
static clrs_program *find_or_add(clrs_programs *programs, const clrs_variant *variant)
{
    /* FNV's high bits are the well mixed ones. */
    clrs_program **const bucket = &programs->buckets[(clrs_hash(variant, sizeof *variant) >> 32) % BUCKETS];
    clrs_lock_acquire(&programs->lock);
    clrs_program *program = *bucket;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): a variant has no padding
    while (program && memcmp(&program->variant, variant, sizeof *variant) != 0)
        program = program->next;
    if (!program) {
        program = calloc(1, sizeof *program);
        if (program) {
            clrs_lock_init(&program->lock);
            program->variant = *variant;
            program->next = *bucket;
            *bucket = program;
        }
    }
    clrs_lock_release(&programs->lock);
    return program;
}

static clrs_status build_once(clrs_programs *programs, clrs_program *program, bool may_compile, clrs_origin *origin)
{
    clrs_status status = CLRS_OK;
    *origin = CLRS_FROM_MEMORY;
    if (!atomic_load(&program->ready)) {
        clrs_lock_acquire(&program->lock);
        if (!atomic_load(&program->ready))
            status = build(programs, program, may_compile, origin);
        clrs_lock_release(&program->lock);
    }
    return status;
}

clrs_status clrs_programs_get(clrs_programs *programs, const clrs_variant *variant, clrs_program **program,
                              clrs_origin *origin)
{
    clrs_program *const found = find_or_add(programs, variant);
    const clrs_status status = found ? build_once(programs, found, true, origin) : clrs_out_of_memory();
    *program = status == CLRS_OK ? found : NULL;
    return status;
}

bool clrs_programs_would_pay(clrs_programs *programs, const clrs_variant *variant, size_t keys, size_t enough)
{
    clrs_program *const found = find_or_add(programs, variant);
    if (!found || atomic_load(&found->ready))
        return true;
    const size_t earlier_keys = atomic_fetch_add(&found->wanted_for, keys);
    /* Only the first such job looks on the disk. */
    clrs_origin origin;
    return earlier_keys + keys >= enough ||
           (earlier_keys == 0 && build_once(programs, found, false, &origin) == CLRS_OK);
}

const clrs_program_facts *clrs_program_facts_of(const clrs_program *program)
{
    return &program->facts;
}

/* ---- Launching ---- */

static clrs_status launch_locked(clrs_program *program, cl_command_queue queue, const clrs_launch *launch,
                                 cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    for (cl_uint i = 0; i < launch->argument_count; i++) {
        const cl_int status = clSetKernelArg(program->kernel, i, launch->arguments[i].size, launch->arguments[i].value);
        if (status != CL_SUCCESS)
            return clrs_check_call(status, "clSetKernelArg");
    }

    return clrs_check_call(clEnqueueNDRangeKernel(queue, program->kernel, 1, NULL, &launch->global_size,
                                                  &launch->local_size, wait_count, wait_list, event),
                           "clEnqueueNDRangeKernel");
}

clrs_status clrs_program_launch(clrs_program *program, cl_command_queue queue, const clrs_launch *launch,
                                cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    clrs_lock_acquire(&program->lock);
    const clrs_status status = launch_locked(program, queue, launch, wait_count, wait_list, event);
    clrs_lock_release(&program->lock);
    return status;
}

/* ---- The set ---- */

clrs_status clrs_programs_create(cl_context context, cl_device_id device, const clrs_driver *driver,
                                 clrs_programs **programs)
{
    clrs_programs *const created = calloc(1, sizeof *created);
    char *const folder = clrs_os_default_cache();
    if (!created || !folder) {
        free(folder);
        free(created);
        return clrs_out_of_memory();
    }
    clrs_lock_init(&created->lock);
    created->context = context;
    created->device = device;
    created->driver = driver;
    created->folder = folder;
    *programs = created;
    return CLRS_OK;
}

clrs_status clrs_programs_set_dir(clrs_programs *programs, const char *path)
{
    char *const folder = strdup(path ? path : "");
    if (!folder)
        return clrs_out_of_memory();
    clrs_lock_acquire(&programs->lock);
    free(programs->folder);
    programs->folder = folder;
    clrs_lock_release(&programs->lock);
    return CLRS_OK;
}

void clrs_programs_destroy(clrs_programs *programs)
{
    if (!programs)
        return;
    for (size_t i = 0; i < BUCKETS; i++) {
        for (clrs_program *program = programs->buckets[i], *next; program; program = next) {
            next = program->next;
            release_objects(program);
            clrs_lock_destroy(&program->lock);
            free(program->source);
            free(program);
        }
    }
    clrs_lock_destroy(&programs->lock);
    free(programs->folder);
    free(programs);
}
