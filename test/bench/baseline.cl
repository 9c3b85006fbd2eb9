/* What people write by hand: one array to a work-item, straight from global memory.
 * The host defines KEY, N, INTERLEAVED, one of INSERTION, BUBBLE and QUICKSELECT, and for BUBBLE the NETWORK. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define AT(e) (INTERLEAVED ? (e)*count + array : array * N + (e))
#define EXCHANGE(i, j)                                                                                                 \
    {                                                                                                                  \
        const KEY low = min(a[i], a[j]);                                                                               \
        a[j] = max(a[i], a[j]);                                                                                        \
        a[i] = low;                                                                                                    \
    }

kernel void baseline(global const KEY *keys, global KEY *out, ulong count)
{
    const size_t array = get_global_id(0);
    if (array >= count)
        return;
    KEY a[N];
#pragma unroll
    for (int e = 0; e < N; e++)
        a[e] = keys[AT(e)];

#if defined BUBBLE
    NETWORK
#elif defined INSERTION
    for (int i = 1; i < N; i++) {
        const KEY key = a[i];
        int j = i;
        for (; j > 0 && a[j - 1] > key; j--)
            a[j] = a[j - 1];
        a[j] = key;
    }
#endif

#ifdef QUICKSELECT
    const int rank = (N - 1) / 2;
    for (int left = 0, right = N - 1; left < right;) {
        const KEY pivot = a[rank];
        int i = left, j = right;
        while (i <= j) {
            while (a[i] < pivot)
                i++;
            while (pivot < a[j])
                j--;
            if (i <= j) {
                const KEY moved = a[i];
                a[i++] = a[j];
                a[j--] = moved;
            }
        }
        left = j < rank ? i : left;
        right = rank < i ? j : right;
    }
    out[array] = a[rank];
#else
#pragma unroll
    for (int e = 0; e < N; e++)
        out[AT(e)] = a[e];
#endif
}
