/* The CPU's kernels for long and ragged arrays, on what the drawn jobs seldom reach: runs, shared partitions,
 * partitions that miss or overflow, and many cores. Lengths, ranks and counts are arguments of those kernels, so each
 * test builds one program. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "clsrc/select/cpu/parameters.h"
#include "lib/api/handle.h"
#include "test/lib/fixture.h"
#include "test/support/hard_keys.h"

enum { STYLES_TRIED = 6, CORES = 5 };

/* Too little local memory for a workspace, so that one program takes every length, and more cores than some batches
 * have arrays. Small buffers give a selection the least workspace that it can have. */
static void pretend_cpu(unsigned vector_bytes, cl_ulong buffer_bytes)
{
    clrs_profile profile = rig_shape(&the, SHAPE_CPU);
    profile.vector_bytes = vector_bytes;
    profile.local_bytes = 1024;
    profile.compute_units = CORES;
    profile.buffer_bytes = buffer_bytes;
    rig_pretend(&the, profile);
}

static void draw_keys(host_job *h, rng *r)
{
    const clrs_type type = h->job.type;
    uint64_t *keys = must_calloc(h->job.length, sizeof *keys);
    for (size_t a = 0; a < h->job.count; a++) {
        keys_draw(type, r, keys, h->job.length);
        for (size_t e = 0; e < h->job.length; e++)
            key_store(type, h->buffers[h->buffer_of[KEYS]].before + host_job_locate(h, KEYS, a, e), keys[e]);
    }
    free(keys);
}

/* Each array has a style of its own, so a small batch is run several times. */
static void run_styles(clrs_operation operation, clrs_job job, unsigned views, size_t length, size_t count)
{
    job.length = length;
    job.count = count;
    rng r = {length + job.rank + job.k};
    for (size_t tried = 0; tried < (size_t)STYLES_TRIED * (fixture_is_thorough() ? 10 : 1); tried += count) {
        host_job h = plain_job(operation, &job, views);
        draw_keys(&h, &r);
        assert_runs(&h);
        host_job_free(&h);
    }
}

/* Around each size of tile, the first merges, and the first runs. */
static void sort_every_way(clrs_operation operation, const clrs_job *job, unsigned views)
{
    static const size_t lengths[] = {65, 96, 97, 128, 129, 192, 193, 256, 257, 513, 1000, 4097};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        run_styles(operation, *job, views, lengths[i], 23);
    run_styles(operation, *job, views, 16385, 1);
    run_styles(operation, *job, views, 65536, 2);
}

static void sorts_pairs_in_place(void **state)
{
    (void)state;
    pretend_cpu(64, CLRS_NARROW_BUFFER);
    sort_every_way(CLRS_SORT, CLRS_JOB(.type = CLRS_F32, .value_size = 8), VIEW(VALUES) | VIEW(INDICES_OUT));
}

static void argsorts_words_that_are_pairs(void **state)
{
    (void)state;
    pretend_cpu(32, CLRS_NARROW_BUFFER);
    sort_every_way(CLRS_ARGSORT, CLRS_JOB(.type = CLRS_U64, .descending = CL_TRUE, .index_type = CLRS_I64),
                   VIEW(INDICES_OUT));
}

static void run_hardships(clrs_operation operation, clrs_job job, size_t length, size_t count)
{
    job.length = length;
    job.count = count;
    rng r = {length};
    for (hardship kind = HARD_NOISE; kind < HARDSHIPS; kind++) {
        host_job h = plain_job(operation, &job, VIEW(INDICES_OUT));
        for (size_t a = 0; a < count; a++)
            hard_keys_fill(job.type, kind, &r, h.buffers[h.buffer_of[KEYS]].before + host_job_locate(&h, KEYS, a, 0),
                           length);
        assert_runs(&h);
        host_job_free(&h);
    }
}

/* Crowds share their prefixes, at one scale after another. A shared partition leaves its ties out of the order of their
 * positions. Without 64-bit integers, prefixes are far shorter. */
static void sorts_pairs_whose_prefixes_tie(void **state)
{
    (void)state;
    for (unsigned has_int64 = 0; has_int64 < 2; has_int64++) {
        pretend_cpu(32, CLRS_NARROW_BUFFER);
        the.handle->runner.device->profile.has_int64 = has_int64;
        const clrs_job argsort = *CLRS_JOB(.type = has_int64 ? CLRS_F64 : CLRS_I32);
        run_hardships(CLRS_ARGSORT, argsort, 100, 50);
        run_hardships(CLRS_ARGSORT, argsort, 5001, 21);
        run_hardships(CLRS_ARGSORT, argsort, 49155, 1);
        run_hardships(CLRS_SELECT, *CLRS_JOB(.type = argsort.type, .rank = 30000, .k = 3000), 70001, 1);
    }
}

