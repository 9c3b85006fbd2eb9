/* A photograph from a file, as the keys of a filter's case. */
#pragma once

#include "test/support/device.h"

/* Fills the rows of a buffer with mirrored copies of a binary PGM file of 8 or 16 bits. Keys take the top 15 bits of
 * each pixel, or 8 if they have no more. Ends the program if the file is not one. */
void photo_write(const test_device *device, cl_mem buffer, const char *path, clrs_type type, size_t rows, size_t width);
