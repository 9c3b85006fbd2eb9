/* Robust statistics on the built-in device, where kernels cost nothing: every type on hard keys, and the same bits
 * however a job is laid out or shared. */
#include <stdlib.h>
#include <string.h>

#include "test/builtin/child.h"
#include "test/builtin/rows.h"
#include "test/support/hard_keys.h"
#include "test/support/reference.h"

static const struct {
    clrs_operation operation;
    clrs_job job;
} kinds[] = {
    {CLRS_SIGMA_CLIP, {.statistics = 31, .sigma_lower = 3, .sigma_upper = 2, .rounds = 5}},
    {CLRS_SIGMA_CLIP, {.statistics = 31, .sigma_lower = 3, .sigma_upper = 3, .deviation = CLRS_DEVIATION_MAD_STD}},
    {CLRS_MAD, {.skip_nan = true}},
    {CLRS_TRIMMED_MEAN, {.skip_nan = true, .proportion = 0.1}},
    {CLRS_BIWEIGHT, {.skip_nan = true, .tuning = 6}},
    {CLRS_MODE, {.skip_nan = false}},
};

static host_job make_job(size_t kind, clrs_type type, size_t length, size_t count)
{
    host_job h = {.operation = kinds[kind].operation, .job = kinds[kind].job};
    h.job.struct_size = sizeof h.job;
    h.job.type = type;
    h.job.length = length;
    h.job.count = count;
    h.job.result_type = h.operation == CLRS_MODE ? 0 : CLRS_F64;
    for (role which = KEYS; which < DATA_ROLES; which++)
        if (which <= KEYS_OUT || which == COUNTS_OUT || (which == MASK_OUT && h.operation == CLRS_SIGMA_CLIP))
            host_job_attach(&h, which, count * job_slots(h.operation, &h.job, which) * job_element_size(&h.job, which));
    return h;
}

static host_buffer *buffer_of(host_job *h, role which)
{
    return &h->buffers[h->buffer_of[which]];
}

static void run(clrs_handle *handle, host_job *h)
{
    clrs_job job = h->job;
    for (role which = KEYS; which < ROLES; which++)
        if (host_job_has(h, which)) {
            const host_buffer *const buffer = buffer_of(h, which);
            job_view(&job, which)->host = memcpy(buffer->after, buffer->before, buffer->bytes);
        }
    CHECK(clrs_run(handle, h->operation, &job) == CLRS_OK);
}

static void check_and_free(host_job *h)
{
    const bool is_right = reference_check(h, stderr);
    if (!is_right)
        host_job_print(h, stderr);
    CHECK(is_right);
    host_job_free(h);
}

/* The longest arrays are shared among the threads. The reference is slow on those, so they are only a sample. */
static void hard_keys_match_the_reference(void)
{
    static const size_t lengths[] = {2, 7, 30, 100, 1100, 5000, 70000};
    clrs_handle *const handle = open_with_threads(6);
    rng r = {1};
    for (clrs_type type = CLRS_I8; type <= CLRS_F64; type++)
        for (hardship keys = 0; keys < HARDSHIPS; keys++)
            for (size_t i = 0; i < COUNT_OF(lengths) * COUNT_OF(kinds); i++) {
                const size_t length = lengths[i % COUNT_OF(lengths)], count = length > 100 ? 2 : 9;
                if (!getenv("CLRS_TEST_THOROUGH") && !rng_one_in(&r, 1 + length / 1500))
                    continue;
                host_job h = make_job(i / COUNT_OF(lengths), type, length, count);
                hard_keys_fill(type, keys, &r, buffer_of(&h, KEYS)->before, count * length);
                run(handle, &h);
                check_and_free(&h);
            }
}

