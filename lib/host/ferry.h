/* Runs a job in chunks. A ferry takes one chunk to the device, has it worked on, and brings the results back, all on a
 * queue of its own. It has a hold for each of the job's operands. The ferries of a fleet take turns, so that the host's
 * copies, the transfers each way and the kernels overlap. */
#ifndef CLRS_LIB_HOST_FERRY_H
#define CLRS_LIB_HOST_FERRY_H

#include "lib/host/places.h"
#include "lib/host/runner.h"

/* A ferry's room for one operand. */
typedef struct clrs_hold {
    cl_mem buffer; /* on the device */
    size_t capacity;

    /* Host memory of that capacity for items that must be gathered, or NULL until then. Up to the size of a chunk it is
     * a mapped buffer, which drivers pin and can transfer by themselves. Beyond that, pinning would cost more than it
     * saves. */
    unsigned char *staging;
    cl_mem pinned;

    clrs_box destination; /* if present, where the staged items go when the ferry is back */
} clrs_hold;

typedef struct clrs_ferry {
    const clrs_runner *runner;
    cl_command_queue queue;
    size_t first, count; /* its chunk: a run of the job's arrays, or of a filter's slices */
    cl_event job, last;  /* of the chunk's job, and of the ferry's return; NULL while it is idle */
    clrs_hold holds[CLRS_MAX_OPERANDS];
} clrs_ferry;

/* A job as a series of chunks. Each function is given `state`. */
typedef struct clrs_route {
    void *state;
    size_t total;       /* of the arrays or slices */
    size_t least_bytes; /* in the largest of the chunks that cannot be split */
    size_t good_bytes;  /* below which a chunk of this job wastes much of its work, or 0 */
    bool uses_buffers;  /* the job has buffers of the caller's, so every ferry must use the runner's own queue */

    /* Rounds `*count` down to a size that a chunk from `first` can have, and returns the bytes that it would move. */
    size_t (*measure)(void *state, size_t first, size_t *count);

    /* Enqueues the ferry's chunk with its transfers, and sets `ferry->job`. */
    clrs_status (*load)(void *state, clrs_ferry *ferry);

    /* Optional: takes the results that were fetched with clrs_download. */
    void (*unload)(void *state, const clrs_ferry *ferry);
} clrs_route;

/* `piece` names what `least_bytes` are of, for the refusal of a job that is too large. */
clrs_status clrs_run_chunks(clrs_runner *runner, const clrs_route *route, const char *piece);

/* Accepts NULL. */
void clrs_fleet_destroy(const clrs_runner *runner, struct clrs_fleet *fleet);

/* ---- For a route's `load`: bytes that it arranges itself ---- */

/* Gives a hold a buffer and staging memory of at least this size. */
clrs_status clrs_reserve(clrs_ferry *ferry, unsigned hold, size_t bytes);

/* Enqueue a transfer of the hold's first bytes, between its staging memory and its buffer. */
clrs_status clrs_upload(const clrs_ferry *ferry, unsigned hold, size_t bytes);
clrs_status clrs_download(const clrs_ferry *ferry, unsigned hold, size_t bytes);

/* ---- For a route's `load`: boxes of host memory ---- */

/* The bytes that a box takes on the device: those of its items, or of its extent if that is less, as it is for a
 * sliding window. */
size_t clrs_cargo_bytes(const clrs_box *box);

/* Makes room for the box in a hold, and says in `placed` where that is. With `sends`, its items go there. */
clrs_status clrs_place(clrs_ferry *ferry, unsigned hold, const clrs_box *box, bool sends, clrs_box *placed);

/* Has the items of a box that was placed in this hold come back to it. */
clrs_status clrs_fetch(clrs_ferry *ferry, unsigned hold, const clrs_box *box);

#endif
