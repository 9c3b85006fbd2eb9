/* Streams, graphs, allocators and errors on a real GPU. Without one, this is skipped. The kernels' results are
 * tested far more widely by clrs-bench --check --cuda. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/api/handle.h"
#include "lib/device/cuda/calls.h"
#include "test/cuda/check.h"
#include "test/support/timing.h"

enum { SKIPPED = 77, LONG = 300001, BYTES = LONG * sizeof(int32_t), QUANTILES = 201, RADIUS = 20, THREADS = 4 };

/* What a caller of the library has, besides the functions in clrs_cu. */
// clang-format off
#define CALLERS_CALLS(X) \
    X(CtxGetCurrent, , (void **context)) \
    X(MemAlloc, _v2, (void **memory, size_t bytes)) \
    X(MemAllocAsync, , (void **memory, size_t bytes, void *stream)) \
    X(MemAllocManaged, , (void **memory, size_t bytes, unsigned flags)) \
    X(MemFree, _v2, (void *memory)) \
    X(LaunchHostFunc, , (void *stream, void (*function)(void *), void *argument)) \
    X(StreamBeginCapture, _v2, (void *stream, int mode)) \
    X(StreamEndCapture, , (void *stream, void **graph)) \
    X(GraphInstantiateWithFlags, , (void **executable, void *graph, unsigned long long flags)) \
    X(GraphLaunch, , (void *executable, void *stream)) \
    X(GraphDestroy, , (void *graph)) \
    X(GraphExecDestroy, , (void *executable))
// clang-format on

static struct {
#define POINTER_TO(name, suffix, parameters) int(*name) parameters; // NOLINT(bugprone-macro-parentheses)
    CALLERS_CALLS(POINTER_TO)
} cu;

#define CU(name, ...) CHECK_OK(clrs_check_cuda_call(cu.name(__VA_ARGS__), "cu" #name))

static clrs_handle *clrs;
static void *context;

/* A stream with memory for a few jobs on one long array. Its keys are a permutation of first, first + 1 and so on, so
 * the answers are known. */
typedef struct bench {
    void *stream, *keys, *sorted, *quantiles, *filtered;
    int32_t first, host_keys[LONG], result[LONG];
} bench;

static void *device_memory(size_t bytes)
{
    void *memory = NULL;
    CU(MemAlloc, &memory, bytes);
    return memory;
}

static void upload(void *stream, void *to, const void *from, size_t bytes)
{
    CHECK_OK(CLRS_CU(MemcpyHtoDAsync, to, from, bytes, stream));
    CHECK_OK(CLRS_CU(StreamSynchronize, stream));
}

static void download(void *stream, void *to, void *from, size_t bytes)
{
    CHECK_OK(CLRS_CU(MemcpyDtoHAsync, to, from, bytes, stream));
    CHECK_OK(CLRS_CU(StreamSynchronize, stream));
}

static void shuffle(bench *b, int32_t first)
{
    b->first = first;
    for (int64_t i = 0; i < LONG; i++)
        b->host_keys[i] = first + (int32_t)((i * 7919 + first) % LONG);
    upload(b->stream, b->keys, b->host_keys, BYTES);
}

static bench *open_bench(int32_t first)
{
    bench *const b = must_calloc(1, sizeof *b);
    CHECK_OK(CLRS_CU(StreamCreate, &b->stream, CLRS_CU_STREAM_NON_BLOCKING));
    b->keys = device_memory(BYTES);
    b->sorted = device_memory(BYTES);
    b->quantiles = device_memory(BYTES);
    b->filtered = device_memory(BYTES);
    shuffle(b, first);
    return b;
}

static void close_bench(bench *b)
{
    CU(MemFree, b->keys);
    CU(MemFree, b->sorted);
    CU(MemFree, b->quantiles);
    CU(MemFree, b->filtered);
    CHECK_OK(CLRS_CU(StreamDestroy, b->stream));
    free(b);
}

