/* A GPU's radix sort and counting sort, whose arrays are longer than most of the drawn jobs'. These plan for a device
 * with few registers, whose kernels build quickly and whose tiles are short. */
#include <stdlib.h>
#include <string.h>

#include "lib/api/handle.h"
#include "test/lib/fixture.h"
#include "test/support/hard_keys.h"

enum { TILE = 1024 }; /* of keys of up to 32 bits, on the device below */

/* A CPU's driver runs work-groups on threads, so there they may wait for earlier ones. Where they cannot, the radix
 * sort begins at longer arrays. */
static clrs_profile small_gpu(bool waits)
{
    clrs_profile gpu = rig_shape(&the, SHAPE_GPU);
    gpu.register_bytes = 48;
    gpu.compute_units = 1;
    gpu.groups_can_wait = waits && (gpu.groups_can_wait || the.native.target == CLRS_CPU);
    return gpu;
}

static unsigned char *contents(host_job *h, role which)
{
    return h->buffers[h->buffer_of[which]].before;
}

/* Guards against a change in the planner that would leave these tests to the merges. */
static void assert_runs_with(const char *kernel, host_job *h)
{
    clrs_job job = h->job;
    cl_mem stand_in = device_buffer(&the.device, 1, NULL);
    for (role which = KEYS; which < ROLES; which++)
        job_view(&job, which)->buffer = host_job_has(h, which) ? stand_in : NULL;
    clrs_info info = {.struct_size = sizeof info};
    assert_int_equal(rig_prepare(&the, h->operation, &job, &info), CLRS_OK);
    device_release(&the.device, stand_in);
    assert_non_null(strstr(info.source, kernel));
    assert_runs(h);
    host_job_free(h);
}

/* A job whose arrays have each kind of keys in turn, and then kinds that are full of ties, zeros and NaNs. */
static host_job hard_job(clrs_operation operation, const clrs_job *job, unsigned views)
{
    host_job h = plain_job(operation, job, views);
    const size_t size = key_size(job->type);
    uint64_t *const drawn = must_calloc(job->length, sizeof *drawn);
    rng r = {job->length};
    for (size_t a = 0; a < job->count; a++) {
        unsigned char *const keys = contents(&h, KEYS) + a * job->length * size;
        if (a % 2) {
            hard_keys_fill(job->type, a / 2 % HARDSHIPS, &r, keys, job->length);
            continue;
        }
        keys_draw(job->type, &r, drawn, job->length);
        for (size_t i = 0; i < job->length; i++)
            key_store(job->type, keys + i * size, drawn[i]);
    }
    free(drawn);
    return h;
}

static void bare_keys_of_every_kind(void **state)
{
    (void)state;
    for (cl_bool waits = 0; waits < 2; waits++) {
        rig_pretend(&the, small_gpu(waits));
        const size_t whole_tiles = (size_t)(small_gpu(waits).groups_can_wait ? 17 : 33) * TILE;
        for (size_t length = whole_tiles - 1; length <= whole_tiles + 1; length++) {
            const size_t count = length > whole_tiles && waits ? 2 * HARDSHIPS : 1;
            host_job h = hard_job(CLRS_SORT, CLRS_JOB(.type = CLRS_F32, .length = length, .count = count),
                                  length == whole_tiles ? VIEW(KEYS_OUT) : 0);
            assert_runs_with("scatter.cl", &h);
        }
    }
}

/* One array is too long for its slots, and must be counted once, though every pass finds that out. */
static void values_and_indices_follow_arrays_of_any_length(void **state)
{
    (void)state;
    enum { LONG = 33 * TILE };
    for (cl_bool waits = 0; waits < 2; waits++) {
        rig_pretend(&the, small_gpu(waits));
        host_job h = hard_job(
            CLRS_SORT,
            CLRS_JOB(.type = waits ? CLRS_F32 : CLRS_BF16, .length = LONG, .count = 7, .descending = waits,
                     .value_size = 12, .index_type = CLRS_I64, .offset_type = CLRS_U32),
            VIEW(KEYS_OUT) | VIEW(VALUES) | VIEW(VALUES_OUT) | VIEW(INDICES_OUT) | VIEW(LENGTHS) | VIEW(SKIPPED));
        PUT(&h, LENGTHS, CLRS_U32, LONG, 0, 5 * TILE + 1, LONG + 1, 3 * TILE, 1, TILE - 1);
        h.buffers[h.buffer_of[waits ? KEYS_OUT : VALUES_OUT]].access = CL_MEM_WRITE_ONLY;
        assert_runs_with("scatter.cl", &h);
    }
}

/* The signs of zeros and the payloads of NaNs must neither be lost nor order the keys. */
static void floats_that_tie_keep_their_order_and_bits(void **state)
{
    (void)state;
    enum { LENGTH = 9 * TILE + 7 };
    static const uint16_t ties[] = {0x0000, 0x8000, 0x0001, 0x8001, 0x7C00, 0xFC00, 0x7C01, 0xFC01, 0x7FFF, 0xFFFF};
    rig_pretend(&the, small_gpu(true));
    for (cl_bool descending = 0; descending < 2; descending++) {
        host_job h =
            plain_job(CLRS_SORT, CLRS_JOB(.type = CLRS_F16, .length = LENGTH, .count = 1, .descending = descending),
                      VIEW(INDICES_OUT));
        rng r = {LENGTH};
        for (size_t i = 0; i < LENGTH; i++)
            key_store(CLRS_F16, contents(&h, KEYS) + 2 * i, ties[rng_below(&r, COUNT_OF(ties))]);
        assert_runs_with("scatter.cl", &h);
    }
}

