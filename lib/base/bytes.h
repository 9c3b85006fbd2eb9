/* Memory as bytes, and unsigned numbers of 1, 2, 4 or 8 of them at any alignment. */
#pragma once

#include <stdint.h>
#include <string.h>

/* Memory that somebody else owns. */
typedef struct clrs_bytes {
    const unsigned char *data;
    size_t size;
} clrs_bytes;

/* Where `size` is a constant, this is one load. */
static inline uint64_t clrs_read_number(const void *numbers, size_t size, size_t index)
{
    const unsigned char *const at = (const unsigned char *)numbers + index * size;
#define READ(type) *(type *)memcpy(&(type){0}, at, sizeof(type))
    return size == 4 ? READ(uint32_t) : size == 8 ? READ(uint64_t) : size == 2 ? READ(uint16_t) : *at;
#undef READ
}

static inline void clrs_write_number(void *numbers, size_t size, size_t index, uint64_t number)
{
#define WRITE(type) memcpy((unsigned char *)numbers + index * size, &(type){(type)number}, sizeof(type))
    size == 4 ? WRITE(uint32_t) : size == 8 ? WRITE(uint64_t) : size == 2 ? WRITE(uint16_t) : WRITE(uint8_t);
#undef WRITE
}
