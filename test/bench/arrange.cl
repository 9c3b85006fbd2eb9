static uint mixed(uint x)
{
    x *= 0x9E3779B9u;
    x = (x ^ x >> 16) * 0x85EBCA6Bu;
    x = (x ^ x >> 13) * 0xC2B2AE35u;
    return x ^ x >> 16;
}

/* Its deviation is 1. */
static float bell(uint random)
{
    return ((random & 0x7FF) + (random >> 11 & 0x7FF) + (random >> 21) + (random % 1021) / 1021.0f - 3071) / 1024;
}

/* The leading bytes of the key that is nearest to a float above 1, which is given by its bits. */
static uint converted(uint bits, uint key_size, uint fraction_bits)
{
    const uint whole = ((bits & 0x7FFFFF) | 0x800000) >> (150 - (bits >> 23));
    return fraction_bits == 52   ? (bits >> 3) + ((1023 - 127) << 20)
           : fraction_bits == 10 ? (bits - ((127 - 15) << 23)) << 3
           : fraction_bits       ? bits
           : key_size == 1       ? (whole < 127 ? whole : 127) << 24
                                 : whole << 16;
}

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
        return as_uint(bell(random));
    case PATTERN_MEASURED: {
        const uint other = mixed(random);
        const float noise = (bell(random) + bell(other) + bell(mixed(other))) * 0.57735f;
        return as_uint(100 + 5 * noise + (other % 100 == 0 ? (other >> 8) * (1000.0f / (1 << 24)) : 0));
    }
    case PATTERN_NESTED: {
        const uint distance = 1u << (random % 4 == 0 ? random / 4 % 30 : 0);
        return position % 2 ? one + distance : one - distance;
    }
    default:
        return one;
    }
}

/* Keys of other types take the float's leading bytes, but measurements are converted. */
kernel void arrange(global uchar *keys, uint key_size, uint length, uint pattern, uint fraction_bits)
{
    const size_t i = get_global_id(0);
    uint bits = patterned(pattern, (uint)(i % length), length, mixed((uint)i)), rest = 0;
    if (pattern == PATTERN_MEASURED) {
        bits = converted(bits, key_size, fraction_bits);
        rest = mixed(~(uint)i);
    }
    for (uint byte = 0; byte < key_size; byte++)
        keys[(i + 1) * key_size - 1 - byte] = (uchar)((byte < 4 ? bits : rest) >> (24 - 8 * (byte % 4)));
}
