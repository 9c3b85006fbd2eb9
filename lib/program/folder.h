/* The folder of the disk cache: the names of its entries, their limits, and eviction.
 * Any number of threads and processes may use one folder at once. Nothing here sets the last error. */
#pragma once

#include "lib/program/entry.h"

enum {
    CLRS_FOLDER_LIMIT = 256 << 20, /* bytes in all entries */
    CLRS_ENTRY_LIMIT = 32 << 20,   /* bytes in one */
};

/* The `*size` bytes stored under `id`, for the caller to free, or NULL. They then count as recently used. */
unsigned char *clrs_folder_read(const char *path, uint64_t id, size_t *size);

/* Stores all of `entry` under `id`, or changes nothing. */
void clrs_folder_write(const char *path, uint64_t id, clrs_bytes entry);

/* Removes the least recently used entries beyond `limit` bytes. */
void clrs_folder_trim(const char *path, uint64_t limit);