/* Between them the jobs have scratch memory, zeroed scratch memory and both kinds of table. */
static void submit_jobs(clrs_handle *handle, const bench *b, const clrs_cuda_allocator *allocator, bool only_prepares)
{
    double quantiles[QUANTILES];
    for (int i = 0; i < QUANTILES; i++)
        quantiles[i] = (double)i / (QUANTILES - 1);
    clrs_job sort = *CLRS_JOB(.type = CLRS_I32, .length = LONG, .count = 1, .keys = clrs_cuda_view(b->keys, BYTES),
                              .keys_out = clrs_cuda_view(b->sorted, BYTES));
    clrs_job quantile = sort;
    quantile.keys_out = clrs_cuda_view(b->quantiles, BYTES);
    quantile.quantiles = quantiles;
    quantile.k = QUANTILES;
    quantile.method = CLRS_METHOD_NEAREST;
    /* The greatest of every other key of the window. */
    unsigned char footprint[4 * RADIUS + 1];
    for (size_t i = 0; i < sizeof footprint; i++)
        footprint[i] = i % 2 == 0;
    const clrs_filter_job filter =
        *CLRS_FILTER_JOB(.type = CLRS_I32, .axes = 1, .shape = {LONG}, .window = {sizeof footprint},
                         .footprint = footprint, .has_rank = true, .rank = (size_t)2 * RADIUS,
                         .border = CLRS_BORDER_WRAP, .keys = clrs_cuda_grid(b->keys, BYTES),
                         .keys_out = clrs_cuda_grid(b->filtered, BYTES));
    if (only_prepares) {
        CHECK_OK(clrs_prepare(handle, CLRS_SORT, &sort, NULL));
        CHECK_OK(clrs_prepare(handle, CLRS_QUANTILE, &quantile, NULL));
        CHECK_OK(clrs_prepare_filter(handle, &filter, NULL));
    } else {
        CHECK_OK(clrs_cuda_enqueue_with(handle, b->stream, allocator, CLRS_SORT, &sort));
        CHECK_OK(clrs_cuda_enqueue_with(handle, b->stream, allocator, CLRS_QUANTILE, &quantile));
        CHECK_OK(clrs_cuda_enqueue_filter_with(handle, b->stream, allocator, &filter));
    }
}

static void check_jobs(bench *b)
{
    size_t unsorted = 0, wrong_quantiles = 0, wrong_windows = 0;
    download(b->stream, b->result, b->sorted, BYTES);
    for (int32_t i = 0; i < LONG; i++)
        unsorted += b->result[i] != b->first + i;
    download(b->stream, b->result, b->quantiles, BYTES);
    for (int32_t i = 0; i < QUANTILES; i++)
        wrong_quantiles += b->result[i] != b->first + i * ((LONG - 1) / (QUANTILES - 1));
    download(b->stream, b->result, b->filtered, BYTES);
    for (int32_t i = 0; i < LONG; i++) {
        int32_t greatest = INT32_MIN;
        for (int32_t step = -RADIUS; step <= RADIUS; step++) {
            const int32_t key = b->host_keys[(i + 2 * step + LONG) % LONG];
            greatest = key > greatest ? key : greatest;
        }
        wrong_windows += b->result[i] != greatest;
    }
    CHECK(unsorted == 0);
    CHECK(wrong_quantiles == 0);
    CHECK(wrong_windows == 0);
}

/* ---- Streams ---- */

static void *work_with_no_context(void *argument)
{
    for (int i = 0; i < 20; i++)
        submit_jobs(clrs, argument, NULL, false);
    void *current = &context;
    CU(CtxGetCurrent, &current);
    CHECK(current == NULL);
    return NULL;
}

