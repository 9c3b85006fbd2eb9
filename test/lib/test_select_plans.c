/* What the GPUs' selection planner promises of jobs far too large to run here. Plans are pure, so no device is needed.
 */
#include <string.h>

#include "lib/job/task.h"
#include "lib/plan/families.h"
#include "lib/plan/select/gpu/long.h"
#include "test/lib/fixture.h"
#include "test/lib/planning.h"

#define MIB ((size_t)1 << 20)

static const double quantiles[CLRS_MAX_QUANTILES];

static clrs_profile gpu(cl_uint vendor_id, cl_uint compute_units)
{
    return clrs_profile_of(&(clrs_device_facts){.is_cpu = false,
                                                .vendor_id = vendor_id,
                                                .platform_name = "",
                                                .compute_units = compute_units,
                                                .max_group = 1024,
                                                .local_bytes = 48 << 10,
                                                .has_local_memory = true,
                                                .parameter_bytes = 1024,
                                                .buffer_bytes = (cl_ulong)1 << 36,
                                                .has_int64 = true});
}

/* The scratch memory of a job whose keys fill a buffer of `keys`. Its plan must need only what clrs_prepare builds. */
static size_t scratch_of(clrs_operation operation, clrs_job job, size_t keys, const clrs_profile *profile)
{
    job.keys = job.keys_out = ANY;
    if (operation == CLRS_SELECT)
        job.indices_out = job.keys;
    clrs_task task;
    static clrs_plan ahead, plan;
    assert_int_equal(clrs_make_task(operation, &job, true, &task), CLRS_OK);
    clrs_start_plan(&ahead, true);
    assert_int_equal(clrs_plan_task(&task, profile, &ahead), CLRS_OK);

    task.operands[CLRS_KEYS].buffer_size = keys * key_size(job.type);
    if (task.operands[CLRS_KEYS].at_offsets)
        task.operands[CLRS_KEYS].axes[CLRS_ELEMENT_AXIS].count = keys;
    clrs_start_plan(&plan, false);
    assert_int_equal(clrs_plan_task(&task, profile, &plan), CLRS_OK);
    assert_int_equal(clrs_check_parameters(&plan, profile), CLRS_OK);
    size_t bytes = 0;
    for (unsigned i = 0; i < plan.scratch_count; i++)
        bytes += plan.scratch_sizes[i];
    for (unsigned i = 0; i < plan.variant_count; i++)
        assert_true(has_variant(&ahead, &plan.variants[i]));
    clrs_release_plan(&ahead);
    clrs_release_plan(&plan);
    return bytes;
}

/* The most scratch memory that a top-k, a median or quantiles take of this batch. */
static size_t most_scratch(const clrs_job *batch, size_t keys, const clrs_profile *profile)
{
    static const size_t ks[] = {1, 3, 100, 256, 1024};
    size_t most = scratch_of(CLRS_MEDIAN, *batch, keys, profile);
    for (size_t i = 0; i < COUNT_OF(ks) && ks[i] <= batch->length; i++) {
        clrs_job job = *batch;
        job.k = ks[i];
        const size_t of_top = scratch_of(CLRS_SELECT, job, keys, profile);
        job.quantiles = quantiles;
        const size_t of_quantiles = job.k <= CLRS_MAX_QUANTILES ? scratch_of(CLRS_QUANTILE, job, keys, profile) : 0;
        most = of_top > most ? of_top : most;
        /* More than 8 may come from a sorted copy of up to 256 MiB, whose merges may need another. */
        const size_t copy = keys * key_size(job.type);
        const bool is_copy = job.k > 8 && !job.offsets.buffer && copy <= 256 * MIB && of_quantiles <= 2 * copy + MIB;
        most = of_quantiles > most && !is_copy ? of_quantiles : most;
    }
    return most;
}

static void assert_within_bound(const clrs_job *batch, const clrs_profile *profile)
{
    const size_t keys = batch->length * batch->count, quarter = keys * key_size(batch->type) / 4;
    const size_t bound = batch->length <= 2048 && !batch->offsets.buffer ? 0 : quarter > 16 * MIB ? quarter : 16 * MIB;
    const size_t bytes = most_scratch(batch, keys, profile);
    if (bytes > bound)
        fail_msg("%zu arrays of %zu %s keys take %zu bytes of scratch memory", batch->count, batch->length,
                 key_name(batch->type), bytes);
}

static void scratch_is_a_quarter_of_the_keys_at_most(void **state)
{
    (void)state;
    static const clrs_type types[] = {CLRS_U8, CLRS_BF16, CLRS_F32, CLRS_F64};
    const clrs_profile profiles[] = {gpu(CLRS_VENDOR_NVIDIA, 132), gpu(CLRS_VENDOR_AMD, 304),
                                     gpu(CLRS_VENDOR_INTEL, 24)};
    const clrs_view entries = ANY;
    for (size_t i = 0; i < COUNT_OF(profiles) * COUNT_OF(types); i++)
        for (size_t length = 129; length <= CLRS_MAX_LENGTH; length = 3 * length + 1)
            for (size_t count = 1; count <= UINT32_MAX / length; count *= 3) {
                const clrs_profile *const profile = &profiles[i / COUNT_OF(types)];
                clrs_job batch = *CLRS_JOB(.type = types[i % COUNT_OF(types)], .length = length, .count = count);
                assert_within_bound(&batch, profile);
                batch.offset_type = CLRS_U32;
                *(count % 2 == length % 2 ? &batch.lengths : &batch.offsets) = entries;
                assert_within_bound(&batch, profile);
            }
}

