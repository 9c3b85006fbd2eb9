#include "lib/check/question.h"

#include <inttypes.h>
#include <stdlib.h>

#include "gen/common/key_type.h"
#include "lib/base/arithmetic.h"
#include "lib/base/error.h"
#include "lib/host/batch.h"
#include "lib/host/filter.h"

/* The arrays of numbers that a question has. The outputs hold the right answer. A position is where a key stands in its
 * array. Positions are the values of a sort too, so that values and indices come out alike. */
enum { KEYS, POSITIONS, OFFSETS, KEYS_OUT, POSITIONS_OUT, PARTS };

typedef struct part {
    size_t count; /* 0 if the question has no such part */
    unsigned size;
    unsigned char *host; /* twice that many, since the second half of an output is for the device's answer */
} part;

/* A key is made from its level, a small number that has the key's order, so the host needs to sort only integers. */
typedef struct test_case {
    const clrs_question *question;
    const clrs_key_type *type;
    uint64_t levels;
    uint64_t *words; /* one array or window, as level << 32 | position */
    part parts[PARTS];
} test_case;

/* What a question of quantiles asks for. */
static const double quantiles[] = {0.75, 0.125, 1};

/* ---- The inputs and the right answer ---- */

/* A part that the question lacks takes nothing. */
static void put(const part *to, size_t at, uint64_t value)
{
    if (at < to->count)
        clrs_write_number(to->host, to->size, at, value);
}

