/* Large windows on a CPU. A patch's pixels are sorted once, which gives each a rank of its own, whatever the type and
 * the ties. What is left is to find the wanted ranks within each window. */
#include "clsrc/filter/cpu/bitset.cl"
#include "clsrc/filter/cpu/pivots.cl"

KERNEL_OF_GROUP clrs_kernel(FILTER_BUFFERS, global uint *scratch, const ranked_numbers numbers)
{
    ranked_batch batch;
    global const cpu_layout *const all = (global const cpu_layout *)table;
    global const patch_layout *const layout = &all->patch;
    const filter f = OPEN_FILTER(&numbers.grid);
    const uint worker = worker_id(&numbers), count = layout->pixel_count, columns = layout->pixels[0];
    const window_ranks whole = ranks_of_whole(&f, layout->key_count);
    const uint row_step = choose_row_step(count / columns);
    global uchar *memory = (global uchar *)(scratch + (index_t)worker * numbers.scratch_words);
    global KEY *const values = take_bytes(&memory, count * KEY_SIZE);
    global uchar *const missing = take_bytes(&memory, count);
    global sorted_pixel *const sorted = take_bytes(&memory, SORTED_BYTES(count));
    global sorted_pixel *const spare = take_bytes(&memory, SORTED_BYTES(count));
    global uint *const counts = (global uint *)memory;

    const share mine = share_of_patches(&numbers, worker);
    for (index_t number = mine.from; number < mine.to && !IS_STOPPING(); number++) {
        const patch b = locate_patch(&f, layout, number);
        const uint reasons = load_pixels(&f, &b, false, count, values, missing);
        ranked_patch p = {
            values, reasons ? missing : 0, reasons, sorted, spare, 0, whole, leaves_gaps(&f, &whole, reasons), &batch};
        sort_pixels(&p, count, columns, row_step, counts);
        if (!all->uses_pivots || !filter_by_pivots(&f, all, &b, &p))
            filter_by_bitset(&f, all, &b, &p, counts);
    }
}
