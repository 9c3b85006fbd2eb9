/* Runs a job in chunks. Each chunk goes to the device, is worked on and comes back, all on one queue. Two queues take
 * turns, so that the host's copies, the transfers and the kernels overlap. */
#pragma once

#include <stdatomic.h>

#include "lib/host/layout.h"
#include "lib/run/submit.h"

/* Where a chunk's part of one operand lies. */
typedef struct clrs_chunk_buffer {
    void *buffer; /* on the device */
    size_t capacity;
    unsigned char *staging;   /* host memory of that capacity for items that must be gathered, or NULL until then */
    clrs_operand destination; /* if present, where the staged items go when the chunk is back */
} clrs_chunk_buffer;

typedef struct clrs_chunk {
    const clrs_runner *runner;
    void *queue;
    size_t first, count; /* a run of the job's arrays, or of a filter's slices; the count is 0 while it is idle */
    clrs_chunk_buffer buffers[CLRS_MAX_OPERANDS];
} clrs_chunk;

/* The CLRS_CHUNK_QUEUES chunks of the latest job, which a handle keeps for their buffers. NULL at first. */
typedef _Atomic(clrs_chunk *) clrs_spare_chunks;

/* How a job is cut up. Each function is given `state`. */
typedef struct clrs_chunking {
    const void *state;
    const clrs_work *work;
    size_t total;       /* of the arrays or slices */
    const char *least;  /* what the largest of the chunks that cannot be split is, for a message */
    size_t least_bytes; /* in that */
    size_t good_bytes;  /* below which a chunk of this job wastes much of its work, or 0 */

    /* Rounds `*count` to a size that a chunk from `first` can have, and returns the bytes that it would move. */
    size_t (*measure)(const void *state, size_t first, size_t *count);

    /* Enqueues the chunk with its transfers. */
    clrs_status (*start)(const void *state, clrs_chunk *chunk);

    /* Optional: takes the results that came back by clrs_transfer_staging. */
    void (*collect)(const void *state, const clrs_chunk *chunk);
} clrs_chunking;

clrs_status clrs_run_chunks(const clrs_runner *runner, clrs_spare_chunks *spare, const clrs_chunking *job);

/* Accepts NULL. */
void clrs_free_chunks(clrs_device *device, clrs_chunk *chunks);

/* ---- For `start`: operands in host memory ---- */

/* The bytes that an operand takes on the device: those of its items, or of its extent if that is less, as it is for a
 * sliding window. */
size_t clrs_device_bytes(const clrs_operand *operand);

/* Moves `operand` to one of the chunk's buffers. With `sends`, its items go there too. */
clrs_status clrs_move_to_device(clrs_chunk *chunk, unsigned buffer, bool sends, clrs_operand *operand);

/* Has the items that were given this buffer come back to `operand`. */
clrs_status clrs_fetch(clrs_chunk *chunk, unsigned buffer, const clrs_operand *operand);

/* ---- For `start`: items that it arranges itself ---- */

/* Moves `operand` to a buffer that has staging memory too, in its compact form. */
clrs_status clrs_reserve(clrs_chunk *chunk, unsigned buffer, clrs_operand *operand);

/* Enqueues a transfer between the first bytes of a buffer and those of its staging memory. */
clrs_status clrs_transfer_staging(const clrs_chunk *chunk, unsigned buffer, size_t bytes, bool to_host);
