/* A GPU's robust statistics of long arrays, which drawn jobs seldom split among work-groups. Most plan for a device
 * with small work-groups, whose histograms and lists are short, so that modest arrays take every step of a search. */
#include <string.h>

#include "test/lib/fixture.h"
#include "test/support/hard_keys.h"

enum { GROUP = 8, SAMPLES = 8 * GROUP, SPLIT_LENGTH = 1024 * GROUP + 301, COUNT = 2 };

#define CLIPPING(sigma, ...)                                                                                           \
    {                                                                                                                  \
        .sigma_lower = (sigma), .sigma_upper = (sigma), .statistics = 2 * CLRS_CLIP_HIGH - 1, __VA_ARGS__              \
    }

typedef struct statistic {
    clrs_operation operation;
    clrs_job job;
} statistic;

static const statistic clipping = {CLRS_SIGMA_CLIP, CLIPPING(2.5, .rounds = 5)};
static const statistic endless_clipping = {CLRS_SIGMA_CLIP, CLIPPING(1.5, .rounds = 0)};
static const statistic mad_clipping = {CLRS_SIGMA_CLIP, CLIPPING(2, .rounds = 3, .deviation = CLRS_DEVIATION_MAD_STD)};
static const statistic mad = {CLRS_MAD, {.scale = 1}};
static const statistic trimmed_mean = {CLRS_TRIMMED_MEAN, {.proportion = 0.25}};
static const statistic biweight = {CLRS_BIWEIGHT, {.tuning = 6}};
static const statistic mode = {CLRS_MODE, {.count = 0}};

static int pretend_small_gpu(void **state)
{
    (void)state;
    clrs_profile gpu = rig_shape(&the, SHAPE_GPU);
    gpu.register_bytes = 128;
    gpu.max_group = GROUP;
    gpu.compute_units = 1;
    rig_pretend(&the, gpu);
    return 0;
}

static host_job split_job(const statistic *of, clrs_type type, unsigned views)
{
    clrs_job job = of->job;
    job.struct_size = sizeof job;
    job.type = type;
    job.result_type = of->operation == CLRS_MODE || key_is_float(type) ? 0 : CLRS_F64;
    job.offset_type = views & VIEW(LENGTHS) ? CLRS_U32 : 0;
    job.length = SPLIT_LENGTH;
    job.count = COUNT;
    return plain_job(of->operation, &job, views | VIEW(KEYS_OUT) | VIEW(COUNTS_OUT));
}

static unsigned char *key_in(host_job *h, size_t array, size_t position)
{
    return h->buffers[h->buffer_of[KEYS]].before + host_job_locate(h, KEYS, array, position);
}

/* A bell about 60, with outliers on one side. */
static void fill_measurements(host_job *h, rng *r)
{
    for (size_t i = 0; i < (size_t)COUNT * SPLIT_LENGTH; i++) {
        const double value =
            45 + 10 * (rng_unit(r) + rng_unit(r) + rng_unit(r)) + (rng_one_in(r, 40) ? 50 * rng_unit(r) : 0);
        key_store(h->job.type, key_in(h, i / SPLIT_LENGTH, i % SPLIT_LENGTH), key_nearest(h->job.type, value));
    }
}

static void run_on_all_keys(const statistic *of, clrs_type type)
{
    host_job h = split_job(of, type, 0);
    rng r = {type};
    fill_measurements(&h, &r);
    assert_runs(&h);
    for (hardship kind = 0; kind < HARDSHIPS; kind++) {
        hard_keys_fill(type, kind, &r, key_in(&h, kind % COUNT, 0), SPLIT_LENGTH);
        if (kind % COUNT == COUNT - 1)
            assert_runs(&h);
    }
    host_job_free(&h);
}

static void split_arrays_match_the_reference(void **state)
{
    (void)state;
    const statistic *const all[] = {&clipping, &endless_clipping, &mad, &mode, &trimmed_mean, &mad_clipping, &biweight};
    static const clrs_type types[] = {CLRS_F32, CLRS_I32, CLRS_U8, CLRS_F16, CLRS_U64, CLRS_F64};
    for (size_t i = 0; i < (fixture_is_thorough() ? COUNT_OF(all) : 4); i++)
        for (size_t j = 0; j < (fixture_is_thorough() ? COUNT_OF(types) : 1); j++)
            if (key_size(types[j]) < 8 || the.native.has_doubles)
                run_on_all_keys(all[i], types[j]);
}

/* As take_sample in clsrc/robust/gpu/long/passes.cl has it. */
static size_t sampled_position(uint32_t i)
{
    const uint32_t spacing = SPLIT_LENGTH / SAMPLES, mixed = (i + 1) * 0x9E3779B9U;
    const uint64_t hash = (uint32_t)((mixed ^ mixed >> 15) * 0x85EBCA6BU);
    return i * spacing + i * (SPLIT_LENGTH % SAMPLES) / SAMPLES + (size_t)(hash * spacing >> 32);
}

