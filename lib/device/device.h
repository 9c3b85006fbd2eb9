/* A device, and the table of functions through which the rest of the library uses it. Only the folders beside this file
 * call a driver. Any number of threads may call these functions at once, but for `close`. */
#pragma once

#include "lib/base/bytes.h"
#include "lib/job/buffers.h"
#include "lib/plan/plan.h"

/* Every program has this one kernel. */
#define CLRS_KERNEL_NAME "clrs_kernel"

/* Each kind of device has a struct of its own that begins with this. Tests change its figures between jobs, to take
 * every path on the device at hand. */
typedef struct clrs_device {
    const struct clrs_driver *driver;
    const char *name;
    const char *identity; /* all that a binary depends on besides its source, as text */
    const char *prelude;  /* the file of clsrc/ that its compiler needs before a kernel's own, or NULL */
    clrs_profile profile;
    clrs_space space; /* of the memory that its kernels can be given */

    /* For jobs on host memory, where that is not its space. */
    size_t memory_bytes;
    size_t chunk_bytes; /* that a chunk should move, in all its operands together */
    bool shares_memory; /* its memory is the host's, so that `wrap` costs no copy */
    bool never_shadows; /* `wrap` is known to give that memory itself. Others may work on a copy and write all back. */

    bool (*should_stop)(void *context); /* see clrs_set_interrupt */
    void *stop_context;
} clrs_device;

/* A variant that is ready to launch. */
typedef struct clrs_built_kernel {
    void *object;     /* the driver's own */
    size_t max_group; /* the most work-items that it can be launched with in a group */
    uint64_t private_bytes;
} clrs_built_kernel;

/* Rows of host memory, and where they lie back to back in a buffer of the device's. */
typedef struct clrs_transfer {
    void *host;
    size_t row_bytes, rows; /* neither is 0 */
    size_t pitch;           /* the bytes from one row to the next in host memory, if there are several */
    void *buffer;
    size_t first_byte; /* in the buffer */
    bool to_host;
} clrs_transfer;

/* The in-order queues that a device has for clrs_run. The main one is ordered with the caller's own commands. */
enum { CLRS_MAIN_QUEUE, CLRS_FIRST_CHUNK_QUEUE, CLRS_CHUNK_QUEUES = 2 };

/* A `queue` is where commands go, in a form that only the device knows. It comes from `begin`, or from the public call
 * of that kind of device. A `buffer` is the `base` of a clrs_memory in the device's space. */
typedef struct clrs_driver {
    /* Waits for nothing. Commands that are enqueued still complete. */
    void (*close)(clrs_device *device);

    /* Refuses a device that this process cannot use, as after a fork. NULL if there is no such case. */
    clrs_status (*check_usable)(void);

    /* ---- Kernels. A device has either `find`, or the four functions after it. ---- */

    /* Whether the variant was compiled with the library. */
    bool (*find)(const clrs_device *device, const clrs_variant *variant, clrs_built_kernel *kernel);

    clrs_status (*compile)(clrs_device *device, const clrs_variant *variant, const char *source,
                           clrs_built_kernel *kernel);
    /* The binary of a kernel that was just compiled, for the caller to free, or NULL. Sets no error. */
    unsigned char *(*save)(clrs_device *device, const clrs_built_kernel *kernel, size_t *size);
    /* Whether the driver accepts a binary that `save` gave. */
    bool (*load)(clrs_device *device, const clrs_variant *variant, clrs_bytes binary, clrs_built_kernel *kernel);
    void (*unload)(const clrs_built_kernel *kernel);

    /* ---- Jobs ---- */

    /* Refuses an operand in the device's space that is not its own, and corrects the facts that were presumed of it.
     * NULL where memory is plain addresses. */
    clrs_status (*describe)(const clrs_device *device, const clrs_operand *operand, clrs_buffer_facts *facts);

    /* Provides the plan's scratch memory and table, and enqueues its passes, of which there may be none. `kernels` has
     * one for each variant. A lack of memory is reported before anything is written. */
    clrs_status (*launch)(clrs_device *device, void *queue, const clrs_plan *plan, const clrs_built_kernel *kernels);

    /* Starts a series of commands on one of the device's own queues, which the calling thread must `finish`. */
    clrs_status (*begin)(clrs_device *device, unsigned queue_number, void **queue);
    /* Waits for every command of the series, even if `status` is a failure. Returns that, or else the first failure of
     * any command. */
    clrs_status (*finish)(clrs_device *device, void *queue, clrs_status status);

    /* ---- Host memory. A device whose space is the host's has none of these. ---- */

    clrs_status (*allocate)(clrs_device *device, size_t bytes, void **buffer);
    void (*release)(clrs_device *device, void *buffer);
    /* The host memory must stay as it is until the series is finished. */
    clrs_status (*transfer)(clrs_device *device, void *queue, const clrs_transfer *transfer);
    /* Under `shares_memory`: a buffer over host memory. `finish` releases it, and makes what was written visible. */
    clrs_status (*wrap)(clrs_device *device, void *queue, void *host, size_t bytes, bool is_written, void **buffer);
} clrs_driver;
