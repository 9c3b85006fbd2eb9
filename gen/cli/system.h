/* What clrs-gen needs from the operating system beyond the C library: system_posix.c or system_windows.c. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* The length of the folder part of `path`, with its last separator. */
size_t clrs_folder_length(const char *path);

/* The path that `path` leads to through links, for the caller to free. No file need be there. NULL sets errno. */
char *clrs_follow_links(const char *path);

/* Renames `from` to `to` in one step, even if `to` exists. False sets errno. */
bool clrs_rename_over(const char *from, const char *to);

/* Stops the C library from changing line ends, so that an output has the same bytes on every system. */
void clrs_keep_line_ends(FILE *file);
