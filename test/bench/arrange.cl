/* The bits of a finite float that is not -0. patterns.h comes before this file. */
static uint patterned(uint pattern, uint position, uint length, uint random)
{
    const uint step = 0x40000000u / length, one = 0x3F800000u;
    switch (pattern) {
    case PATTERN_SORTED:
        return 0x10000000u + position * step;
    case PATTERN_REVERSED:
        return 0x50000000u - position * step;
    case PATTERN_FEW_VALUES:
        return one + (random >> 29) * 0x01234567u;
    case PATTERN_CROWDED:
        return random % 64 == 0 ? (random & 0x80000000u) | 0x50000000u : one + random / 64 % length;
    case PATTERN_BELL:
        return as_uint(((random & 0x7FF) + (random >> 11 & 0x7FF) + (random >> 21) + (random % 1021) / 1021.0f - 3071) /
                       1024);
    case PATTERN_NESTED: {
        const uint distance = 1u << (random % 4 == 0 ? random / 4 % 30 : 0);
        return position % 2 ? one + distance : one - distance;
    }
    default:
        return one;
    }
}

/* Keys of other sizes take the float's leading bytes. */
kernel void arrange(global uchar *keys, uint key_size, uint length, uint pattern)
{
    const size_t i = get_global_id(0);
    uint random = (uint)i * 0x9E3779B9u;
    random = (random ^ random >> 16) * 0x85EBCA6Bu;
    random = (random ^ random >> 13) * 0xC2B2AE35u;
    const uint bits = patterned(pattern, (uint)(i % length), length, random ^ random >> 16);
    for (uint byte = 0; byte < key_size; byte++)
        keys[(i + 1) * key_size - 1 - byte] = byte < 4 ? (uchar)(bits >> (24 - 8 * byte)) : 0;
}
