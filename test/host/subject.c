#include "test/host/subject.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/arithmetic.h"
#include "test/support/reference.h"

/* ---- What a job reaches ---- */

static unsigned char *entry_at(const host_job *h, role which, size_t index)
{
    const size_t at = job_const_view(&h->job, which)->offset + index;
    return h->buffers[h->buffer_of[which]].before + at * key_size(h->job.offset_type);
}

static uint64_t entry(const host_job *h, role which, size_t index)
{
    return key_load(h->job.offset_type, entry_at(h, which, index));
}

static bool is_cut_up(const host_job *h, role which)
{
    return which < DATA_ROLES && host_job_has(h, which) && host_job_follows_offsets(h, which);
}

/* The greatest offset that stays inside every buffer. */
static size_t offset_limit(const host_job *h)
{
    size_t limit = SIZE_MAX;
    for (role which = KEYS; which < DATA_ROLES; which++)
        if (is_cut_up(h, which))
            limit = clrs_smaller(limit, h->buffers[h->buffer_of[which]].bytes / job_element_size(&h->job, which) -
                                            job_const_view(&h->job, which)->offset);
    return limit;
}

/* Host memory has no end that the library could know, so an array that leaves its buffer would be the caller's fault.
 * Such entries become either the limit, or all ones, which gets an array skipped unless it is empty and unsigned. */
static void tame_offsets(const host_job *h)
{
    const size_t limit = offset_limit(h), count = h->job.count;
    const bool has_ends = host_job_has(h, ENDS);
    for (role which = OFFSETS; which <= (has_ends ? ENDS : OFFSETS); which++)
        for (size_t i = 0; i < count + !has_ends; i++) {
            if (entry(h, which, i) <= limit)
                continue;
            const bool follows_wild =
                which == ENDS ? entry(h, OFFSETS, i) > limit : i && entry(h, which, i - 1) > limit;
            const bool is_near = entry(h, which, i) <= 2 * limit;
            key_store(h->job.offset_type, entry_at(h, which, i), follows_wild || is_near ? limit : UINT64_MAX);
        }
}

static const reach nothing = {SIZE_MAX, 0};

static reach widen(reach r, size_t first, size_t end)
{
    return (reach){clrs_smaller(r.first, first), clrs_larger(r.end, end)};
}

/* The elements of an array of a ragged batch. False if it is bad. */
static bool find_array(const host_job *h, size_t i, reach *array)
{
    const bool has_offsets = host_job_has(h, OFFSETS);
    const size_t slots = h->operation == CLRS_REARRANGE || !has_offsets ? h->job.length : SIZE_MAX;
    const size_t longest = h->job.longest ? clrs_smaller(h->job.longest, slots) : slots;
    const uint64_t begin = has_offsets ? entry(h, OFFSETS, i) : 0;
    const uint64_t end = !has_offsets            ? entry(h, LENGTHS, i)
                         : host_job_has(h, ENDS) ? entry(h, ENDS, i)
                                                 : entry(h, OFFSETS, i + 1);
    *array = (reach){(size_t)begin, (size_t)end};
    return begin <= end && end <= offset_limit(h) && end - begin <= longest;
}

/* From the least begin to the greatest end of the arrays that are not bad. */
static reach segments_reach(const host_job *h)
{
    reach r = nothing, array;
    for (size_t i = 0; i < h->job.count; i++)
        if (find_array(h, i, &array))
            r = widen(r, array.first, array.end);
    return r;
}

/* Whether the job has a bad array and nowhere to count it, or sorts an element as part of two arrays. */
static bool must_be_refused(const host_job *h)
{
    const bool has_offsets = host_job_has(h, OFFSETS),
               sorts = job_sorts(h->operation, &h->job) || host_job_has(h, MASK_OUT) || host_job_has(h, CLIPPED_OUT);
    const bool is_idle = h->job.k == 0 && (h->operation == CLRS_SELECT || h->operation == CLRS_QUANTILE);
    if (is_idle || (!has_offsets && !host_job_has(h, LENGTHS)))
        return false;
    bool *const is_taken = must_calloc(has_offsets ? offset_limit(h) + 1 : 1, sizeof *is_taken);
    bool must = false;
    reach array;
    for (size_t i = 0; i < h->job.count && !must; i++) {
        if (!find_array(h, i, &array))
            must = !host_job_has(h, SKIPPED);
        else
            for (size_t at = array.first; has_offsets && sorts && at < array.end; at++) {
                must |= is_taken[at];
                is_taken[at] = true;
            }
    }
    free(is_taken);
    return must;
}

static bool is_untouched(const host_job *h)
{
    for (size_t b = 1; b < COUNT_OF(h->buffers); b++)
        if (h->buffers[b].bytes && memcmp(h->buffers[b].before, h->buffers[b].after, h->buffers[b].bytes) != 0)
            return false;
    return true;
}

