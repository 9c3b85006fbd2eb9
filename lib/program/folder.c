#include "lib/program/folder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/files.h"

/* An entry is named by its ID. It is written under one that nobody asks for, so what a killed writer leaves behind is
 * evicted like any other entry that is not used. */
#define SUFFIX ".clrs"
#define ENTRY_FORMAT "%016" PRIx64 SUFFIX

enum { DIGITS = 16, NAME_SIZE = DIGITS + sizeof SUFFIX };

unsigned char *clrs_folder_read(const char *path, uint64_t id, size_t *size)
{
    clrs_os_folder *const folder = clrs_os_open_folder(path);
    if (!folder)
        return NULL;
    char name[NAME_SIZE];
    snprintf(name, sizeof name, ENTRY_FORMAT, id);

    clrs_os_file_facts facts;
    const bool plausible = clrs_os_read(folder, name, NULL, 0, &facts) && facts.size <= CLRS_ENTRY_LIMIT;
    *size = plausible ? (size_t)facts.size : 0;
    unsigned char *entry = *size ? malloc(*size) : NULL;
    /* Another writer may have replaced the file since its size was asked. */
    if (entry && clrs_os_read(folder, name, entry, *size, &facts) && facts.size == *size) {
        clrs_os_mark_used(folder, name);
    } else {
        free(entry);
        entry = NULL;
    }
    clrs_os_close_folder(folder);
    return entry;
}

/* Tells writers apart: threads by their stacks, and two containers whose process IDs are equal by the time. */
static uint64_t writer_id(void)
{
    const int64_t now = clrs_os_now();
    const uint64_t parts[] = {clrs_os_process_id(), (uintptr_t)&now, (uint64_t)now};
    return clrs_hash(parts, sizeof parts);
}

/* Nothing is forced to the disk, since an entry that a power cut tears fails its checksum. */
void clrs_folder_write(const char *path, uint64_t id, clrs_bytes entry)
{
    clrs_os_folder *const folder = entry.size <= CLRS_ENTRY_LIMIT ? clrs_os_open_folder(path) : NULL;
    if (!folder)
        return;
    char name[NAME_SIZE], partial[NAME_SIZE];
    snprintf(name, sizeof name, ENTRY_FORMAT, id);
    snprintf(partial, sizeof partial, ENTRY_FORMAT, writer_id());
    clrs_os_replace(folder, name, partial, entry.data, entry.size);
    clrs_os_close_folder(folder);
}

/* ---- Eviction ---- */

typedef struct stored_entry {
    char name[NAME_SIZE];
    clrs_os_file_facts facts;
} stored_entry;

typedef struct inventory {
    const clrs_os_folder *folder;
    stored_entry *entries;
    size_t count, capacity;
} inventory;

/* Whether this library wrote the file: it is named like an entry, is the user's, and begins with as much of the magic
 * as fits in it. */
static bool is_ours(const clrs_os_folder *folder, const char *name, clrs_os_file_facts *facts)
{
    char start[] = CLRS_ENTRY_MAGIC;
    return strspn(name, "0123456789abcdef") == DIGITS && strcmp(name + DIGITS, SUFFIX) == 0 &&
           clrs_os_read(folder, name, start, CLRS_ENTRY_MAGIC_SIZE, facts) && strcmp(start, CLRS_ENTRY_MAGIC) == 0;
}

static void take_stock(const char *name, void *context)
{
    inventory *const stock = context;
    stored_entry entry;
    if (!is_ours(stock->folder, name, &entry.facts))
        return;
    if (stock->count == stock->capacity) {
        const size_t capacity = 2 * stock->capacity + 16;
        stored_entry *const grown = realloc(stock->entries, capacity * sizeof *grown);
        if (!grown)
            return;
        stock->entries = grown;
        stock->capacity = capacity;
    }
    memcpy(entry.name, name, sizeof entry.name);
    stock->entries[stock->count++] = entry;
}

static int newest_first(const void *left, const void *right)
{
    const int64_t a = ((const stored_entry *)left)->facts.used, b = ((const stored_entry *)right)->facts.used;
    return (a < b) - (a > b);
}

void clrs_folder_trim(const char *path, uint64_t limit)
{
    clrs_os_folder *const folder = clrs_os_open_folder(path);
    if (!folder)
        return;
    inventory stock = {.folder = folder};
    clrs_os_list(folder, take_stock, &stock);
    if (stock.entries)
        qsort(stock.entries, stock.count, sizeof *stock.entries, newest_first);
    uint64_t total = 0;
    for (size_t i = 0; stock.entries && i < stock.count; i++) {
        total += stock.entries[i].facts.size;
        if (total > limit)
            clrs_os_remove(folder, stock.entries[i].name);
    }
    free(stock.entries);
    clrs_os_close_folder(folder);
}
