/* What the drawn jobs are too few to be sure of meeting: each switch of shape, and inputs that outgrow their buffer. */
#include "test/lib/fixture.h"

static void put_entry(host_job *h, role which, size_t index, size_t entry)
{
    key_store(CLRS_U32, h->buffers[h->buffer_of[which]].before + index * sizeof(cl_uint), entry);
}

/* One job, and so one set of kernels, with arrays of every length to 200 and on both sides of every power of two. */
static void run_every_switch(const clrs_job *fields, unsigned views)
{
    enum { DENSE = 201, POWERS = 8, COUNT = DENSE + 3 * POWERS, KEYS_EACH = 1000 };
    clrs_job job = *fields;
    job.count = COUNT;
    job.length = KEYS_EACH;
    job.offset_type = CLRS_U32;
    host_job h = plain_job(CLRS_SORT, &job, views | VIEW(OFFSETS));
    h.job.length = fields->length;
    size_t end = 0;
    for (size_t a = 0; a <= COUNT; a++) {
        put_entry(&h, OFFSETS, a, end);
        end += a < DENSE ? a : ((size_t)256 << (a - DENSE) / 3) + (a - DENSE) % 3 - 1;
    }
    for (role which = KEYS_OUT; which <= INDICES_OUT; which++)
        if (which != VALUES && host_job_has(&h, which))
            h.buffers[h.buffer_of[which]].access = CL_MEM_WRITE_ONLY;
    assert_runs(&h);
    host_job_free(&h);
}

static void ragged_lengths_around_every_switch(void **state)
{
    (void)state;
    run_every_switch(CLRS_JOB(.type = CLRS_F32, .length = 20), 0);
    run_every_switch(CLRS_JOB(.type = CLRS_I8, .value_size = 8, .descending = CL_TRUE),
                     VIEW(KEYS_OUT) | VIEW(VALUES) | VIEW(VALUES_OUT) | VIEW(INDICES_OUT));
}

static void fixed_lengths_around_every_switch(void **state)
{
    (void)state;
    static const size_t usual[] = {65, 4096, 8193, 9217, 100000, 0};
    static const size_t all[] = {64,   65,   96,   97,   128,  129,  256,  257,  512,  513,     1024,
                                 1025, 2048, 2049, 4096, 4097, 8192, 8193, 9216, 9217, 1000000, 0};
    for (const size_t *length = fixture_is_thorough() ? all : usual; *length; length++) {
        host_job h = plain_job(CLRS_SORT, CLRS_JOB(.type = CLRS_F32, .length = *length, .count = 3), 0);
        assert_runs(&h);
        host_job_free(&h);
    }
}

/* Scratch in proportion to the buffer cannot hold all of these arrays at once. */
static void long_arrays_that_overlap(void **state)
{
    (void)state;
    enum { LENGTH = 9000, COUNT = 21 };
    host_job h = plain_job(CLRS_MEDIAN, CLRS_JOB(.type = CLRS_I16, .count = COUNT), VIEW(KEYS_OUT));
    h.job.length = LENGTH;
    h.job.keys = clrs_strided(NULL, 0, 1, 50);
    host_job_grow(&h, KEYS, (LENGTH + 50 * COUNT) * sizeof(cl_short));
    assert_runs(&h);
    host_job_free(&h);

    h = plain_job(CLRS_SELECT,
                  CLRS_JOB(.type = CLRS_I16, .count = COUNT, .rank = 5000, .k = 4, .offset_type = CLRS_U32),
                  VIEW(KEYS_OUT) | VIEW(INDICES_OUT) | VIEW(OFFSETS) | VIEW(ENDS));
    host_job_grow(&h, KEYS, LENGTH * sizeof(cl_short));
    for (size_t a = 0; a < COUNT; a++) {
        put_entry(&h, OFFSETS, a, 100 * a);
        put_entry(&h, ENDS, a, LENGTH - 111 * a);
    }
    assert_runs(&h);
    host_job_free(&h);
}

/* Only one work-item has a key in the last tile. Without END_SYNCED_BRANCH, PoCL 3.1 lets the others write too. That
 * shows only where it optimises a GPU's kernels, so .ci/run has it do so. */
static void a_last_tile_of_one_key_leaves_the_slots_after_it(void **state)
{
    (void)state;
    clrs_profile without_radix_sort = rig_shape(&the, fixture_shape());
    without_radix_sort.max_group = without_radix_sort.max_group < 128 ? without_radix_sort.max_group : 128;
    rig_pretend(&the, without_radix_sort);
    host_job h = plain_job(
        CLRS_SORT, CLRS_JOB(.type = CLRS_I8, .length = 16385, .count = 3, .value_size = 20, .offset_type = CLRS_U32),
        VIEW(VALUES) | VIEW(INDICES_OUT) | VIEW(LENGTHS));
    PUT(&h, LENGTHS, CLRS_U32, 4097, 8193, 16385);
    assert_runs(&h);
    host_job_free(&h);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ragged_lengths_around_every_switch),
        cmocka_unit_test(fixed_lengths_around_every_switch),
        cmocka_unit_test(long_arrays_that_overlap),
        cmocka_unit_test(a_last_tile_of_one_key_leaves_the_slots_after_it),
    };
    return RUN_TESTS(tests, argc, argv);
}
