/* clrs for CUDA programs: the jobs of <clrs_core.h>, enqueued on your own streams and memory.
 *
 *     clrs_handle *clrs;
 *     clrs_cuda_create(0, &clrs);
 *     clrs_cuda_enqueue(clrs, stream, CLRS_SORT,
 *                       CLRS_JOB(.type = CLRS_F32, .length = 9, .count = 1000, .keys = clrs_cuda_view(data, 36000)));
 *     clrs_destroy(clrs);
 *
 * This needs neither CUDA's headers nor its libraries to build. At run time it needs a driver for CUDA 12 or later, and
 * NVRTC, CUDA's run-time compiler, for any kernel that is not yet in the disk cache. No call changes the calling
 * thread's current device or context.
 */
#ifndef CLRS_CUDA_H
#define CLRS_CUDA_H

#include "clrs_core.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Handles ---- */

/* Makes a handle for the GPU that cudaSetDevice knows by this number, in its primary context, which is the one that the
 * CUDA runtime uses. That context and the kernels stay loaded until the process ends, so work that is enqueued and
 * graphs that are captured outlive the handle.
 *
 * clrs_prepare, clrs_run and their like take the handle too. Where a job of clrs_run has CUDA memory among its views,
 * it runs on the legacy default stream. */
clrs_status clrs_cuda_create(int device, clrs_handle **handle);

/* Names a file that may be NVRTC's library. When the handle first compiles, it takes the first NVRTC that suits the GPU
 * and its driver: of the files named here, then on the system's search path, then in /usr/local/cuda. If $CLRS_NVRTC
 * names a file, only that one is tried. */
clrs_status clrs_cuda_add_nvrtc(clrs_handle *handle, const char *path);

/* ---- Views ---- */

/* A packed view of `bytes` bytes of the GPU's own or managed memory. For any other layout, set its layout, offset and
 * strides afterwards. Bounds and overlap are checked within those bytes, so with negative strides `data` is still the
 * lowest address. An output is written although `data` is const. NULL gives an absent view. */
static inline clrs_view clrs_cuda_view(const void *data, size_t bytes)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a plain cast would warn that it drops the const
    clrs_view view = {NULL, 0, 0, 0, 0, CLRS_PACKED, NULL, (void *)(uintptr_t)data, data ? bytes : 0};
    return view;
}

/* The same for a filter. */
static inline clrs_grid clrs_cuda_grid(const void *data, size_t bytes)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): likewise
    clrs_grid grid = {NULL, NULL, 0, {0}, CLRS_PACKED, (void *)(uintptr_t)data, data ? bytes : 0};
    return grid;
}

/* ---- Operations ----
 * Each checks the job, builds its kernels on first use, enqueues and returns, never waiting for the stream. `stream` is
 * a cudaStream_t or CUstream of the handle's device, where NULL is the legacy default stream. A job that is refused
 * writes nothing.
 *
 * Once a job has run or been prepared, it can be captured in a CUDA graph. The graph has its own scratch memory and its
 * own copy of the job's `quantiles`, `nodata`, `footprint` and `fill`, so it replays rightly whatever runs in
 * between. */

clrs_status clrs_cuda_enqueue(clrs_handle *handle, void *stream, clrs_operation operation, const clrs_job *job);
clrs_status clrs_cuda_enqueue_filter(clrs_handle *handle, void *stream, const clrs_filter_job *job);

/* ---- Scratch memory of your own ----
 * Some jobs need memory while they run. The calls above take it from a pool of the handle's, and those below from an
 * allocator that works in stream order, as cudaMallocAsync and the caching allocators of PyTorch and CuPy do. */

typedef struct clrs_cuda_allocator {
    /* Returns memory that is aligned to 16 bytes and that work enqueued on `stream` from now on may use, or NULL if
     * there is none. It is called at most once for a job, on the calling thread, with no lock held. */
    void *(*allocate)(void *context, size_t bytes, void *stream);

    /* Is called before the enqueueing call returns, so the job may not have begun: only work that is later on `stream`
     * may reuse the memory. May be NULL. */
    void (*release)(void *context, void *memory, void *stream);

    void *context;

    /* Whether memory that is allocated while `stream` is captured stays the graph's after `release`, as PyTorch's does.
     * If not, the allocator is left alone during a capture, and the graph gets allocation nodes. */
    bool serves_graphs;
} clrs_cuda_allocator;

/* A NULL `allocator` is the handle's pool. */
clrs_status clrs_cuda_enqueue_with(clrs_handle *handle, void *stream, const clrs_cuda_allocator *allocator,
                                   clrs_operation operation, const clrs_job *job);
clrs_status clrs_cuda_enqueue_filter_with(clrs_handle *handle, void *stream, const clrs_cuda_allocator *allocator,
                                          const clrs_filter_job *job);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
