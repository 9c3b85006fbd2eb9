/* The format of one file of the disk cache: a header, the whole key with its closing zero byte, and the driver's
 * binary. The file is named by the key's hash. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/bytes.h"

/* Every entry begins with this, whichever version wrote it. Eviction tells them from other files by it. */
#define CLRS_ENTRY_MAGIC "clrs-bin"
enum { CLRS_ENTRY_MAGIC_SIZE = sizeof CLRS_ENTRY_MAGIC - 1 };

/* 64-bit FNV-1a. It detects accidents, not forgeries. */
uint64_t clrs_hash(const void *data, size_t size);

/* An entry of `*size` bytes, for the caller to free. NULL if memory ran out. */
unsigned char *clrs_entry_pack(const char *key, clrs_bytes binary, size_t *size);

/* Whether `entry`, which may hold any bytes, is whole and is for `key`. If so, `binary` points into it. */
bool clrs_entry_unpack(clrs_bytes entry, const char *key, clrs_bytes *binary);