static void windows_of_times_that_run_backwards_go_in_batches(void **state)
{
    (void)state;
    enum { LENGTH = 65 * TILE + 3, COUNT = 3, STEP = 9 };
    clrs_profile gpu = small_gpu(true);
    if (!gpu.groups_can_wait)
        skip();
    gpu.register_bytes = 128;
    gpu.buffer_bytes = (size_t)2 * LENGTH * sizeof(cl_ulong);
    rig_pretend(&the, gpu);
    host_job h = plain_job(CLRS_ARGSORT, CLRS_JOB(.type = CLRS_TIME, .length = LENGTH, .count = COUNT),
                           VIEW(KEYS_OUT) | VIEW(INDICES_OUT));
    key_store(CLRS_TIME, contents(&h, KEYS) + TILE * sizeof(cl_long), key_none(CLRS_TIME));
    h.job.keys = clrs_strided(NULL, LENGTH - 1, -1, STEP);
    assert_runs_with("scatter.cl", &h);
}

/* Their one pass cannot write where it reads. */
static void bytes_with_values_sort_in_place(void **state)
{
    (void)state;
    rig_pretend(&the, small_gpu(false));
    const clrs_job *const job = CLRS_JOB(.type = CLRS_I8, .length = 5 * TILE + 1, .count = 2, .value_size = 2);
    host_job h = hard_job(CLRS_SORT, job, VIEW(VALUES));
    assert_runs_with("scatter.cl", &h);
    h = hard_job(CLRS_SORT, job, VIEW(KEYS_OUT) | VIEW(VALUES) | VIEW(VALUES_OUT));
    assert_runs_with("scatter.cl", &h);
    h = hard_job(CLRS_SORT, job, VIEW(KEYS_OUT) | VIEW(VALUES) | VIEW(VALUES_OUT));
    h.buffer_of[VALUES_OUT] = h.buffer_of[VALUES];
    assert_runs_with("scatter.cl", &h);
}

/* As host memory does on a GPU that has its own. */
static void bytes_with_values_sort_in_place_in_chunks(void **state)
{
    (void)state;
    enum { LENGTH = 5 * TILE + 1 };
    int8_t keys[LENGTH], given[LENGTH];
    uint16_t positions[LENGTH];
    rng r = {LENGTH};
    for (size_t i = 0; i < LENGTH; i++) {
        keys[i] = given[i] = (int8_t)((int)rng_below(&r, 256) - 128);
        positions[i] = (uint16_t)i;
    }
    rig_pretend(&the, small_gpu(false));
    clrs_device *const own = the.handle->runner.device;
    const bool shares_memory = own->shares_memory;
    own->shares_memory = false;
    const clrs_status status = clrs_run(the.handle, CLRS_SORT,
                                        CLRS_JOB(.type = CLRS_I8, .length = LENGTH, .count = 1, .value_size = 2,
                                                 .keys = clrs_host(keys), .values = clrs_host(positions)));
    own->shares_memory = shares_memory;
    assert_int_equal(status, CLRS_OK);
    for (size_t i = 0; i < LENGTH; i++) {
        assert_true(positions[i] < LENGTH && keys[i] == given[positions[i]]);
        assert_true(i == 0 || keys[i - 1] < keys[i] || (keys[i - 1] == keys[i] && positions[i - 1] < positions[i]));
    }
}

static void bare_bytes_are_counted(void **state)
{
    (void)state;
    enum { LONG = 33 * TILE };
    rig_pretend(&the, small_gpu(false));
    host_job h =
        hard_job(CLRS_SORT,
                 CLRS_JOB(.type = CLRS_I8, .length = LONG + 5, .count = 5, .descending = true, .offset_type = CLRS_U32),
                 VIEW(LENGTHS) | VIEW(SKIPPED));
    PUT(&h, LENGTHS, CLRS_U32, LONG + 5, 3, LONG + 6, 0, 9 * TILE);
    assert_runs_with("counting.cl", &h);
}

static void bare_halves_are_counted_with_their_bits(void **state)
{
    (void)state;
    rig_pretend(&the, small_gpu(false));
    host_job h =
        plain_job(CLRS_SORT, CLRS_JOB(.type = CLRS_F16, .length = (1 << 21) + 1, .count = 2, .offset_type = CLRS_U32),
                  VIEW(KEYS_OUT) | VIEW(LENGTHS));
    PUT(&h, LENGTHS, CLRS_U32, 77, 3 << 16);
    assert_runs_with("counting.cl", &h);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bare_keys_of_every_kind),
        cmocka_unit_test(values_and_indices_follow_arrays_of_any_length),
        cmocka_unit_test(floats_that_tie_keep_their_order_and_bits),
        cmocka_unit_test(windows_of_times_that_run_backwards_go_in_batches),
        cmocka_unit_test(bytes_with_values_sort_in_place),
        cmocka_unit_test(bytes_with_values_sort_in_place_in_chunks),
        cmocka_unit_test(bare_bytes_are_counted),
        cmocka_unit_test(bare_halves_are_counted_with_their_bits),
    };
    return RUN_TESTS(tests, argc, argv);
}