static void a_sample_that_misleads_costs_only_time(void **state)
{
    (void)state;
    const statistic *const all[] = {&clipping, &mad};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        host_job h = split_job(all[i], CLRS_F32, 0);
        rng r = {i};
        fill_measurements(&h, &r);
        for (uint32_t j = 0; j < SAMPLES; j++) {
            key_store(CLRS_F32, key_in(&h, 0, sampled_position(j)), key_from(CLRS_F32, -1000.0 - j));
            key_store(CLRS_F32, key_in(&h, 1, sampled_position(j)), key_from(CLRS_F32, 1000.0 + j));
        }
        assert_runs(&h);
        host_job_free(&h);
    }
}

/* Ragged arrays are never sorted for clipping, so these rounds outlast the launches. */
static void one_work_group_finishes_what_the_launches_leave(void **state)
{
    (void)state;
    host_job h = split_job(&endless_clipping, CLRS_F32, VIEW(LENGTHS) | VIEW(MASK_OUT));
    rng r = {1};
    fill_measurements(&h, &r);
    PUT(&h, LENGTHS, CLRS_U32, SPLIT_LENGTH - 5, 3);
    assert_runs(&h);
    host_job_free(&h);
}

static void every_run_gives_the_same_bits(void **state)
{
    (void)state;
    host_job h = split_job(&clipping, CLRS_F32, 0);
    rng r = {2};
    fill_measurements(&h, &r);
    const host_buffer *const out = &h.buffers[h.buffer_of[KEYS_OUT]];
    unsigned char first[sizeof(float) * 5 * COUNT];
    assert_runs(&h);
    memcpy(first, out->after, sizeof first);
    for (int run = 0; run < 4; run++) {
        assert_runs(&h);
        assert_memory_equal(out->after, first, sizeof first);
    }
    host_job_free(&h);
}

/* They are so few that a copy is sorted, where a NaN must still spoil its array. */
static void few_trimmed_means_match_the_reference(void **state)
{
    (void)state;
    run_on_all_keys(&trimmed_mean, CLRS_F32);
}

/* The last two are copied to rows. The others are read as they lie. All end in part of a vector. */
static void long_stacks_match_the_reference(void **state)
{
    (void)state;
    static const struct {
        clrs_type type;
        unsigned length, views;
    } stacks[] = {{CLRS_F32, 519, 0},
                  {CLRS_U16, 2047, VIEW(MASK)},
                  {CLRS_F64, 1029, 0},
                  {CLRS_U16, 2049, VIEW(MASK)},
                  {CLRS_F32, 4100, 0}};
    rig_pretend(&the, rig_shape(&the, SHAPE_GPU));
    for (size_t i = 0; i < COUNT_OF(stacks); i++) {
        const clrs_type type = stacks[i].type;
        if (type == CLRS_F64 && !the.native.has_doubles)
            continue;
        const clrs_job *const job =
            CLRS_JOB(.type = type, .result_type = key_is_float(type) ? 0 : CLRS_F32, .length = stacks[i].length,
                     .count = 9, .skip_nan = true, .keys.layout = CLRS_INTERLEAVED);
        host_job h = plain_job(CLRS_MAD, job, stacks[i].views | VIEW(KEYS_OUT));
        assert_int_equal(h.job.keys.layout, CLRS_INTERLEAVED);
        for (size_t at = 0; stacks[i].views && at < job->count * job->length; at++)
            h.buffers[h.buffer_of[MASK]].before[at] = at % 5 == 0;
        assert_runs(&h);
        host_job_free(&h);
    }
}

/* These arrays stay in registers. Their gaps from the median are floats, whose codes have more bits than their keys'.
 * No two keys tie, so a rank that is off by one shows. */
static void the_mad_of_16_bit_floats_has_the_right_rank(void **state)
{
    (void)state;
    enum { LENGTH = 601, ARRAYS = 16 };
    static const clrs_type types[] = {CLRS_F16, CLRS_BF16};
    rig_pretend(&the, rig_shape(&the, SHAPE_GPU));
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        host_job h =
            plain_job(CLRS_MAD, CLRS_JOB(.type = types[t], .result_type = CLRS_F32, .length = LENGTH, .count = ARRAYS),
                      VIEW(KEYS_OUT));
        for (size_t a = 0; a < ARRAYS; a++)
            for (size_t i = 0; i < LENGTH; i++)
                key_store(types[t], key_in(&h, a, i), 0x3000 + i * 97 % LENGTH * (a + 1));
        assert_runs(&h);
        host_job_free(&h);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(split_arrays_match_the_reference, pretend_small_gpu),
        cmocka_unit_test_setup(a_sample_that_misleads_costs_only_time, pretend_small_gpu),
        cmocka_unit_test_setup(one_work_group_finishes_what_the_launches_leave, pretend_small_gpu),
        cmocka_unit_test_setup(every_run_gives_the_same_bits, pretend_small_gpu),
        cmocka_unit_test_setup(few_trimmed_means_match_the_reference, pretend_small_gpu),
        cmocka_unit_test(long_stacks_match_the_reference),
        cmocka_unit_test(the_mad_of_16_bit_floats_has_the_right_rank),
    };
    return RUN_TESTS(tests, argc, argv);
}
