/* A network on more wires than the generator's have: it sorts the first 64 and the rest, then merges them as
 * bitonic sequences. The wires that would make the second half whole hold infinity, so they are left out. */
INLINE void network(word *wire)
{
    sort_first(wire);
    sort_rest(wire + 64);
    UNROLLED
    for (uint i = 0; i < WIRES - 64; i++)
        CE(63 - i, 64 + i);
    merge_first(wire);
    merge_rest(wire + 64);
}
