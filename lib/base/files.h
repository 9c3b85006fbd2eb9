/* The files of the disk cache, as each system has them. Those files are code that the process will run, so these calls
 * only read folders and files that belong to the user and are not open to others' writing. Paths are UTF-8 on Windows.
 * Nothing here sets the last error. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* $CLRS_CACHE_DIR, else the library's folder among the user's caches, else "". The caller frees it. NULL if memory ran
 * out. */
char *clrs_os_default_cache(void);

/* Creates the folder and its parents, for this user alone. Whether it can then be opened and written. */
bool clrs_os_create_folder(const char *path);

typedef struct clrs_os_folder clrs_os_folder;

/* NULL if the folder is missing or not to be trusted. */
clrs_os_folder *clrs_os_open_folder(const char *path);
void clrs_os_close_folder(clrs_os_folder *folder);

/* Calls `visit` with each name in the folder. `visit` may remove that file. */
void clrs_os_list(const clrs_os_folder *folder, void (*visit)(const char *name, void *context), void *context);

typedef struct clrs_os_file_facts {
    uint64_t size;
    int64_t used; /* when it was last written or marked as used, by clrs_os_now */
} clrs_os_file_facts;

/* Reads the start of a regular file: `capacity` bytes, or all of it if it is shorter. False if the file is a link, is
 * not to be trusted or cannot be read. */
bool clrs_os_read(const clrs_os_folder *folder, const char *name, void *data, size_t capacity,
                  clrs_os_file_facts *facts);

void clrs_os_mark_used(const clrs_os_folder *folder, const char *name);

/* Writes a file for this user alone, under the unused name `partial`, and then renames it to `name` in one step. If
 * anything fails, the folder is left as it was. */
void clrs_os_replace(const clrs_os_folder *folder, const char *name, const char *partial, const void *data,
                     size_t size);

void clrs_os_remove(const clrs_os_folder *folder, const char *name);

/* Microseconds since some fixed day, by the clock that files' times come from. */
int64_t clrs_os_now(void);

uint64_t clrs_os_process_id(void);
