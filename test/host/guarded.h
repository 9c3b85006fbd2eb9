/* Host memory that ends the program at the first access that it should not get. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct guarded {
    unsigned char *data;
    unsigned char *pages;
    size_t page_bytes; /* in all of them */
} guarded;

size_t page_size(void);

/* `bytes` of zeros, of which byte `boundary` is the first of a page. At least one page lies to either side. */
guarded guarded_make(size_t bytes, size_t boundary);

/* Forbids all access to the pages that hold none of the bytes from `first` up to `end`, and unless `is_written`,
 * forbids writing the others. */
void guarded_limit(const guarded *memory, size_t first, size_t end, bool is_written);

/* Allows everything again. */
void guarded_open(const guarded *memory);

void guarded_free(guarded *memory);