/* Widens `r` by the bytes that a view covers in its buffer. */
static reach add_view(reach r, const host_job *h, role which)
{
    const clrs_job *const job = &h->job;
    const size_t size = job_element_size(job, which), offset = job_const_view(job, which)->offset;
    if (which >= LENGTHS || is_cut_up(h, which)) {
        const size_t entries = which == SKIPPED ? 1 : job->count + (which == OFFSETS && !host_job_has(h, ENDS));
        const reach line = which >= LENGTHS ? (reach){0, entries} : segments_reach(h);
        return line.first < line.end ? widen(r, (offset + line.first) * size, (offset + line.end) * size) : r;
    }
    const size_t slots = job_slots(h->operation, job, which);
    for (size_t array = 0; array < job->count && slots; array++) {
        const size_t head = host_job_locate(h, which, array, 0), tail = host_job_locate(h, which, array, slots - 1);
        r = widen(r, clrs_smaller(head, tail), clrs_larger(head, tail) + size);
    }
    return r;
}

static bool is_written(const host_job *h, role which)
{
    const bool is_in_place = h->operation == CLRS_SORT && !host_job_has(h, KEYS_OUT);
    return which == KEYS || which == VALUES ? is_in_place : role_is_output(which) || which == SKIPPED;
}

/* ---- Running ---- */

/* A copy of a buffer, of which only the pages that the job reaches exist. One end of that reach meets a page's. */
static guarded guard_buffer(const subject *s, size_t buffer, bool meets_end)
{
    const host_buffer *const contents = &s->memory->buffers[buffer];
    const reach r = s->reaches[buffer];
    const size_t alignment = trial_alignment(s->memory, buffer);
    const size_t boundary = r.end == 0  ? 0
                            : meets_end ? clrs_round_up(r.end, alignment)
                                        : r.first - r.first % alignment;
    const guarded memory = guarded_make(contents->bytes, boundary);
    memcpy(memory.data, contents->before, contents->bytes);
    guarded_limit(&memory, r.first, r.end, s->is_written[buffer]);
    return memory;
}

/* `job` has a buffer for every view. Those with `memory` use that instead. */
static clrs_status run_on_copies(clrs_handle *handle, const subject *s, clrs_job job, const guarded *memory)
{
    void *host[ROLES];
    for (role which = KEYS; which < ROLES; which++) {
        host[which] = memory[s->memory->buffer_of[which]].data;
        if (host[which]) {
            job_view(&job, which)->buffer = NULL;
            job_view(&job, which)->host = host[which];
        }
    }
    if (!s->filter)
        return clrs_run(handle, s->memory->operation, &job);
    clrs_filter_job filter = s->filter->job;
    for (role which = KEYS; which <= MASK_OUT_GRID; which++) {
        filter_grid(&filter, which)->buffer = job_view(&job, which)->buffer;
        filter_grid(&filter, which)->host = host[which];
    }
    return clrs_run_filter(handle, &filter);
}

void subject_run(subject *s, clrs_handle *handle, const clrs_job *job, unsigned in_host, bool meets_end)
{
    for (size_t b = 1; b < COUNT_OF(s->copies); b++)
        s->copies[b] = s->memory->buffers[b].bytes && in_host >> b & 1 ? guard_buffer(s, b, meets_end) : (guarded){0};
    s->status = run_on_copies(handle, s, *job, s->copies);
}

bool subject_check(subject *s, FILE *report)
{
    host_job *const h = s->memory;
    for (size_t b = 1; b < COUNT_OF(s->copies); b++)
        if (s->copies[b].data) {
            guarded_open(&s->copies[b]);
            memcpy(h->buffers[b].after, s->copies[b].data, h->buffers[b].bytes);
            guarded_free(&s->copies[b]);
        }
    const bool is_bad = !s->filter && must_be_refused(h);
    if (is_bad ? s->status == CLRS_OK || !strstr(clrs_last_error(), "array ") : s->status != CLRS_OK) {
        fprintf(report, "  %s: %s\n", clrs_status_string(s->status),
                s->status ? clrs_last_error() : "a bad job was accepted");
        return false;
    }
    if (is_bad)
        return is_untouched(h);
    return s->filter ? host_filter_check(s->filter, 0, s->filter->job.shape[0], report) : reference_check(h, report);
}

static subject subject_of(host_job *memory, host_filter *filter)
{
    subject s = {.memory = memory, .filter = filter};
    for (size_t b = 0; b < COUNT_OF(s.reaches); b++)
        s.reaches[b] = nothing;
    return s;
}

subject subject_of_job(host_job *h)
{
    if (host_job_has(h, OFFSETS))
        tame_offsets(h);
    subject s = subject_of(h, NULL);
    for (role which = KEYS; which < ROLES; which++) {
        const unsigned b = h->buffer_of[which];
        if (b) {
            s.reaches[b] = add_view(s.reaches[b], h, which);
            s.is_written[b] |= is_written(h, which);
        }
    }
    return s;
}

subject subject_of_filter(host_filter *f)
{
    subject s = subject_of(&f->memory, f);
    for (role which = KEYS; which <= MASK_OUT_GRID; which++) {
        const unsigned b = f->memory.buffer_of[which];
        const size_t size = filter_element_size(&f->job, which);
        for (size_t element = 0; b && element < filter_elements(&f->job); element++) {
            const size_t at = filter_locate(&f->job, which, element);
            s.reaches[b] = widen(s.reaches[b], at, at + size);
        }
        s.is_written[b] |= b && (which == KEYS_OUT || which == MASK_OUT_GRID);
    }
    return s;
}