static void threads_share_a_handle_and_keep_their_contexts(void)
{
    bench *benches[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        benches[i] = open_bench(1000 * i);
        CHECK(pthread_create(&threads[i], NULL, work_with_no_context, benches[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        check_jobs(benches[i]);
        close_bench(benches[i]);
    }
}

static atomic_bool is_gate_open, has_gate_given_up;

static void gate(void *unused)
{
    (void)unused;
    for (int ms = 0; ms < 5000 && !is_gate_open; ms++)
        nanosleep(&(struct timespec){0, 1000000}, NULL);
    has_gate_given_up = !is_gate_open;
}

static void neither_enqueueing_nor_closing_waits(void)
{
    bench *const b = open_bench(5);
    clrs_handle *handle = NULL;
    CHECK_OK(clrs_cuda_create(0, &handle));
    submit_jobs(handle, b, NULL, true);
    CU(LaunchHostFunc, b->stream, gate, NULL);
    submit_jobs(handle, b, NULL, false);
    CHECK(!has_gate_given_up);
    clrs_destroy(handle);
    CHECK(!has_gate_given_up);
    is_gate_open = true;
    check_jobs(b);
    close_bench(b);
}

/* ---- Graphs ---- */

static void begin_capture(void *stream)
{
    CU(StreamBeginCapture, stream, 0); /* the strictest mode */
}

static void *end_capture(void *stream)
{
    void *graph = NULL, *executable = NULL;
    CU(StreamEndCapture, stream, &graph);
    CU(GraphInstantiateWithFlags, &executable, graph, 0);
    CU(GraphDestroy, graph);
    return executable;
}

static void a_graph_replays_on_new_keys(void)
{
    void *stream = NULL, *passing = NULL;
    int32_t *const memory = device_memory(5 * sizeof *memory), found[2] = {0};
    clrs_job job = *CLRS_JOB(.type = CLRS_I32, .length = 3, .count = 1, .k = 1, .descending = true,
                             .keys = clrs_cuda_view(memory, 12), .keys_out = clrs_cuda_view(memory + 3, 4),
                             .indices_out = clrs_cuda_view(memory + 4, 4));
    CHECK_OK(CLRS_CU(StreamCreate, &stream, 0));
    upload(stream, memory, (int32_t[]){2, 9, 4}, 12);
    CHECK_OK(clrs_cuda_enqueue(clrs, stream, CLRS_SELECT, &job));
    download(stream, found, memory + 3, sizeof found);
    CHECK(found[0] == 9 && found[1] == 1);

    /* The job goes first into memory that the graph allocates itself. */
    begin_capture(stream);
    CU(MemAllocAsync, &passing, 4, stream);
    clrs_job first = job;
    first.keys_out = clrs_cuda_view(passing, 4);
    CHECK_OK(clrs_cuda_enqueue(clrs, stream, CLRS_SELECT, &first));
    CHECK_OK(CLRS_CU(MemFreeAsync, passing, stream));
    CHECK_OK(clrs_cuda_enqueue(clrs, stream, CLRS_SELECT, &job));
    void *const graph = end_capture(stream);
    upload(stream, memory, (int32_t[]){8, 1, 3}, 12);
    CU(GraphLaunch, graph, stream);
    download(stream, found, memory + 3, sizeof found);
    CHECK(found[0] == 8 && found[1] == 0);
    CU(GraphExecDestroy, graph);
    CU(MemFree, memory);
    CHECK_OK(CLRS_CU(StreamDestroy, stream));
}

/* Hands out the parts of one allocation, and never reuses them. */
typedef struct arena {
    unsigned char *next;
    size_t left;
} arena;

static void *take(void *from, size_t bytes, void *stream)
{
    (void)stream;
    arena *const own = from;
    if (bytes > own->left)
        return NULL;
    own->left -= bytes;
    own->next += bytes;
    return own->next - bytes;
}

static void replay_among_other_jobs(const clrs_cuda_allocator *allocator)
{
    bench *const captured = open_bench(1), *const other = open_bench(2);
    clrs_handle *handle = NULL;
    CHECK_OK(clrs_cuda_create(0, &handle));
    submit_jobs(handle, captured, NULL, true);
    begin_capture(captured->stream);
    submit_jobs(handle, captured, allocator, false);
    submit_jobs(handle, other, NULL, false);
    void *const graph = end_capture(captured->stream);
    for (int32_t round = 0; round < 4; round++) {
        shuffle(captured, 100 * round);
        submit_jobs(handle ? handle : clrs, other, NULL, false);
        CU(GraphLaunch, graph, captured->stream);
        submit_jobs(handle ? handle : clrs, other, NULL, false);
        check_jobs(captured);
        check_jobs(other);
        if (round == 1) {
            clrs_destroy(handle);
            handle = NULL;
        }
    }
    CU(GraphExecDestroy, graph);
    close_bench(captured);
    close_bench(other);
}

static void a_graph_of_prepared_jobs_outlives_other_jobs_and_its_handle(void)
{
    replay_among_other_jobs(NULL);
}

static void a_graph_keeps_the_memory_of_an_allocator(void)
{
    enum { ARENA_BYTES = 256 << 20, SKEW = 16 };
    unsigned char *const memory = device_memory(ARENA_BYTES);
    CHECK_OK(CLRS_CU(MemsetD32Async, memory, 0xA5A5A5A5, ARENA_BYTES / 4, NULL));
    CHECK_OK(CLRS_CU(StreamSynchronize, NULL));
    arena own = {memory + SKEW, ARENA_BYTES - SKEW};
    replay_among_other_jobs(&(clrs_cuda_allocator){take, NULL, &own, true});
    CHECK(own.next > memory + BYTES);
    CU(MemFree, memory);
}

/* ---- Memory ---- */

static void a_lack_of_memory_leaves_the_gpu_usable(void)
{
    /* The job would write far outside its buffer, if it were given the terabytes of scratch memory that it needs.
     * The planner asks for those only if it believes that the GPU has them. */
    clrs->runner.device->profile.buffer_bytes = (uint64_t)1 << 50;
    bench *const b = open_bench(7);
    const size_t count = (size_t)1 << 12, length = (size_t)1 << 28;
    const clrs_job *const job = CLRS_JOB(.type = CLRS_I32, .length = length, .count = count,
                                         .keys = clrs_cuda_view(b->keys, count * length * sizeof(int32_t)));
    arena none = {0};
    CHECK_FAILS(
        clrs_cuda_enqueue_with(clrs, b->stream, &(clrs_cuda_allocator){take, NULL, &none, false}, CLRS_SORT, job),
        CLRS_OUT_OF_DEVICE_MEMORY, "split the job");
    CHECK_FAILS(clrs_cuda_enqueue(clrs, b->stream, CLRS_SORT, job), CLRS_OUT_OF_DEVICE_MEMORY, "split the job");
    submit_jobs(clrs, b, NULL, false);
    check_jobs(b);
    close_bench(b);
}

static void managed_memory_is_taken_and_host_memory_refused(void)
{
    int32_t host[] = {3, 1, 2};
    void *managed = NULL;
    CU(MemAllocManaged, &managed, sizeof host, 1);
    memcpy(managed, host, sizeof host);
    clrs_job job = *CLRS_JOB(.type = CLRS_I32, .length = 3, .count = 1, .keys = clrs_cuda_view(host, sizeof host));
    CHECK_FAILS(clrs_cuda_enqueue(clrs, NULL, CLRS_SORT, &job), CLRS_INVALID_ARGUMENT, "not a GPU's memory");
    job.keys = clrs_cuda_view(managed, sizeof host);
    CHECK_OK(clrs_run(clrs, CLRS_SORT, &job));
    CHECK(memcmp(managed, (int32_t[]){1, 2, 3}, sizeof host) == 0);
    CU(MemFree, managed);
}

/* The medians across three frames, in several chunks that are each a part of every frame. */
static void clrs_run_takes_host_memory(void)
{
    const size_t pixels = 9000000;
    int32_t *const frames = must_calloc(3 * pixels, sizeof *frames), *const medians =
                                                                         must_calloc(pixels, sizeof *medians);
    for (size_t i = 0; i < 3 * pixels; i++)
        frames[i] = (int32_t)(i % pixels + (i / pixels + i % pixels) % 3);
    clrs_job job = *CLRS_JOB(.type = CLRS_I32, .length = 3, .count = pixels, .keys = clrs_host(frames),
                             .keys_out = clrs_host(medians));
    job.keys.layout = CLRS_INTERLEAVED;
    CHECK_OK(clrs_run(clrs, CLRS_MEDIAN, &job));
    size_t wrong = 0;
    for (size_t i = 0; i < pixels; i++)
        wrong += medians[i] != (int32_t)i + 1;
    CHECK(wrong == 0);
    free(frames);
    free(medians);
}

static void use_after_fork(void)
{
    CHECK_FAILS(clrs_cuda_enqueue(clrs, NULL, CLRS_SORT, CLRS_JOB(.type = CLRS_I32)), CLRS_DEVICE_NOT_AVAILABLE,
                "forked");
}

static void a_forked_child_is_refused(void)
{
    check_in_child(use_after_fork);
}

int main(void)
{
    const clrs_status status = clrs_cuda_create(0, &clrs);
    if (status != CLRS_OK) {
        fprintf(stderr, "%s\n", clrs_last_error());
        return status == CLRS_DEVICE_NOT_FOUND ? SKIPPED : EXIT_FAILURE;
    }
    void *const driver = dlopen("libcuda.so.1", RTLD_NOW), *current = &context;
#define LOAD(name, suffix, parameters) memcpy(&cu.name, &(void *){dlsym(driver, "cu" #name #suffix)}, sizeof(void *));
    CALLERS_CALLS(LOAD)
    CU(CtxGetCurrent, &current);
    CHECK(current == NULL);
    CHECK_OK(CLRS_CU(DevicePrimaryCtxRetain, &context, 0));
    CHECK_OK(CLRS_CU(CtxPushCurrent, context));

    RUN(a_graph_replays_on_new_keys);
    RUN(threads_share_a_handle_and_keep_their_contexts);
    RUN(neither_enqueueing_nor_closing_waits);
    RUN(a_graph_of_prepared_jobs_outlives_other_jobs_and_its_handle);
    RUN(a_graph_keeps_the_memory_of_an_allocator);
    RUN(managed_memory_is_taken_and_host_memory_refused);
    RUN(clrs_run_takes_host_memory);
    RUN(a_forked_child_is_refused);
    RUN(a_lack_of_memory_leaves_the_gpu_usable);

    CU(CtxGetCurrent, &current);
    CHECK(current == context);
    clrs_destroy(clrs);
    return check_result();
}