/* An array in order skips the runs, so one fault must be seen wherever it is: at an edge of a run or of a stretch. */
static void long_arrays_are_nearly_in_order(void **state)
{
    (void)state;
    enum { RUN = 16384, LENGTH = 3 * RUN };
    static const size_t faults[] = {1, 511, 512, 513, 1023, RUN - 1, RUN, RUN + 1, RUN + 511, LENGTH - 1, LENGTH};
    pretend_cpu(64, CLRS_NARROW_BUFFER);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        host_job h = plain_job(CLRS_SORT, CLRS_JOB(.type = CLRS_F32, .length = LENGTH, .count = 2, .value_size = 8),
                               VIEW(VALUES) | VIEW(INDICES_OUT));
        for (size_t a = 0; a < 2; a++)
            for (size_t e = 0; e < LENGTH; e++)
                key_store(CLRS_F32, h.buffers[h.buffer_of[KEYS]].before + host_job_locate(&h, KEYS, a, e),
                          key_from(CLRS_F32, floor((double)e / 3) - (a == i % 2 && e >= faults[i] ? 1000 : 500)));
        assert_runs(&h);
        host_job_free(&h);
    }
}

/* Whole arrays, and then arrays in parts. */
static void counts_narrow_keys(void **state)
{
    (void)state;
    pretend_cpu(32, CLRS_NARROW_BUFFER);
    const clrs_job bytes = *CLRS_JOB(.type = CLRS_I8), halves = *CLRS_JOB(.type = CLRS_F16, .descending = CL_TRUE);
    run_styles(CLRS_SORT, bytes, 0, 1001, 23);
    run_styles(CLRS_SORT, bytes, 0, 270001, 2);
    run_styles(CLRS_SORT, halves, VIEW(KEYS_OUT), 65537, 3);
    run_styles(CLRS_ARGSORT, halves, VIEW(INDICES_OUT), 270001, 3);
}

/* Nearly all of any sample is one key, so each partition splits off few of the others, or none. */
static void sorts_keys_that_defeat_its_pivots(void **state)
{
    (void)state;
    enum { LENGTH = 3000, COUNT = 60 };
    for (unsigned vector_bytes = 32; vector_bytes <= 64; vector_bytes *= 2) {
        pretend_cpu(vector_bytes, CLRS_NARROW_BUFFER);
        host_job h = plain_job(CLRS_SORT, CLRS_JOB(.type = CLRS_I32, .length = LENGTH, .count = COUNT), 0);
        rng r = {1};
        for (size_t a = 0; a < COUNT; a++)
            for (size_t e = 0; e < LENGTH; e++) {
                const uint64_t usual = a % 3 == 0 ? INT32_MAX : a % 3 == 1 ? 0 : (uint32_t)INT32_MIN;
                const uint64_t crowd = a % 2 ? usual : e * (a / 2 + 1) % LENGTH / 150;
                key_store(CLRS_I32, h.buffers[h.buffer_of[KEYS]].before + host_job_locate(&h, KEYS, a, e),
                          rng_below(&r, 20 * a + 2) ? crowd : rng_next(&r));
            }
        assert_runs(&h);
        host_job_free(&h);
    }
}

/* The first arrays race with each other, which may spoil them but not the last, nor any memory beside them. */
static void long_arrays_that_overlap_harm_no_other(void **state)
{
    (void)state;
    enum { LENGTH = 70000, OVERLAPPING = 9 };
    pretend_cpu(16, CLRS_NARROW_BUFFER);
    host_job h = plain_job(
        CLRS_SORT, CLRS_JOB(.type = CLRS_F16, .count = OVERLAPPING + 1, .value_size = 2, .offset_type = CLRS_U32),
        VIEW(VALUES) | VIEW(OFFSETS) | VIEW(ENDS));
    host_job_grow(&h, KEYS, sizeof(cl_half) * 3 * LENGTH);
    host_job_grow(&h, VALUES, sizeof(cl_half) * 3 * LENGTH);
    for (size_t a = 0; a <= OVERLAPPING; a++) {
        const size_t begin = a < OVERLAPPING ? 7001 * a : (size_t)2 * LENGTH;
        key_store(CLRS_U32, h.buffers[h.buffer_of[OFFSETS]].before + a * sizeof(cl_uint), begin);
        key_store(CLRS_U32, h.buffers[h.buffer_of[ENDS]].before + a * sizeof(cl_uint), begin + LENGTH);
    }
    assert_runs(&h);
    host_job_free(&h);
}

