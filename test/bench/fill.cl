kernel void fill(global uint *words, uint seed, uint keep, uint set)
{
    const size_t i = get_global_id(0);
    uint x = (uint)i * 0x9E3779B9u + seed * 0x7F4A7C15u;
    x = (x ^ x >> 16) * 0x85EBCA6Bu;
    x = (x ^ x >> 13) * 0xC2B2AE35u;
    words[i] = ((x ^ x >> 16) & keep) | set;
}
