/* A growing string. Once memory has run out it ignores what is added, so a caller need only check at the end. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Has the compiler check a function's format and arguments. To mingw, plain `printf` means Microsoft's, which has no
 * %zu. */
#ifdef __MINGW_PRINTF_FORMAT
#define CLRS_PRINTF(format_at, arguments_at) __attribute__((format(__MINGW_PRINTF_FORMAT, format_at, arguments_at)))
#else
#define CLRS_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#endif

/* Starts as {0}. */
typedef struct clrs_text {
    char *data;
    size_t length;
    size_t capacity;
    bool failed;
} clrs_text;

void clrs_text_add(clrs_text *text, const char *format, ...) CLRS_PRINTF(2, 3);

/* Hands the string over for the caller to free and empties `text`. NULL if memory ran out at any point. */
char *clrs_text_finish(clrs_text *text);