static void select_every_way(clrs_job job, unsigned views)
{
    static const struct {
        size_t length, count, rank, k;
    } cases[] = {
        {100, 40, 0, 8},     {1000, 200, 500, 3}, /* enough arrays for some samples to miss */
        {1000, 20, 0, 1000}, {20000, 6, 0, 2048},    {20000, 6, 19990, 10},
        {70001, 1, 0, 257},  {70001, 2, 30000, 100}, {40000, 1, 100, 39000},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        job.rank = cases[i].rank;
        job.k = cases[i].k;
        run_styles(CLRS_SELECT, job, views, cases[i].length, cases[i].count);
    }
}

static void selects_with_and_without_memory_to_spare(void **state)
{
    (void)state;
    const clrs_job job = *CLRS_JOB(.type = CLRS_F32, .descending = CL_TRUE, .skip_nan = CL_TRUE, .value_size = 4);
    const unsigned views = VIEW(KEYS_OUT) | VIEW(VALUES) | VIEW(VALUES_OUT) | VIEW(INDICES_OUT);
    /* The narrower vectors have so few lanes that their partitions sift. */
    for (unsigned vector_bytes = 32; vector_bytes <= 64; vector_bytes *= 2) {
        pretend_cpu(vector_bytes, CLRS_NARROW_BUFFER);
        select_every_way(job, views);
        pretend_cpu(vector_bytes, 1 << 18);
        select_every_way(job, views);
    }
}

/* Only a selection of as many ranks as slots can be in place, and it must read all before it writes any. */
static void selects_in_place(void **state)
{
    (void)state;
    enum { LENGTH = 40000 };
    pretend_cpu(32, CLRS_NARROW_BUFFER);
    rng r = {1};
    for (unsigned skips = 0; skips < 2; skips++) {
        const clrs_job *job = CLRS_JOB(.type = CLRS_F32, .length = LENGTH, .count = 2, .k = LENGTH, .descending = true,
                                       .skip_nan = skips, .value_size = 4);
        host_job h = plain_job(CLRS_SELECT, job, VIEW(VALUES) | VIEW(INDICES_OUT));
        h.buffer_of[KEYS_OUT] = h.buffer_of[KEYS];
        h.buffer_of[VALUES_OUT] = h.buffer_of[VALUES];
        draw_keys(&h, &r);
        assert_runs(&h);
        host_job_free(&h);
    }
}

/* Without positions, words tie, and a bound of a partition may stand for most of a row. */
static void selects_among_ties(void **state)
{
    (void)state;
    pretend_cpu(32, 1 << 17);
    select_every_way(*CLRS_JOB(.type = CLRS_U16), VIEW(KEYS_OUT));
}

static void finds_few_and_many_quantiles(void **state)
{
    (void)state;
    static const size_t counts[] = {1, 3, 256};
    double quantiles[256];
    for (size_t i = 0; i < COUNT_OF(quantiles); i++)
        quantiles[i] = (double)((128 + 101 * i) % 256) / 255;
    pretend_cpu(64, 1 << 18);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const clrs_job job = *CLRS_JOB(.type = CLRS_F32, .skip_nan = CL_TRUE, .quantiles = quantiles, .k = counts[i]);
        run_styles(CLRS_QUANTILE, job, VIEW(KEYS_OUT), 700, 30);
        run_styles(CLRS_QUANTILE, job, VIEW(KEYS_OUT), 100000, 1);
    }
}

/* Whatever a sample draws in its first rounds, in the least workspace, is greater than all that later ones draw. So no
 * partition leaves out much more than its own sample. The other keys must be less than `top - rounds`. */
static void mislead_samples(host_job *h, uint64_t top, unsigned rounds)
{
    enum { MOST_DRAWS = 1024 };
    const clrs_type type = h->job.type;
    unsigned char *const keys = h->buffers[h->buffer_of[KEYS]].before;
    for (unsigned round = rounds; round-- > 0;)
        for (unsigned draw = 0; draw < MOST_DRAWS; draw++) {
            const uint64_t position = (uint64_t)SAMPLE_FRACTION(draw, round) * h->job.length >> 32;
            key_store(type, keys + position * key_size(type), top - round);
        }
}

/* Samples alone would read this row ten thousand times. The alarm stands for "never". */
static void a_misled_selection_ends(void **state)
{
    (void)state;
    enum { LENGTH = 1 << 25, PATIENCE = 60 };
    pretend_cpu(32, 1 << 17);
    host_job h =
        plain_job(CLRS_SELECT, CLRS_JOB(.type = CLRS_U16, .length = LENGTH, .count = 1, .k = 3), VIEW(KEYS_OUT));
    uint16_t *const keys = (void *)h.buffers[h.buffer_of[KEYS]].before;
    for (size_t i = 0; i < LENGTH; i++)
        keys[i] = (uint16_t)(100 + i % 30000);
    mislead_samples(&h, UINT16_MAX, 20000);
    keys[LENGTH - 1] = 7;
    keys[0] = 8;
    keys[LENGTH / 3] = 9;

    uploaded u = trial_upload(&the.device, &h);
    alarm(PATIENCE);
    assert_int_equal(job_enqueue(the.handle, the.device.queue, CLRS_SELECT, &u.job, 0, NULL, NULL), CLRS_OK);
    assert_true(trial_download(&the.device, &u, &h, stderr));
    alarm(0);
    EXPECT(&h, KEYS_OUT, CLRS_U16, 7, 8, 9);
    host_job_free(&h);
}

