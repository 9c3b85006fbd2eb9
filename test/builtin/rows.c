#include "test/builtin/rows.h"

#include <stdio.h>
#include <stdlib.h>

#include "test/support/random.h"

static void *allocate(size_t count, size_t size)
{
    void *const memory = calloc(count, size);
    if (!memory)
        abort();
    return memory;
}

rows make_rows(size_t length, size_t count, bool has_values)
{
    const rows batch = {length, count, allocate(length * count, sizeof(int32_t)),
                        has_values ? allocate(length * count, sizeof(int32_t)) : NULL};
    rng r = {length};
    for (size_t row = 0; row < count; row++) {
        int32_t *const keys = batch.keys + row * length;
        for (size_t i = 0; i < length; i++) {
            const size_t other = (size_t)(rng_next(&r) % (i + 1));
            keys[i] = keys[other];
            keys[other] = (int32_t)i;
        }
        for (size_t i = 0; has_values && i < length; i++)
            batch.values[row * length + i] = keys[i] + (int32_t)row;
    }
    return batch;
}

void free_rows(const rows *batch)
{
    free(batch->keys);
    free(batch->values);
}

clrs_status sort_rows(clrs_handle *handle, const rows *batch)
{
    clrs_job job =
        *CLRS_JOB(.type = CLRS_I32, .length = batch->length, .count = batch->count, .keys = clrs_host(batch->keys));
    if (batch->values) {
        job.values = clrs_host(batch->values);
        job.value_size = sizeof(int32_t);
    }
    return clrs_run(handle, CLRS_SORT, &job);
}

static bool has_its_value(const rows *batch, size_t at)
{
    return !batch->values || batch->values[at] == batch->keys[at] + (int32_t)(at / batch->length);
}

bool is_sorted(const rows *batch)
{
    for (size_t at = 0; at < batch->length * batch->count; at++)
        if (batch->keys[at] != (int32_t)(at % batch->length) || !has_its_value(batch, at))
            return false;
    return true;
}

bool is_whole(const rows *batch)
{
    bool *const is_seen = allocate(batch->length * batch->count, sizeof(bool));
    bool ok = true;
    for (size_t at = 0; ok && at < batch->length * batch->count; at++) {
        const size_t key = (size_t)batch->keys[at], sorted_at = at - at % batch->length + key;
        ok = key < batch->length && !is_seen[sorted_at] && has_its_value(batch, at);
        if (ok)
            is_seen[sorted_at] = true;
    }
    free(is_seen);
    return ok;
}

bool sorts_rows(clrs_handle *handle, size_t length, size_t count)
{
    const rows batch = make_rows(length, count, false);
    const bool ok = sort_rows(handle, &batch) == CLRS_OK && is_sorted(&batch);
    free_rows(&batch);
    return ok;
}

clrs_handle *open_with_threads(unsigned threads)
{
    char number[16];
    snprintf(number, sizeof number, "%u", threads);
    setenv("CLRS_THREADS", number, 1);
    clrs_handle *handle = NULL;
    if (clrs_open("host", &handle) != CLRS_OK) {
        fprintf(stderr, "%s\n", clrs_last_error());
        abort();
    }
    return handle;
}
