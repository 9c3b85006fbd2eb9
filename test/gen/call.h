#pragma once

#include "gen/cli/command.h"

/* What clrs-gen prints for the words of `line`, for the caller to free; no file is written. NULL where it refuses, and
 * for --help and --version. */
char *call(const char *line, char separator, clrs_refusal *refusal);
