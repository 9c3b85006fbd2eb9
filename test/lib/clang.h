/* Compiling OpenCL C with clang, as for an NVIDIA GPU. */
#pragma once

#include <stdio.h>

/* Makes an #if on a name that is not defined fail, also where a kernel hides its warnings from drivers. */
#define UNDEFINED_IS_ERROR "-DSHOWS_WARNINGS -Wno-everything -Werror=undef -Werror=macro-redefined"

/* Asserts that the compiler `clang` ends with `exit_status`. Returns all that it printed, for the caller to close. */
FILE *clang_compile(const char *clang, const char *options, const char *source, int exit_status);

unsigned count_lines_with(FILE *file, const char *text);
