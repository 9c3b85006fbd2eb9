#ifndef CLRS_LIB_BASE_BYTES_H
#define CLRS_LIB_BASE_BYTES_H

#include <stddef.h>

/* Memory that somebody else owns. */
typedef struct clrs_bytes {
    const unsigned char *data;
    size_t size;
} clrs_bytes;

#endif
