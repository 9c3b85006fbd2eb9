/* The built-in device's working memory. Fresh pages cost as much as a sort of what they hold, so a call's memory is
 * kept for the next, up to CLRS_KEPT_BYTES in the whole process. None of this takes a lock, so it survives a fork. */
#pragma once

#include <stddef.h>

enum { CLRS_KEPT_BYTES = 64 << 20 };

/* At least `bytes` that hold anything, aligned to a cache line. NULL if memory ran out. */
unsigned char *clrs_borrow_workspace(size_t bytes);
void clrs_return_workspace(unsigned char *workspace);

void clrs_free_kept_workspaces(void);

/* Arrays lie in a workspace one after another, each in whole cache lines and with a gap after it, which
 * AddressSanitizer watches. This is how many bytes one takes in all, or SIZE_MAX. */
size_t clrs_array_pitch(size_t bytes);

/* Returns an array at byte `*used` of the workspace, and advances `*used` by its pitch. */
void *clrs_place_array(unsigned char *workspace, size_t *used, size_t bytes);

/* Ends the life of the arrays in the first `used` bytes. */
void clrs_forget_arrays(const unsigned char *workspace, size_t used);
