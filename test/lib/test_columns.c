/* Long columns, which a GPU copies to rows. */
#include "lib/plan/sort/constants.h"
#include "test/lib/fixture.h"
#include "test/lib/planning.h"

enum { SORTED = 301, SEARCHED = 2051, COUNT = 6 };

#define COLUMNS_OF_ANY clrs_interleaved((cl_mem)&any_buffer)

static unsigned count_copies(clrs_operation operation, const clrs_job *job, const clrs_profile *profile)
{
    clrs_plan plan;
    plan_job(operation, job, profile, false, &plan);
    unsigned copies = 0;
    for (unsigned i = 0; i < plan.pass_count; i++) {
        const clrs_sort_constants *const constants = (const void *)plan.variants[plan.passes[i].variant].constants;
        copies += constants->job.operation == CLRS_REARRANGE;
    }
    clrs_release_plan(&plan);
    return copies;
}

/* Runs a job whose VIEW()s in `columns` are interleaved, after checking that it makes so many `copies`. */
static void run_columns(clrs_operation operation, const clrs_job *given, unsigned views, unsigned columns,
                        unsigned copies)
{
    const clrs_profile gpu = gpu_with_short_tiles();
    rig_pretend(&the, gpu);
    clrs_job job = *given;
    for (role which = KEYS; which < DATA_ROLES; which++)
        if (columns & VIEW(which))
            job_view(&job, which)->layout = CLRS_INTERLEAVED;
    host_job h = plain_job(operation, &job, views);
    for (role which = KEYS; which < DATA_ROLES; which++)
        job_view(&job, which)->buffer = host_job_has(&h, which) ? ANY.buffer : NULL;
    assert_int_equal(count_copies(operation, &job, &gpu), copies);
    for (size_t at = 0; views & VIEW(MASK) && at < job.count * job.length; at++)
        h.buffers[h.buffer_of[MASK]].before[at] = at % 5 == 0;
    assert_runs(&h);
    host_job_free(&h);
}

static void a_sort_copies_each_view_that_lies_in_columns(void **state)
{
    (void)state;
    const unsigned all = VIEW(KEYS) | VIEW(KEYS_OUT) | VIEW(VALUES) | VIEW(VALUES_OUT) | VIEW(INDICES_OUT);
    const clrs_job *const job =
        CLRS_JOB(.type = CLRS_F32, .length = SORTED, .count = COUNT, .value_size = 4, .descending = true);
    for (unsigned columns = 0; columns <= all; columns++)
        run_columns(CLRS_SORT, job, all, columns, (unsigned)__builtin_popcount(columns));
}

static void columns_sort_in_place(void **state)
{
    (void)state;
    const unsigned both = VIEW(KEYS) | VIEW(VALUES);
    run_columns(CLRS_SORT, CLRS_JOB(.type = CLRS_U8, .length = SORTED, .count = COUNT, .value_size = 2), both, both, 4);
    /* These values stay where they are. */
    run_columns(CLRS_SORT, CLRS_JOB(.type = CLRS_U8, .length = SORTED, .count = COUNT, .value_size = 12), both, both,
                2);
}

static void ranks_are_sorted_in_their_copy(void **state)
{
    (void)state;
    run_columns(CLRS_RANK, CLRS_JOB(.type = CLRS_F32, .length = SORTED, .count = COUNT, .result_type = CLRS_F32),
                VIEW(KEYS_OUT), VIEW(KEYS), 1);
}

static void selections_copy_only_keys_and_masks(void **state)
{
    (void)state;
    const unsigned masked = VIEW(KEYS) | VIEW(KEYS_OUT) | VIEW(MASK);
    run_columns(CLRS_MEDIAN, CLRS_JOB(.type = CLRS_U16, .length = SEARCHED, .count = COUNT), masked, masked, 2);
    const unsigned all = VIEW(KEYS) | VIEW(KEYS_OUT) | VIEW(VALUES) | VIEW(VALUES_OUT) | VIEW(INDICES_OUT);
    run_columns(CLRS_SELECT, CLRS_JOB(.type = CLRS_U16, .length = SEARCHED, .count = COUNT, .k = 5, .value_size = 4),
                all, all, 1);
}

static void no_copy_is_made_that_would_not_pay(void **state)
{
    (void)state;
    enum { LENGTH = 5000, MANY = 1000 };
    clrs_profile gpu = gpu_with_short_tiles();
    gpu.small_job_keys = CLRS_SMALL_JOB_KEYS;
    gpu.buffer_bytes = 1 << 28;
    clrs_job job =
        *CLRS_JOB(.type = CLRS_F32, .length = LENGTH, .count = MANY, .keys = COLUMNS_OF_ANY, .keys_out = ANY);
    assert_int_equal(count_copies(CLRS_MEDIAN, &job, &gpu), 1);

    job.count = 10; /* in the cache */
    assert_int_equal(count_copies(CLRS_MEDIAN, &job, &gpu), 0);
    job.count = (size_t)10 * MANY; /* most of the largest buffer */
    assert_int_equal(count_copies(CLRS_MEDIAN, &job, &gpu), 0);
    job.count = MANY;
    job.keys = clrs_strided(ANY.buffer, 0, 10, 1); /* windows that slide down ten columns */
    assert_int_equal(count_copies(CLRS_MEDIAN, &job, &gpu), 0);
}

/* Each round of clipping a few huge arrays takes launches, as many as the plan has room for. */
static void copies_leave_room_for_any_rounds_of_clipping(void **state)
{
    (void)state;
    clrs_profile gpu = rig_shape(&the, SHAPE_GPU);
    gpu.compute_units = 132;
    gpu.buffer_bytes = 1 << 30;
    for (unsigned rounds = 1; rounds < 20; rounds++) {
        const clrs_job *const job =
            CLRS_JOB(.type = CLRS_F32, .length = 1 << 21, .count = 8, .rounds = rounds, .sigma_upper = 3,
                     .sigma_lower = 3, .keys = COLUMNS_OF_ANY, .mask = COLUMNS_OF_ANY, .mask_out = COLUMNS_OF_ANY);
        assert_int_equal(count_copies(CLRS_SIGMA_CLIP, job, &gpu), 2);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sort_copies_each_view_that_lies_in_columns),
        cmocka_unit_test(columns_sort_in_place),
        cmocka_unit_test(ranks_are_sorted_in_their_copy),
        cmocka_unit_test(selections_copy_only_keys_and_masks),
        cmocka_unit_test(no_copy_is_made_that_would_not_pay),
        cmocka_unit_test(copies_leave_room_for_any_rounds_of_clipping),
    };
    return RUN_TESTS(tests, argc, argv);
}
