#include "lib/program/programs.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/lock.h"
#include "lib/program/cache.h"
#include "lib/program/source.h"

enum { BUCKETS = 256 };

/* A variant that some job has asked for. */
typedef struct program_slot {
    clrs_variant variant;
    atomic_size_t wanted_for;  /* the keys of the small jobs that did without it */
    struct program_slot *next; /* in its bucket */
    clrs_lock lock;            /* held for the build */
    atomic_bool ready;         /* once set, nothing below changes */
    char *source;
    clrs_program program;
} program_slot;

struct clrs_programs {
    clrs_device *device;
    clrs_lock lock; /* for what follows; never held during a call to the driver */
    char *folder;   /* "" for none */
    program_slot *buckets[BUCKETS];
};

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
static clrs_status build(clrs_programs *programs, program_slot *slot, bool may_compile, clrs_origin *origin)
{
    clrs_device *const device = programs->device;
    clrs_program *const program = &slot->program;
    char *const source = clrs_source(&slot->variant, device->prelude, &program->comparators);
    if (!source)
        return clrs_out_of_memory();

    char *const folder = copy_folder(programs);
    const bool is_on_disk = folder && clrs_cache_load(folder, device, &slot->variant, source, &program->kernel);
    const clrs_status status = is_on_disk    ? CLRS_OK
                               : may_compile ? device->driver->compile(device, &slot->variant, source, &program->kernel)
                                             : CLRS_BUILD_FAILURE;
    if (folder && status == CLRS_OK && !is_on_disk)
        clrs_cache_store(folder, device, source, &program->kernel);
    free(folder);
    if (status != CLRS_OK) {
        free(source);
        return status;
    }
    program->source = slot->source = source;
    *origin = is_on_disk ? CLRS_FROM_DISK : CLRS_FROM_SOURCE;
    atomic_store(&slot->ready, true);
    return CLRS_OK;
}

static clrs_status build_once(clrs_programs *programs, program_slot *slot, bool may_compile, clrs_origin *origin)
{
    clrs_status status = CLRS_OK;
    if (!atomic_load(&slot->ready)) {
        clrs_lock_acquire(&slot->lock);
        if (!atomic_load(&slot->ready))
            status = build(programs, slot, may_compile, origin);
        clrs_lock_release(&slot->lock);
    }
    return status;
}

/* Every job comes here, so this takes whole constants, in a sum whose products do not wait for each other. */
static size_t bucket_of(const clrs_variant *variant)
{
    const uint32_t golden = 0x9E3779B9;
    uint32_t sum = 0;
    for (uint32_t i = 0; i < CLRS_MAX_CONSTANTS; i++)
        sum += variant->constants[i] * (golden >> i % 16 | 1);
    return (sum * golden >> 16) % BUCKETS;
}

/* NULL if memory ran out. */
static program_slot *find_or_add(clrs_programs *programs, const clrs_variant *variant)
{
    program_slot **const bucket = &programs->buckets[bucket_of(variant)];
    clrs_lock_acquire(&programs->lock);
    program_slot *slot = *bucket;
    while (slot && !clrs_is_same_variant(&slot->variant, variant))
        slot = slot->next;
    if (!slot && (slot = calloc(1, sizeof *slot))) {
        clrs_lock_init(&slot->lock);
        slot->variant = *variant;
        slot->next = *bucket;
        *bucket = slot;
    }
    clrs_lock_release(&programs->lock);
    return slot;
}

clrs_status clrs_programs_get(clrs_programs *programs, const clrs_variant *variant, clrs_program *program)
{
    const clrs_device *const device = programs->device;
    *program = (clrs_program){.source = "", .origin = CLRS_FROM_MEMORY};
    if (device->driver->find)
        return device->driver->find(device, variant, &program->kernel)
                   ? CLRS_OK
                   : clrs_fail(CLRS_UNSUPPORTED, "the library was built without the kernel of %s that the job needs",
                               variant->kernel->file);

    clrs_origin origin = CLRS_FROM_MEMORY;
    program_slot *const slot = find_or_add(programs, variant);
    if (!slot)
        return clrs_out_of_memory();
    const clrs_status status = build_once(programs, slot, true, &origin);
    if (status == CLRS_OK)
        *program = slot->program;
    program->origin = origin;
    return status;
}

bool clrs_programs_would_pay(clrs_programs *programs, const clrs_variant *variant, size_t keys)
{
    const clrs_device *const device = programs->device;
    if (device->driver->find)
        return device->driver->find(device, variant, &(clrs_built_kernel){0});
    if (keys >= device->profile.small_job_keys)
        return true;
    program_slot *const slot = find_or_add(programs, variant);
    if (!slot || atomic_load(&slot->ready))
        return true;
    const size_t earlier_keys = atomic_fetch_add(&slot->wanted_for, keys);
    /* Only the first such job looks on the disk. */
    return earlier_keys + keys >= CLRS_SMALL_JOBS_IN_A_BUILD * device->profile.small_job_keys ||
           (earlier_keys == 0 && build_once(programs, slot, false, &(clrs_origin){0}) == CLRS_OK);
}

clrs_status clrs_programs_create(clrs_device *device, clrs_programs **programs)
{
    clrs_programs *const created = calloc(1, sizeof *created);
    char *const folder = clrs_os_default_cache();
    if (!created || !folder) {
        free(folder);
        free(created);
        return clrs_out_of_memory();
    }
    clrs_lock_init(&created->lock);
    created->device = device;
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
    for (size_t i = 0; i < BUCKETS; i++) {
        for (program_slot *slot = programs->buckets[i], *next; slot; slot = next) {
            next = slot->next;
            if (atomic_load(&slot->ready))
                programs->device->driver->unload(&slot->program.kernel);
            clrs_lock_destroy(&slot->lock);
            free(slot->source);
            free(slot);
        }
    }
    clrs_lock_destroy(&programs->lock);
    free(programs->folder);
    free(programs);
}