/* A number below `bound` that looks random, and is the same every time. */
static uint64_t scattered(uint64_t seed, uint64_t bound)
{
    const uint64_t mixed = (seed + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return ((mixed ^ mixed >> 29) * UINT64_C(0xBF58476D1CE4E5B9) >> 32) % bound;
}

/* Levels are spread evenly over the middle half of the type's range. Floats there lie between -2 and 2. */
static uint64_t key_of(const test_case *s, uint64_t level)
{
    const uint64_t sign = UINT64_C(1) << (8 * s->type->size - 1), step = sign / s->levels, middle = s->levels / 2;
    if (s->type->kind == CLRS_KEY_FLOAT && level < middle)
        return sign | (middle - level) * step;
    return (level - middle) * step + (s->type->kind == CLRS_KEY_UNSIGNED ? sign : 0);
}

/* Ragged arrays are mostly short, and the first is the longest. */
static size_t length_of(const clrs_question *q, size_t array)
{
    return q->is_ragged && array > 0 ? q->length >> scattered(array, 16) : q->length;
}

/* The job's `k`. */
static size_t k_of(const clrs_question *q)
{
    return q->operation == CLRS_QUANTILE ? sizeof quantiles / sizeof *quantiles : q->k;
}

/* How many keys each array gives. 0 if the output is shaped like the input. */
static size_t results_of(const clrs_question *q)
{
    return q->operation == CLRS_MEDIAN && !q->window ? 1 : k_of(q);
}

/* The rank whose key is that result. Medians and quantiles take the lower of two keys, so that they are exact. */
static size_t rank_of(const clrs_question *q, size_t result)
{
    if (q->operation == CLRS_QUANTILE)
        return (size_t)(quantiles[result] * (double)(q->length - 1));
    return q->operation == CLRS_MEDIAN ? (q->length - 1) / 2 : result;
}

static int compare_words(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Fills in one array, whose first element is at `begin`, and its part of the outputs. */
static void work_out_array(const test_case *s, size_t array, size_t begin)
{
    const clrs_question *const q = s->question;
    const size_t length = length_of(q, array), stride = q->is_interleaved ? q->count : 1, results = results_of(q);
    for (size_t i = 0; i < length; i++) {
        const size_t at = begin + i * stride;
        const uint64_t level = scattered(at, s->levels);
        put(&s->parts[KEYS], at, key_of(s, level));
        put(&s->parts[POSITIONS], at, i);
        s->words[i] = (q->descending ? s->levels - level : level) << 32 | i;
    }
    qsort(s->words, length, sizeof *s->words, compare_words);
    for (size_t i = 0; i < (results ? results : length); i++) {
        const size_t at = results ? array * results + i : begin + i * stride;
        const uint32_t position = (uint32_t)s->words[rank_of(q, i)];
        put(&s->parts[KEYS_OUT], at, clrs_read_number(s->parts[KEYS].host, s->type->size, begin + position * stride));
        put(&s->parts[POSITIONS_OUT], at, position);
    }
}

/* Along an axis of `size` pixels, which one is the `step`th in the window around `centre`. The edge is repeated. */
static size_t pixel_in_window(size_t centre, size_t step, size_t window, size_t size)
{
    return clrs_smaller(clrs_larger(centre + step, window / 2) - window / 2, size - 1);
}

/* Fills in one row of an image, and of its filtered image. */
static void work_out_filtered_row(const test_case *s, size_t row)
{
    const clrs_question *const q = s->question;
    const size_t keys = q->window * q->window;
    for (size_t column = 0; column < q->length; column++) {
        for (size_t i = 0; i < keys; i++)
            s->words[i] = scattered(pixel_in_window(row, i / q->window, q->window, q->count) * q->length +
                                        pixel_in_window(column, i % q->window, q->window, q->length),
                                    s->levels);
        qsort(s->words, keys, sizeof *s->words, compare_words);
        const size_t at = row * q->length + column;
        put(&s->parts[KEYS], at, key_of(s, scattered(at, s->levels)));
        put(&s->parts[KEYS_OUT], at, key_of(s, s->words[keys / 2]));
    }
}

static clrs_status work_out(test_case *s)
{
    const clrs_question *const q = s->question;
    size_t keys = 0;
    for (size_t array = 0; array < q->count; array++)
        keys += length_of(q, array);
    const size_t outputs = results_of(q) ? q->count * results_of(q) : keys;
    const bool has_positions = q->has_values || q->operation == CLRS_ARGSORT || q->operation == CLRS_SELECT;
    s->parts[KEYS] = (part){.count = keys, .size = s->type->size};
    s->parts[POSITIONS] = (part){.count = q->has_values ? keys : 0, .size = sizeof(uint32_t)};
    s->parts[OFFSETS] = (part){.count = q->is_ragged ? q->count + 1 : 0, .size = sizeof(uint32_t)};
    s->parts[KEYS_OUT] = (part){.count = q->operation == CLRS_ARGSORT ? 0 : outputs, .size = s->type->size};
    s->parts[POSITIONS_OUT] = (part){.count = has_positions ? outputs : 0, .size = sizeof(uint32_t)};
    for (part *p = s->parts; p < s->parts + PARTS; p++)
        if (p->count && !(p->host = calloc(2 * p->count, p->size)))
            return clrs_out_of_memory();
    if (!(s->words = calloc(clrs_larger(q->length, q->window * q->window), sizeof *s->words)))
        return clrs_out_of_memory();

    /* With a few times as many levels as keys, most keys differ and some tie. */
    s->levels = clrs_smaller(3 * q->length, s->type->size == 1 ? INT8_MAX : INT16_MAX);
    for (size_t array = 0, begin = 0; array < q->count; array++) {
        if (q->window)
            work_out_filtered_row(s, array);
        else
            work_out_array(s, array, q->is_interleaved ? array : begin);
        begin += length_of(q, array);
        put(&s->parts[OFFSETS], array + 1, begin);
    }
    return CLRS_OK;
}

/* ---- The device's answer ---- */

/* Where the device puts an output. A sort is done in place. */
static unsigned char *answer_of(const test_case *s, unsigned output)
{
    const part *const right = &s->parts[output];
    if (s->question->operation == CLRS_SORT)
        return s->parts[output == KEYS_OUT ? KEYS : POSITIONS].host;
    return right->count ? right->host + right->count * right->size : NULL;
}

static clrs_view view_of(const test_case *s, unsigned which)
{
    const bool is_output = which >= KEYS_OUT, is_in_place = s->question->operation == CLRS_SORT;
    clrs_view view = clrs_host(!is_output ? s->parts[which].host : is_in_place ? NULL : answer_of(s, which));
    view.layout = view.host && s->question->is_interleaved ? CLRS_INTERLEAVED : CLRS_PACKED;
    return view;
}

static clrs_status run(const test_case *s, const clrs_runner *runner, clrs_spare_chunks *spare)
{
    const clrs_question *const q = s->question;
    if (q->window)
        return clrs_run_host_filter(runner, spare,
                                    CLRS_FILTER_JOB(.type = q->type, .axes = 2, .shape = {q->count, q->length},
                                                    .window = {q->window, q->window}, .border = CLRS_BORDER_NEAREST,
                                                    .keys = {.host = s->parts[KEYS].host},
                                                    .keys_out = {.host = answer_of(s, KEYS_OUT)}));

    clrs_job job = *CLRS_JOB(.type = q->type, .length = q->is_ragged ? 0 : q->length, .count = q->count, .k = k_of(q),
                             .descending = q->descending, .value_size = q->has_values ? sizeof(uint32_t) : 0,
                             .offset_type = q->is_ragged ? CLRS_U32 : 0, .keys = view_of(s, KEYS),
                             .values = view_of(s, POSITIONS), .offsets = view_of(s, OFFSETS),
                             .keys_out = view_of(s, KEYS_OUT), .indices_out = view_of(s, POSITIONS_OUT));
    if (q->operation == CLRS_QUANTILE) {
        job.quantiles = quantiles;
        job.method = CLRS_METHOD_LOWER;
    } else if (q->operation == CLRS_MEDIAN) {
        job.median = CLRS_MEDIAN_LOWER;
    }
    return clrs_run_batch(runner, spare, q->operation, &job);
}

static clrs_status compare(const test_case *s, unsigned output)
{
    const part *const right = &s->parts[output];
    for (size_t i = 0; i < right->count; i++) {
        const uint64_t actual = clrs_read_number(answer_of(s, output), right->size, i),
                       expected = clrs_read_number(right->host, right->size, i);
        if (actual != expected)
            return clrs_fail(CLRS_DRIVER_FAULT, "%s %zu of the output is 0x%" PRIx64 " instead of 0x%" PRIx64,
                             output == KEYS_OUT ? "key" : "position", i, actual, expected);
    }
    return CLRS_OK;
}

clrs_status clrs_ask(const clrs_runner *runner, const clrs_question *question)
{
    test_case s = {.question = question, .type = clrs_key_type_of(question->type)};
    clrs_spare_chunks spare = NULL;
    runner->device->profile.small_job_keys = question->is_small ? CLRS_SMALL_JOB_KEYS : 0;
    clrs_status status = work_out(&s);
    if (status == CLRS_OK)
        status = run(&s, runner, &spare);
    for (unsigned output = KEYS_OUT; output < PARTS && status == CLRS_OK; output++)
        status = compare(&s, output);

    clrs_free_chunks(runner->device, atomic_load(&spare));
    for (part *p = s.parts; p < s.parts + PARTS; p++)
        free(p->host);
    free(s.words);
    return status;
}