/* Sums of equal terms are rounded the same way again and again. */
static void errors_do_not_grow_with_the_length(void)
{
    enum { LENGTH = 1 << 21 };
    clrs_handle *const handle = open_with_threads(2);
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind += 3) {
        host_job h = make_job(kind, CLRS_F32, LENGTH, 1);
        float *const keys = (float *)buffer_of(&h, KEYS)->before;
        for (size_t i = 0; i < LENGTH; i++)
            keys[i] = i <= LENGTH / 2 ? -0.9F : 0.7F;
        run(handle, &h);
        check_and_free(&h);
    }
}

/* 0.29 times 100 is just below 29, but times 300 it is 87. */
static void every_length_is_cut_as_doubles_would_cut_it(void)
{
    enum { LENGTH = 400 };
    clrs_handle *const handle = open_with_threads(1);
    for (int percent = 1; percent < 50; percent += 2) {
        host_job h = make_job(3, CLRS_F32, LENGTH, LENGTH);
        h.job.proportion = percent / 100.0;
        h.job.offset_type = CLRS_U32;
        uint32_t *const lengths = host_job_attach(&h, LENGTHS, LENGTH * sizeof *lengths);
        float *const keys = (float *)buffer_of(&h, KEYS)->before;
        for (uint32_t a = 0; a < LENGTH; a++) {
            lengths[a] = a + 1;
            for (uint32_t i = 0; i < LENGTH; i++)
                keys[a * LENGTH + i] = (float)(i * i);
        }
        run(handle, &h);
        check_and_free(&h);
    }
}

/* The first array of each job has the same keys. */
static uint64_t first_result(size_t kind, size_t length, size_t count, clrs_layout layout, bool is_ragged,
                             unsigned threads)
{
    clrs_handle *const handle = open_with_threads(threads);
    host_job h = make_job(kind, CLRS_F32, length + (is_ragged ? 40 : 0), count);
    h.job.keys.layout = layout;
    rng r = {length};
    for (size_t a = 0; a < count; a++)
        for (size_t i = 0; i < h.job.length; i++) {
            const float key = (float)rng_below(&r, 1 << 24) / (rng_one_in(&r, 20) ? 3e4F : 7e5F) - 5;
            memcpy(buffer_of(&h, KEYS)->before + host_job_locate(&h, KEYS, a, i), &key, sizeof key);
        }
    if (is_ragged) {
        h.job.offset_type = CLRS_U32;
        uint32_t *const lengths = host_job_attach(&h, LENGTHS, count * sizeof *lengths);
        for (size_t a = 0; a < count; a++)
            lengths[a] = (uint32_t)(a ? h.job.length : length);
    }
    run(handle, &h);
    const clrs_type type = job_result_type(&h.job);
    uint64_t digest = 0;
    for (size_t j = 0; j < job_slots(h.operation, &h.job, KEYS_OUT); j++)
        digest = 31 * digest + key_load(type, buffer_of(&h, KEYS_OUT)->after + j * key_size(type));
    host_job_free(&h);
    clrs_destroy(handle);
    return digest;
}

static void an_array_gives_the_same_bits_in_any_job(void)
{
    static const size_t lengths[] = {4, 5, 6, 11, 12, 26, 31, 60, 64, 500, 513, 70000};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (const size_t *length = lengths; length < lengths + COUNT_OF(lengths); length++) {
            const size_t count = *length < 10000 ? 70 : 3;
            const uint64_t alone = first_result(kind, *length, 1, CLRS_PACKED, false, 4);
            CHECK(first_result(kind, *length, count, CLRS_PACKED, false, 1) == alone);
            CHECK(first_result(kind, *length, count, CLRS_INTERLEAVED, false, 2) == alone);
            CHECK(first_result(kind, *length, count, CLRS_PACKED, true, 3) == alone);
        }
}

int main(void)
{
    const child_test tests[] = {
        CHILD_TEST(hard_keys_match_the_reference),
        CHILD_TEST(errors_do_not_grow_with_the_length),
        CHILD_TEST(every_length_is_cut_as_doubles_would_cut_it),
        CHILD_TEST(an_array_gives_the_same_bits_in_any_job),
    };
    return run_child_tests(tests, COUNT_OF(tests));
}
