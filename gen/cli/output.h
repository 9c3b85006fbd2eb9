/* Writes what clrs-gen made. Each function returns false, with errno set, if it fails. */
#pragma once

#include <stdbool.h>

/* Closes standard output afterwards, as only that shows whether the text arrived. */
bool clrs_write_standard_output(const char *text);

/* A plain file is replaced whole or not at all, also where `path` is a link to it. A device or a pipe is written to. */
bool clrs_write_file(const char *path, const char *text);
