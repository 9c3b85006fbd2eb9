#include "test/support/reference.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "test/support/robust.h"
#include "test/support/statistics.h"
#include "test/support/weights.h"

enum { KEYS_SHOWN = 80 };

typedef struct checker {
    const host_job *h;
    FILE *report;
    bool *is_output[1 + ROLES]; /* for each byte of each buffer */
} checker;

typedef struct array {
    size_t index;
    size_t begin; /* with `offsets` */
    size_t length;
    uint64_t *keys;
    uint32_t *order; /* the positions of the keys, rank by rank */
    size_t ranks;    /* how many that has: the length, less the absent keys and any NaNs that are skipped */
    size_t nans;     /* among those */
    size_t group;    /* with labels, the one whose keys count */
    double *shares;  /* with weights, one for each rank */
    bool has_bad_weights;
} array;

static const host_buffer *buffer_of(const host_job *h, role which)
{
    return &h->buffers[h->buffer_of[which]];
}

/* Negative entries come back as UINT64_MAX, which is outside every buffer. */
static uint64_t entry_of(const host_job *h, role which, size_t index)
{
    const clrs_type type = h->job.offset_type;
    const size_t at = (job_const_view(&h->job, which)->offset + index) * key_size(type);
    const uint64_t entry = key_load(type, buffer_of(h, which)->before + at);
    return key_value(type, entry) < 0 ? UINT64_MAX : entry;
}

/* Finds an array's extent. False if it is to be skipped. */
static bool find_array(const host_job *h, size_t index, array *a)
{
    uint64_t begin = 0;
    uint64_t end = host_job_has(h, LENGTHS) ? entry_of(h, LENGTHS, index) : h->job.length;
    if (host_job_has(h, OFFSETS)) {
        begin = entry_of(h, OFFSETS, index);
        end = host_job_has(h, ENDS) ? entry_of(h, ENDS, index) : entry_of(h, OFFSETS, index + 1);
    }
    const bool has_slots = !host_job_has(h, OFFSETS) || h->operation == CLRS_REARRANGE;
    if (end < begin || end - begin > (has_slots ? h->job.length : INT32_MAX) ||
        (h->job.longest && end - begin > h->job.longest))
        return false;
    for (role which = KEYS; which < DATA_ROLES; which++)
        if (host_job_has(h, which) && host_job_follows_offsets(h, which) &&
            end >
                buffer_of(h, which)->bytes / job_element_size(&h->job, which) - job_const_view(&h->job, which)->offset)
            return false;
    *a = (array){.index = index, .begin = (size_t)begin, .length = (size_t)(end - begin)};
    return true;
}

static size_t locate(const host_job *h, role which, const array *a, size_t element)
{
    if (!host_job_follows_offsets(h, which))
        return host_job_locate(h, which, a->index, element);
    return (job_const_view(&h->job, which)->offset + a->begin + element) * job_element_size(&h->job, which);
}

/* The view that receives what is meant for an output: a sort in place has its inputs. ROLES if there is none. */
static role receiver(const host_job *h, role output)
{
    if (host_job_has(h, output))
        return output;
    const role input = output == KEYS_OUT ? KEYS : VALUES;
    return h->operation == CLRS_SORT && output <= VALUES_OUT && host_job_has(h, input) ? input : ROLES;
}

/* Notes that an element is the job's to write, and returns what it wrote. NULL if there is no such output. */
static const unsigned char *claim(const checker *c, role output, const array *a, size_t element)
{
    const role which = receiver(c->h, output);
    if (which == ROLES)
        return NULL;
    const size_t at = locate(c->h, which, a, element);
    memset(c->is_output[c->h->buffer_of[which]] + at, true, job_element_size(&c->h->job, which));
    return buffer_of(c->h, which)->after + at;
}

static void print_keys(const checker *c, const char *label, const uint64_t *keys, size_t count, size_t around)
{
    const size_t first = around < KEYS_SHOWN ? 0 : around - KEYS_SHOWN / 2;
    fprintf(c->report, "  %s, from element %zu:", label, first);
    for (size_t i = first; i < count && i < first + KEYS_SHOWN; i++)
        fprintf(c->report, " %" PRIx64, keys[i]);
    fputc('\n', c->report);
}

static bool fault(const checker *c, const array *a, role output, size_t element, uint64_t got, uint64_t expected)
{
    fprintf(c->report,
            "  array %zu (%zu keys, begins at %zu): element %zu of %s is 0x%" PRIx64 ", expected 0x%" PRIx64 "\n",
            a->index, a->length, a->begin, element, role_name(output), got, expected);
    print_keys(c, "input", a->keys, a->length, element);
    return false;
}