/* The histograms that take over, for each kind of word, on keys that are spread out, crowded, and all alike. */
static void misled_selections_are_right(void **state)
{
    (void)state;
    enum { LENGTH = 50001 };
    static const double quantiles[] = {0.5, 0, 0.01, 0.2, 0.21, 0.3, 0.7, 0.8, 0.95, 1};
    const struct {
        clrs_operation operation;
        unsigned views, vector_bytes;
        clrs_job job;
    } uses[] = {
        {CLRS_SELECT, VIEW(KEYS_OUT), 32, *CLRS_JOB(.type = CLRS_U16, .k = 30000)},
        {CLRS_SELECT, VIEW(INDICES_OUT), 16, *CLRS_JOB(.type = CLRS_I32, .rank = 17, .k = 4000)},
        {CLRS_SELECT, VIEW(INDICES_OUT), 64, *CLRS_JOB(.type = CLRS_U64, .k = 10)},
        {CLRS_QUANTILE, VIEW(KEYS_OUT), 64,
         *CLRS_JOB(.type = CLRS_F32, .skip_nan = true, .quantiles = quantiles, .k = COUNT_OF(quantiles))},
    };
    rng r = {19};
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        clrs_job job = uses[i].job;
        job.length = LENGTH;
        job.count = 1;
        pretend_cpu(uses[i].vector_bytes, 1 << 19);
        const uint64_t top = key_max(job.type), spreads[] = {top - 100, 5000, 3, 1};
        for (size_t s = 0; s < COUNT_OF(spreads); s++) {
            host_job h = plain_job(uses[i].operation, &job, uses[i].views);
            for (size_t e = 0; e < LENGTH; e++)
                key_store(job.type, h.buffers[h.buffer_of[KEYS]].before + e * key_size(job.type),
                          rng_next(&r) % spreads[s]);
            mislead_samples(&h, top, 10);
            assert_runs(&h);
            host_job_free(&h);
        }
    }
}

/* The arrays that are transposed together straddle the groups, and the last are too few. */
static void transposes_arrays_that_lie_side_by_side(void **state)
{
    (void)state;
    pretend_cpu(64, CLRS_NARROW_BUFFER);
    const clrs_view columns = clrs_interleaved(NULL);
    run_styles(CLRS_SORT, *CLRS_JOB(.type = CLRS_BF16, .group_size = 111, .keys = columns, .indices_out = columns),
               VIEW(INDICES_OUT), 301, 333);
    run_styles(CLRS_MEDIAN, *CLRS_JOB(.type = CLRS_I32, .keys = columns), VIEW(KEYS_OUT), 500, 333);
}

/* Not a long kernel, but the only one whose vectors are longer than OpenCL C's own. */
static void sorts_bytes_in_whole_registers(void **state)
{
    (void)state;
    for (unsigned vector_bytes = 32; vector_bytes <= 64; vector_bytes *= 2) {
        pretend_cpu(vector_bytes, CLRS_NARROW_BUFFER);
        run_styles(CLRS_SORT, *CLRS_JOB(.type = CLRS_I8), 0, 3 + vector_bytes / 32, 301);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorts_pairs_in_place),
        cmocka_unit_test(argsorts_words_that_are_pairs),
        cmocka_unit_test(sorts_pairs_whose_prefixes_tie),
        cmocka_unit_test(long_arrays_are_nearly_in_order),
        cmocka_unit_test(counts_narrow_keys),
        cmocka_unit_test(sorts_keys_that_defeat_its_pivots),
        cmocka_unit_test(long_arrays_that_overlap_harm_no_other),
        cmocka_unit_test(selects_with_and_without_memory_to_spare),
        cmocka_unit_test(selects_in_place),
        cmocka_unit_test(selects_among_ties),
        cmocka_unit_test(finds_few_and_many_quantiles),
        cmocka_unit_test(a_misled_selection_ends),
        cmocka_unit_test(misled_selections_are_right),
        cmocka_unit_test(transposes_arrays_that_lie_side_by_side),
        cmocka_unit_test(sorts_bytes_in_whole_registers),
    };
    return RUN_TESTS(tests, argc, argv);
}
