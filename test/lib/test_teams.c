/* The GPU's sorts beyond the short kernel: what the drawn jobs are too few to be sure of meeting. */
#include "test/lib/fixture.h"

enum { SMALL_TILE = 128 }; /* of 32-bit keys, on gpu_with_short_tiles */

static void put_key(host_job *h, role which, clrs_type type, size_t index, uint64_t key)
{
    key_store(type, h->buffers[h->buffer_of[which]].before + index * key_size(type), key);
}

/* Keys from all over the range, in runs of `run` that differ only in their lowest bits and come in falling order. Runs
 * of 1 leave nothing to mend, short ones are mended, within slices and across them, and long ones need the sort by
 * digits. */
static void run_near_ties(clrs_type type, size_t length, size_t run)
{
    enum { COUNT = 5 };
    host_job h = plain_job(CLRS_ARGSORT, CLRS_JOB(.type = type, .length = length, .count = COUNT), VIEW(INDICES_OUT));
    rng r = {run};
    uint64_t level = 0;
    for (size_t i = 0; i < COUNT * length; i++) {
        level = i % run ? level : rng_next(&r) & ~(uint64_t)0xFF;
        put_key(&h, KEYS, type, i, level + (run - i % run) * 3 / 4 % 0x100);
    }
    assert_runs(&h);
    host_job_free(&h);
}

/* Codes are spread around each array's first key, which may lie at either end of the type's range. */
static void run_narrow_ranges(clrs_type type, size_t length)
{
    const uint64_t centres[] = {key_min(type), key_max(type), 0};
    host_job h = plain_job(CLRS_ARGSORT, CLRS_JOB(.type = type, .length = length, .count = 1), VIEW(INDICES_OUT));
    rng r = {length};
    for (unsigned bits = 0; bits < 8 * key_size(type); bits++)
        for (size_t c = 0; c < COUNT_OF(centres); c++) {
            for (size_t i = 0; i < length; i++) {
                const uint64_t distance = rng_next(&r) & (((uint64_t)1 << bits) - 1);
                const bool goes_down = c == 1 || (c == 2 && rng_one_in(&r, 2));
                put_key(&h, KEYS, type, i, goes_down ? centres[c] - distance : centres[c] + distance);
            }
            assert_runs(&h);
        }
    host_job_free(&h);
}

static void keys_that_differ_only_in_their_low_bits(void **state)
{
    (void)state;
    static const clrs_type types[] = {CLRS_I32, CLRS_U64, CLRS_U32, CLRS_I64, CLRS_F32, CLRS_F64};
    static const size_t runs[] = {1, 2, 3, 5, 8, 11, 17, 40, 1000};
    clrs_profile gpu = gpu_with_short_tiles();
    gpu.max_group = 32;
    rig_pretend(&the, gpu);
    for (size_t t = 0; t < (fixture_is_thorough() ? COUNT_OF(types) : 2); t++) {
        for (size_t i = 0; i < COUNT_OF(runs); i++)
            run_near_ties(types[t], 101, runs[i]);
        run_narrow_ranges(types[t], 101);
    }
}

/* Long arrays that overlap, between long arrays that do not. The reference leaves the overlapping ones' contents free.
 */
static void run_overlaps(void)
{
    enum { COUNT = 40, PILE = 9 * SMALL_TILE + 5, BEFORE = 2 * SMALL_TILE + 1, AFTER = 5 * SMALL_TILE - 1 };
    host_job h =
        plain_job(CLRS_SORT, CLRS_JOB(.type = CLRS_I32, .count = COUNT, .length = 100, .offset_type = CLRS_U32),
                  VIEW(KEYS_OUT) | VIEW(OFFSETS) | VIEW(ENDS));
    for (size_t a = 0; a < COUNT; a++) {
        const size_t begin = a == 0 ? 0 : a == 1 ? BEFORE + PILE : BEFORE + 7 * (a - 2);
        put_key(&h, OFFSETS, CLRS_U32, a, begin);
        put_key(&h, ENDS, CLRS_U32, a, a == 0 ? BEFORE : a == 1 ? begin + AFTER : BEFORE + PILE - 11 * (a - 2));
    }
    assert_runs(&h);
    host_job_free(&h);
}

static void overlapping_arrays_harm_only_each_other(void **state)
{
    (void)state;
    rig_pretend(&the, gpu_with_short_tiles());
    run_overlaps();
}

/* PoCL runs work-groups on threads, which may wait for each other. */
static void one_launch_runs_several_steps(void **state)
{
    (void)state;
    clrs_profile gpu = gpu_with_short_tiles();
    gpu.groups_can_wait = gpu.groups_can_wait || the.native.target == CLRS_CPU;
    rig_pretend(&the, gpu);
    run_overlaps();
}

static void sliding_windows_outgrow_one_scratch_buffer(void **state)
{
    (void)state;
    enum { LENGTH = 5 * SMALL_TILE + 3, COUNT = 7 };
    clrs_profile gpu = gpu_with_short_tiles();
    gpu.buffer_bytes = (size_t)3 * LENGTH * sizeof(cl_uint);
    rig_pretend(&the, gpu);
    host_job h =
        plain_job(CLRS_ARGSORT, CLRS_JOB(.type = CLRS_U16, .length = LENGTH, .count = COUNT), VIEW(INDICES_OUT));
    h.job.keys = clrs_strided(NULL, 0, 1, 9);
    assert_runs(&h);
    host_job_free(&h);
}

/* The planner fits the slice and the work-group to the length, so this meets every one of them, at a build each. */
static void every_slice_and_group(void **state)
{
    (void)state;
    if (!fixture_is_thorough())
        skip();
    rig_pretend(&the, rig_shape(&the, SHAPE_GPU));
    for (size_t length = 65; length <= 9216; length += 1 + length / 16) {
        host_job h = plain_job(CLRS_ARGSORT, CLRS_JOB(.type = CLRS_F32, .length = length, .count = 9000 / length + 2),
                               VIEW(INDICES_OUT));
        assert_runs(&h);
        host_job_free(&h);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_that_differ_only_in_their_low_bits),
        cmocka_unit_test(overlapping_arrays_harm_only_each_other),
        cmocka_unit_test(one_launch_runs_several_steps),
        cmocka_unit_test(sliding_windows_outgrow_one_scratch_buffer),
        cmocka_unit_test(every_slice_and_group),
    };
    return RUN_TESTS(tests, argc, argv);
}
