/* A batch of rows that is quick to check, for the tests of how the built-in device behaves in a process. */
#pragma once

#include "clrs_core.h"

/* Each row is a shuffle of the numbers below `length`. Each value is its key plus its row's number. */
typedef struct rows {
    size_t length, count;
    int32_t *keys, *values;
} rows;

rows make_rows(size_t length, size_t count, bool has_values);
void free_rows(const rows *batch);

/* In place. */
clrs_status sort_rows(clrs_handle *handle, const rows *batch);

bool is_sorted(const rows *batch);

/* Whether each row has all its keys in any order, each beside its value. */
bool is_whole(const rows *batch);

/* Makes a batch, and says whether the device sorts it. */
bool sorts_rows(clrs_handle *handle, size_t length, size_t count);

/* The built-in device with so many threads. Ends the program if it cannot be opened. */
clrs_handle *open_with_threads(unsigned threads);