static int compare_bits(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Keys that tie may come in any order, but each must have the bits of an input key of its own. */
static bool check_bits_kept(const checker *c, const array *a, uint64_t *got, size_t count)
{
    uint64_t *inputs = must_calloc(a->length, sizeof *inputs);
    memcpy(inputs, a->keys, a->length * sizeof *inputs);
    qsort(inputs, a->length, sizeof *inputs, compare_bits);
    qsort(got, count, sizeof *got, compare_bits);
    size_t matched = 0;
    for (size_t i = 0; i < a->length && matched < count; i++)
        matched += inputs[i] == got[matched];
    free(inputs);
    if (matched < count) {
        fprintf(c->report, "  array %zu: the output has more keys 0x%" PRIx64 " than the input\n", a->index,
                got[matched]);
        print_keys(c, "input", a->keys, a->length, 0);
    }
    return matched == count;
}

static bool check_keys(const checker *c, const array *a, size_t first, size_t count)
{
    const host_job *h = c->h;
    const clrs_type type = h->job.type;
    const bool stable = host_job_has(h, VALUES) || host_job_has(h, INDICES_OUT) || h->operation == CLRS_REARRANGE;
    uint64_t *got = must_calloc(count, sizeof *got);
    for (size_t i = 0; i < count; i++)
        got[i] = key_load(type, claim(c, KEYS_OUT, a, i));

    bool ok = true;
    bool ties_moved = false;
    size_t real = 0;
    for (size_t i = 0; i < count && ok; i++) {
        const bool exists = first + i < a->ranks;
        const uint64_t expected = exists ? a->keys[a->order[first + i]] : key_none(type);
        real += exists;
        ties_moved |= exists && got[i] != expected;
        ok = !exists || stable ? got[i] == expected : keys_tie(type, got[i], expected);
        if (!ok) {
            fault(c, a, KEYS_OUT, i, got[i], expected);
            print_keys(c, "output", got, count, i);
        }
    }
    ok = ok && (!ties_moved || check_bits_kept(c, a, got, real));
    free(got);
    return ok;
}

/* Element i of the outputs has the key of rank `first + i`, and that key's value and position. */
static bool check_ranks(const checker *c, const array *a, size_t first, size_t count)
{
    const host_job *h = c->h;
    if (receiver(h, KEYS_OUT) != ROLES && !check_keys(c, a, first, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const uint32_t position = first + i < a->ranks ? a->order[first + i] : CLRS_NO_INDEX;
        const unsigned char *index = claim(c, INDICES_OUT, a, i);
        const clrs_type index_type = job_index_type(&h->job);
        const uint64_t wanted = key_from(index_type, position == CLRS_NO_INDEX ? -1.0 : position);
        if (index && key_load(index_type, index) != wanted)
            return fault(c, a, INDICES_OUT, i, key_load(index_type, index), wanted);

        const unsigned char *value = claim(c, VALUES_OUT, a, i);
        for (size_t b = 0; value && b < h->job.value_size; b++) {
            const unsigned char expected =
                position == CLRS_NO_INDEX ? 0 : buffer_of(h, VALUES)->before[locate(h, VALUES, a, position) + b];
            if (value[b] != expected) {
                fprintf(c->report, "  byte %zu of the value from position %" PRIu32 " is wrong\n", b, position);
                return fault(c, a, VALUES_OUT, i, value[b], expected);
            }
        }
    }
    return true;
}

static bool check_statistics(const checker *c, const array *a)
{
    const clrs_job *job = &c->h->job;
    const clrs_type type = job_result_type(job);
    const size_t numbers = a->ranks - a->nans;
    const uint64_t none = job->nodata && !key_has_nans(type) ? key_load(type, job->nodata) : key_none(type);
    const size_t results = job->quantiles ? job->k : 1;
    for (size_t j = 0; j < results; j++) {
        uint64_t got = key_load(type, claim(c, KEYS_OUT, a, a->group * results + j));
        if (numbers == 0 || a->nans > 0 || a->has_bad_weights) {
            if (got != none)
                return fault(c, a, KEYS_OUT, j, got, none);
            continue;
        }
        const size_t weighted = a->shares && job->quantiles ? weighted_rank(a->shares, job->quantiles[j]) : 0;
        const between at = a->shares        ? (between){weighted, weighted, 0}
                           : job->quantiles ? quantile_place(job->quantiles[j], job->method, numbers)
                                            : median_place(job->median, numbers);
        const uint64_t lower = a->keys[a->order[at.lower]], upper = a->keys[a->order[at.upper]];
        if (!(job->quantiles ? is_quantile : is_median)(job->type, type, lower, upper, at.weight, got)) {
            fprintf(c->report, "  wanted: %.17g of the way from 0x%" PRIx64 " (rank %zu) to 0x%" PRIx64 "\n", at.weight,
                    lower, at.lower, upper);
            return fault(c, a, KEYS_OUT, j, got, lower);
        }
        if (type == job->type && at.lower == at.upper && got != lower && !check_bits_kept(c, a, &got, 1))
            return false;
    }
    return true;
}

static bool is_absent(const host_job *h, const array *a, uint32_t position)
{
    const clrs_job *job = &h->job;
    return (host_job_has(h, MASK) && buffer_of(h, MASK)->before[locate(h, MASK, a, position)]) ||
           (job->nodata && keys_tie(job->type, a->keys[position], key_load(job->type, job->nodata)));
}

/* Takes the absent keys out of the array's order, and the NaNs too if the job skips them. Otherwise it counts those. */
static void set_aside(const host_job *h, array *a)
{
    for (size_t i = 0; i < a->length; i++) {
        const bool is_nan = key_is_nan(h->job.type, a->keys[a->order[i]]);
        if (is_absent(h, a, a->order[i]) || (is_nan && h->job.skip_nan))
            continue;
        a->order[a->ranks++] = a->order[i];
        a->nans += is_nan;
    }
}

static bool check_count(const checker *c, const array *a, size_t counted)
{
    const unsigned char *count = claim(c, COUNTS_OUT, a, a->group);
    const size_t expected = c->h->job.index_type == CLRS_U8 && counted > UINT8_MAX ? UINT8_MAX : counted;
    const uint64_t got = count ? key_load(job_index_type(&c->h->job), count) : expected;
    return got == expected || fault(c, a, COUNTS_OUT, 0, got, expected);
}

/* The ranks of CLRS_RANK. */
static bool check_ranking(const checker *c, const array *a)
{
    const clrs_job *job = &c->h->job;
    double *ranks = must_calloc(a->length, sizeof *ranks);
    for (size_t first = 0, end = 0, runs = 1; first < a->ranks && a->nans == 0; first = end, runs++) {
        while (end < a->ranks && keys_tie(job->type, a->keys[a->order[first]], a->keys[a->order[end]]))
            end++;
        for (size_t i = first; i < end; i++) {
            const size_t doubled[] = {[CLRS_TIES_AVERAGE] = first + 1 + end,
                                      [CLRS_TIES_MIN] = 2 * (first + 1),
                                      [CLRS_TIES_MAX] = 2 * end,
                                      [CLRS_TIES_DENSE] = 2 * runs,
                                      [CLRS_TIES_ORDINAL] = 2 * (i + 1)};
            ranks[a->order[i]] = (double)doubled[job->ties] / 2;
        }
    }
    const clrs_type type = job->result_type;
    bool ok = check_count(c, a, a->ranks);
    for (size_t i = 0; i < a->length && ok; i++) {
        const uint64_t got = key_load(type, claim(c, KEYS_OUT, a, i));
        const uint64_t expected = ranks[i] == 0        ? key_none(type)
                                  : key_is_float(type) ? key_nearest(type, ranks[i])
                                                       : key_from(type, ranks[i]);
        ok = got == expected || fault(c, a, KEYS_OUT, i, got, expected);
    }
    free(ranks);
    return ok;
}

static bool has_marks(const host_job *h)
{
    return host_job_has(h, MASK_OUT) || host_job_has(h, CLIPPED_OUT);
}

/* Reads from `mask_out` or `clipped_out` whether a key survived. False if the element means neither. */
static bool read_mark(const checker *c, const array *a, uint32_t position, bool *is_kept)
{
    const clrs_type type = c->h->job.type, clipped_type = job_clipped_type(&c->h->job);
    const unsigned char *mask = claim(c, MASK_OUT, a, position);
    const uint64_t key = a->keys[position],
                   got = mask ? *mask : key_load(clipped_type, claim(c, CLIPPED_OUT, a, position));
    const uint64_t if_kept = mask ? 0 : type == clipped_type ? key : key_nearest(clipped_type, key_exact(type, key));
    *is_kept = got != (mask ? 1 : key_none(clipped_type));
    if (*is_kept && (got != if_kept || is_absent(c->h, a, position)))
        return fault(c, a, mask ? MASK_OUT : CLIPPED_OUT, position, got, if_kept);
    return true;
}

static bool check_robust(const checker *c, const array *a)
{
    const host_job *h = c->h;
    uint64_t *sorted = must_calloc(a->ranks, sizeof *sorted), results[8] = {0};
    bool *by_position = must_calloc(a->length, sizeof(bool)), *by_rank = must_calloc(a->ranks, sizeof(bool)), ok = true;
    for (uint32_t i = 0; has_marks(h) && ok && i < a->length; i++)
        ok = read_mark(c, a, i, &by_position[i]);
    for (size_t i = 0; i < a->ranks; i++) {
        sorted[i] = a->keys[a->order[i]];
        by_rank[i] = by_position[a->order[i]];
    }
    for (size_t j = 0; j < job_slots(h->operation, &h->job, KEYS_OUT); j++)
        results[j] = key_load(job_result_type(&h->job), claim(c, KEYS_OUT, a, j));
    const unsigned char *count = claim(c, COUNTS_OUT, a, 0);
    const uint64_t counted = count ? key_load(job_index_type(&h->job), count) : 0;
    double center = 0;
    if (host_job_has(h, CENTERS))
        memcpy(&center, buffer_of(h, CENTERS)->before + locate(h, CENTERS, a, 0), sizeof center);

    const robust_case got = {h->operation,
                             &h->job,
                             sorted,
                             a->ranks,
                             host_job_has(h, CENTERS) ? &center : NULL,
                             results,
                             count ? &counted : NULL,
                             has_marks(h) ? by_rank : NULL};
    if (ok && !(ok = is_robust_right(&got, c->report))) {
        fprintf(c->report, "  array %zu (%zu keys) has the count %" PRIu64 "\n", a->index, a->length, counted);
        print_keys(c, "results", results, job_slots(h->operation, &h->job, KEYS_OUT), 0);
        print_keys(c, "sorted", sorted, a->ranks, 0);
    }
    free(sorted);
    free(by_position);
    free(by_rank);
    return ok;
}

static double number_at(const host_job *h, role which, clrs_type type, const array *a, size_t position)
{
    return key_value(type, key_load(type, buffer_of(h, which)->before + locate(h, which, a, position)));
}

/* A negative weight is bad even where its key does not count. */
static void find_shares(const host_job *h, array *a)
{
    a->shares = must_calloc(a->ranks, sizeof *a->shares);
    for (size_t rank = 0; rank < a->ranks; rank++)
        a->shares[rank] = number_at(h, WEIGHTS, h->job.weight_type, a, a->order[rank]);
    a->has_bad_weights = !weights_to_shares(a->shares, a->ranks);
    for (size_t i = 0; i < a->length; i++)
        a->has_bad_weights |= number_at(h, WEIGHTS, h->job.weight_type, a, i) < 0;
}

static bool check_groups(const checker *c, const array *whole)
{
    const host_job *h = c->h;
    array a = *whole;
    a.order = must_calloc(a.length, sizeof *a.order);
    double *const labels = must_calloc(a.length, sizeof *labels);
    for (size_t rank = 0; rank < whole->ranks; rank++)
        labels[rank] = number_at(h, LABELS, h->job.label_type, whole, whole->order[rank]);
    bool ok = true;
    for (; a.group < h->job.groups && ok; a.group++) {
        a.ranks = a.nans = 0;
        for (size_t rank = 0; rank < whole->ranks; rank++)
            if (labels[rank] == (double)a.group) {
                a.order[a.ranks++] = whole->order[rank];
                a.nans += key_is_nan(h->job.type, a.keys[whole->order[rank]]);
            }
        ok = check_statistics(c, &a) && check_count(c, &a, a.ranks);
    }
    free(labels);
    free(a.order);
    return ok;
}

/* A median with indices selects the middle of the numbers, or else the first NaN. */
static bool check_middle(const checker *c, array *a)
{
    const clrs_job *job = &c->h->job;
    size_t numbers = 0;
    for (size_t i = 0; i < a->length; i++)
        numbers += !key_is_nan(job->type, a->keys[i]);
    keys_order(job->type, false, a->keys, a->length, a->order);
    a->ranks = a->length;
    const bool is_nan = numbers == 0 || (numbers < a->length && !job->skip_nan);
    return check_ranks(c, a, is_nan ? numbers : median_place(job->median, numbers).lower, 1);
}

static bool check_array(const checker *c, array *a)
{
    const host_job *h = c->h;
    a->keys = must_calloc(a->length, sizeof *a->keys);
    a->order = must_calloc(a->length, sizeof *a->order);
    for (uint32_t i = 0; i < a->length; i++) {
        a->keys[i] = key_load(h->job.type, buffer_of(h, KEYS)->before + locate(h, KEYS, a, i));
        a->order[i] = i;
    }
    if (h->operation != CLRS_REARRANGE)
        keys_order(h->job.type, h->job.descending, a->keys, a->length, a->order);
    set_aside(h, a);
    if (host_job_has(h, WEIGHTS))
        find_shares(h, a);
    const bool ok = h->job.groups                                                 ? check_groups(c, a)
                    : is_robust(h->operation)                                     ? check_robust(c, a)
                    : h->operation == CLRS_RANK                                   ? check_ranking(c, a)
                    : h->operation == CLRS_MEDIAN && host_job_has(h, INDICES_OUT) ? check_middle(c, a)
                    : h->operation == CLRS_MEDIAN || h->operation == CLRS_QUANTILE
                        ? check_statistics(c, a) && check_count(c, a, a->ranks)
                    : h->operation == CLRS_SELECT ? check_ranks(c, a, h->job.rank, h->job.k)
                                                  : check_ranks(c, a, 0, a->length);
    free(a->keys);
    free(a->order);
    free(a->shares);
    return ok;
}

/* How many arrays (0, 1, or 2 for more) a job with `offsets` writes to each position. NULL for other jobs. */
static unsigned char *count_writers(const host_job *h)
{
    if (!host_job_follows_offsets(h, has_marks(h) ? MASK_OUT : KEYS_OUT))
        return NULL;
    unsigned char *writers = must_calloc(buffer_of(h, KEYS)->bytes, 1);
    array a;
    for (size_t index = 0; index < h->job.count; index++)
        if (find_array(h, index, &a))
            for (size_t i = a.begin; i < a.begin + a.length; i++)
                writers[i] = writers[i] ? 2 : 1;
    return writers;
}

static bool check_skipped(const checker *c, uint32_t expected)
{
    if (!host_job_has(c->h, SKIPPED))
        return true;
    const host_buffer *buffer = buffer_of(c->h, SKIPPED);
    const size_t at = c->h->job.skipped.offset * sizeof(cl_uint);
    const uint32_t got = (uint32_t)(key_load(CLRS_U32, buffer->after + at) - key_load(CLRS_U32, buffer->before + at));
    memset(c->is_output[c->h->buffer_of[SKIPPED]] + at, true, sizeof(cl_uint));
    if (got != expected)
        fprintf(c->report, "  skipped grew by %" PRIu32 ", expected %" PRIu32 "\n", got, expected);
    return got == expected;
}

static bool check_rest_untouched(const checker *c)
{
    for (size_t b = 1; b < COUNT_OF(c->h->buffers); b++) {
        const host_buffer *buffer = &c->h->buffers[b];
        for (size_t i = 0; i < buffer->bytes; i++)
            if (buffer->after[i] != buffer->before[i] && !c->is_output[b][i]) {
                fprintf(c->report, "  byte %zu of buffer %zu is no output's, but went from 0x%x to 0x%x\n", i, b,
                        buffer->before[i], buffer->after[i]);
                return false;
            }
    }
    return true;
}

bool reference_check(const host_job *h, FILE *report)
{
    checker c = {h, report, {NULL}};
    for (size_t b = 0; b < COUNT_OF(h->buffers); b++)
        c.is_output[b] = must_calloc(h->buffers[b].bytes, sizeof(bool));
    unsigned char *writers = count_writers(h);
    uint32_t skipped = 0;
    bool ok = true;

    for (size_t index = 0; index < h->job.count && ok; index++) {
        array a;
        if (!find_array(h, index, &a)) {
            skipped++;
        } else if (writers && memchr(writers + a.begin, 2, a.length)) {
            for (size_t i = 0; i < a.length + job_slots(h->operation, &h->job, KEYS_OUT);
                 i++) { /* arrays that overlap may hold anything */
                for (role which = KEYS; which < DATA_ROLES; which++)
                    if (role_is_output(which) &&
                        i < (host_job_follows_offsets(h, which) ? a.length : job_slots(h->operation, &h->job, which)))
                        claim(&c, which, &a, i);
            }
        } else {
            ok = check_array(&c, &a);
            skipped += a.has_bad_weights;
        }
    }
    ok = ok && check_skipped(&c, skipped) && check_rest_untouched(&c);

    free(writers);
    for (size_t b = 0; b < COUNT_OF(h->buffers); b++)
        free(c.is_output[b]);
    return ok;
}
