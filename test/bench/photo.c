#include "test/bench/photo.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "test/support/keys.h"

typedef struct photo {
    size_t width, height, depth; /* `depth` bytes in a pixel, the greater first */
    unsigned char *pixels;
} photo;

static size_t read_number(FILE *file, const char *path)
{
    char digits[6];
    const size_t number = fscanf(file, " %5[0-9]", digits) == 1 ? strtoul(digits, NULL, 10) : 0;
    if (number == 0 || fgetc(file) == EOF)
        die("%s is not a binary PGM file without comments", path);
    return number;
}

static photo read_photo(const char *path)
{
    FILE *const file = fopen(path, "rb");
    char magic[2];
    if (!file)
        die("%s: %s", path, strerror(errno));
    if (fread(magic, 1, sizeof magic, file) != sizeof magic || memcmp(magic, "P5", sizeof magic) != 0)
        die("%s is not a binary PGM file", path);
    photo p;
    p.width = read_number(file, path);
    p.height = read_number(file, path);
    p.depth = read_number(file, path) > UINT8_MAX ? 2 : 1;
    p.pixels = must_calloc(p.width * p.height, p.depth);
    if (fread(p.pixels, p.depth, p.width * p.height, file) != p.width * p.height || fclose(file) != 0)
        die("%s ends before its last pixel", path);
    return p;
}

static size_t mirrored(size_t at, size_t count)
{
    return at / count % 2 ? count - 1 - at % count : at % count;
}

void photo_write(const test_device *device, cl_mem buffer, const char *path, clrs_type type, size_t rows, size_t width)
{
    enum { LEVELS = 1 << 15 };
    const photo p = read_photo(path);
    const size_t size = key_size(type), period = 2 * p.height < rows ? 2 * p.height : rows;
    const bool is_fine = p.depth == 2 && size > 1;
    unsigned char *const keys = must_calloc(LEVELS, size), *const band = must_calloc(period * width, size);
    for (int level = 0; level < (is_fine ? LEVELS : 256); level++)
        key_store(type, keys + (size_t)level * size, key_from(type, type == CLRS_I8 ? level + INT8_MIN : level));
    for (size_t y = 0; y < period; y++) {
        unsigned char *const row = band + y * width * size;
        for (size_t x = 0; x < width && x < 2 * p.width; x++) {
            const unsigned char *const pixel =
                p.pixels + (mirrored(y, p.height) * p.width + mirrored(x, p.width)) * p.depth;
            memcpy(row + x * size, keys + (is_fine ? pixel[0] * 128U + pixel[1] / 2U : pixel[0]) * size, size);
        }
        for (size_t x = 2 * p.width; x < width; x += 2 * p.width)
            memcpy(row + x * size, row, (x + 2 * p.width < width ? 2 * p.width : width - x) * size);
    }
    for (size_t y = 0; y < rows; y += period)
        device_write(device, buffer, y * width * size, (y + period < rows ? period : rows - y) * width * size, band);
    free(band);
    free(keys);
    free(p.pixels);
}
