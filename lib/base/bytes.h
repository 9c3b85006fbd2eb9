#pragma once

#include <stddef.h>

/* Memory that somebody else owns. */
typedef struct clrs_bytes {
    const unsigned char *data;
    size_t size;
} clrs_bytes;
