/* A handle's built programs, one for each variant: found in memory, else on disk, else generated and built.
 * All of this but clrs_programs_destroy may be called from any number of threads at once. */
#ifndef CLRS_LIB_PROGRAM_PROGRAMS_H
#define CLRS_LIB_PROGRAM_PROGRAMS_H

#include "clrs.h"
#include "lib/api/driver.h"
#include "lib/plan/variant.h"

typedef struct clrs_programs clrs_programs;
typedef struct clrs_program clrs_program;

/* What is known of a program once it is built. */
typedef struct clrs_program_facts {
    const char *source;
    cl_ulong private_bytes;
    size_t max_group; /* CL_KERNEL_WORK_GROUP_SIZE */
    unsigned comparators;
} clrs_program_facts;

typedef struct clrs_argument {
    size_t size;
    const void *value;
} clrs_argument;

typedef struct clrs_launch {
    const clrs_argument *arguments; /* all of the kernel's, in order */
    cl_uint argument_count;
    size_t global_size;
    size_t local_size;
} clrs_launch;

/* `context`, `device` and `driver` must outlive the result. */
clrs_status clrs_programs_create(cl_context context, cl_device_id device, const clrs_driver *driver,
                                 clrs_programs **programs);

/* Accepts NULL. Never waits for a queue, and makes no driver compile. */
void clrs_programs_destroy(clrs_programs *programs);

/* As clrs_set_cache_dir. */
clrs_status clrs_programs_set_dir(clrs_programs *programs, const char *path);

/* The program lives as long as `programs`. */
clrs_status clrs_programs_get(clrs_programs *programs, const clrs_variant *variant, clrs_program **program,
                              clrs_origin *origin);

/* Whether a small job of `keys` keys should use this variant rather than a shared program. It should if the variant is
 * built or on disk, or if the jobs that have asked for it, this one included, add up to `enough` keys. */
bool clrs_programs_would_pay(clrs_programs *programs, const clrs_variant *variant, size_t keys, size_t enough);

const clrs_program_facts *clrs_program_facts_of(const clrs_program *program);

/* Sets the arguments of the program's one kernel and enqueues it. `event` may be NULL. */
clrs_status clrs_program_launch(clrs_program *program, cl_command_queue queue, const clrs_launch *launch,
                                cl_uint wait_count, const cl_event *wait_list, cl_event *event);

#endif