static void a_small_batch_in_a_large_buffer_takes_little(void **state)
{
    (void)state;
    const clrs_profile profile = gpu(CLRS_VENDOR_NVIDIA, 132);
    clrs_job job = *CLRS_JOB(.type = CLRS_U8, .count = 100, .offsets = ANY, .offset_type = CLRS_U32);
    assert_in_range(scratch_of(CLRS_MEDIAN, job, 256 * MIB, &profile), 0, MIB);
    job.type = CLRS_F32;
    assert_in_range(scratch_of(CLRS_MEDIAN, job, 256 * MIB, &profile), 0, 6 * MIB);
    job.type = CLRS_U8;
    job.k = 1;
    assert_in_range(scratch_of(CLRS_SELECT, job, 256 * MIB, &profile), 0, MIB);
    job.longest = 1000;
    assert_in_range(scratch_of(CLRS_SELECT, job, 256 * MIB, &profile), 0, 1024);
}

/* Its length is known only on the device, and the buffer's size says nothing of it. */
static void a_long_array_in_a_huge_buffer_is_split(void **state)
{
    (void)state;
    const clrs_profile profile = gpu(CLRS_VENDOR_NVIDIA, 132);
    const clrs_view any = ANY;
    for (size_t k = 0; k <= 2000; k += 1000) {
        const clrs_job *job = CLRS_JOB(.type = CLRS_F32, .count = 100, .k = k, .keys = any, .keys_out = any,
                                       .offsets = any, .offset_type = CLRS_U32);
        clrs_task task;
        clrs_select_constants constants;
        static clrs_plan plan;
        assert_int_equal(clrs_make_task(k ? CLRS_SELECT : CLRS_MEDIAN, job, true, &task), CLRS_OK);
        task.operands[CLRS_KEYS].axes[CLRS_ELEMENT_AXIS].count = 1024 * MIB;
        assert_int_equal(clrs_choose_long(&task, &profile, &constants), CLRS_OK);
        clrs_start_plan(&plan, false);
        const clrs_long_selection it = clrs_begin_long_selection(&task, &profile, &constants, &plan);
        assert_in_range(it.numbers.part_keys, 1, 1 << 16);
        assert_in_range(it.numbers.most_parts, 2 * profile.compute_units, 2000);
        clrs_release_plan(&plan);
    }
}

/* The least that an embedded device may have. A select of most of a huge array then has the most passes too. */
static void the_smallest_device_can_run_any_job(void **state)
{
    (void)state;
    clrs_profile profile = gpu(0, 1);
    profile.local_bytes = 1024 - 1024 / 32; /* less the driver's reserve */
    profile.has_int64 = false;
    for (profile.max_group = 1; profile.max_group <= 256; profile.max_group *= 16)
        for (size_t length = 65; length < 1 << 28; length *= 4) {
            clrs_job job =
                *CLRS_JOB(.type = CLRS_F32, .length = length, .count = 1, .offsets = ANY, .offset_type = CLRS_U32);
            clrs_profile embedded = profile;
            embedded.parameter_bytes = 256;
            assert_in_range(scratch_of(CLRS_MEDIAN, job, length, &embedded), 0, 16 * MIB);
            assert_in_range(most_scratch(&job, length, &profile), 0, 16 * MIB);
            job.k = length;
            assert_in_range(scratch_of(CLRS_SELECT, job, length, &profile), 0, 16 * MIB + 20 * length);
        }
}

static void a_top_k_never_wants_more_than_half_its_candidates(void **state)
{
    (void)state;
    clrs_profile profile = gpu(CLRS_VENDOR_AMD, 8);
    for (profile.local_bytes = 1024; profile.local_bytes <= 64 << 10; profile.local_bytes += 1024)
        for (size_t k = 1; k <= 1100; k++) {
            const clrs_view any = ANY;
            const clrs_job *job = CLRS_JOB(.type = k % 2 ? CLRS_F32 : CLRS_U64, .length = 2200, .count = 1, .k = k,
                                           .keys = any, .keys_out = any);
            clrs_task task;
            clrs_select_constants chosen[2];
            assert_int_equal(clrs_make_task(CLRS_SELECT, job, true, &task), CLRS_OK);
            assert_int_equal(clrs_choose_resident(&task, &profile, job->length, &chosen[0]), CLRS_OK);
            assert_int_equal(clrs_choose_long(&task, &profile, &chosen[1]), CLRS_OK);
            for (size_t i = 0; i < COUNT_OF(chosen); i++)
                assert_true(!chosen[i].is_top || 2 * k <= chosen[i].capacity);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scratch_is_a_quarter_of_the_keys_at_most),
        cmocka_unit_test(a_small_batch_in_a_large_buffer_takes_little),
        cmocka_unit_test(a_long_array_in_a_huge_buffer_is_split),
        cmocka_unit_test(the_smallest_device_can_run_any_job),
        cmocka_unit_test(a_top_k_never_wants_more_than_half_its_candidates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
