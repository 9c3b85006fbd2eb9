/* The lanes shape, for CPUs. A work-item, alone in its group, takes a block of LANES arrays at a time and sorts one
 * in each lane of the CPU's vectors. */

/* Whether a block is just the next LANES arrays of the batch, all of one length. */
#define PLAIN_BLOCKS (!RAGGED && KERNEL != KERNEL_LONG)

typedef struct {
#if PLAIN_BLOCKS
    index_t first;
#else
    array lanes[LANES];
#endif
} block;

INLINE array array_in(const job_t *job, const block *of, uint lane)
{
#if PLAIN_BLOCKS
    return find_array(job, of->first + lane);
#else
    return of->lanes[lane];
#endif
}

/* Whether the block fills all lanes from one group of the batch, so that its arrays are evenly spaced. */
INLINE bool is_regular(const job_t *job, const block *of, uint access)
{
#if PLAIN_BLOCKS
    if (of->first + LANES <= (access == ACCESS_PACKED ? job->count : job->group_size))
        return true;
    return of->first + LANES <= job->count && of->first % job->group_size + LANES <= job->group_size;
#else
    return false;
#endif
}

#define LANES_OF(scalar)                                                                                               \
    union {                                                                                                            \
        VECTOR(scalar) all;                                                                                            \
        scalar lane[LANES];                                                                                            \
    }

/* For the loads and stores, which are pasted once for each view with its own ITEM, COLUMNS and ACCESS.
 *
 * CPUs shuffle fastest within 16 bytes, so a vector is cut into PARTS of SIDE lanes. Each part takes SIDE rows,
 * which are COLUMNS runs of SIDE items. Riffling the first half of those items into the second, log2(SIDE) times,
 * transposes them, whatever COLUMNS is. */
#define PARTS (LANES / SIDE)
#define RUN_AT(part, i, pitch) (((part)*SIDE + (i)*SIDE / COLUMNS) * (pitch) + (i)*SIDE % COLUMNS)

/* A run that crosses from one row into the next needs the rows back to back. */
#define HAS_RUNS(of) (ACCESS == ACCESS_PACKED || (COLUMNS % SIDE == 0 && (of)->element_stride == 1))
#define ROW_PITCH(of) (ACCESS == ACCESS_PACKED ? COLUMNS : (of)->array_stride)
