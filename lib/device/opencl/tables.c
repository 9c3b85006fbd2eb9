#include "lib/device/opencl/tables.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/error.h"

enum { MOST_TABLES = 8, MOST_BYTES = 1 << 20 }; /* that are kept, in all */

static void free_tables(clrs_table *table)
{
    for (clrs_table *next; table; table = next) {
        next = table->next;
        clrs_cl.ReleaseMemObject(table->buffer);
        free(table);
    }
}

void clrs_tables_init(clrs_tables *tables)
{
    clrs_lock_init(&tables->lock);
    tables->latest = NULL;
}

void clrs_tables_destroy(clrs_tables *tables)
{
    free_tables(tables->latest);
    clrs_lock_destroy(&tables->lock);
}

/* A table that is lent is out of the list, so that no other thread can release it meanwhile. */
static clrs_table *take(clrs_tables *tables, const void *bytes, size_t size)
{
    clrs_lock_acquire(&tables->lock);
    clrs_table **link = &tables->latest;
    while (*link && ((*link)->size != size || memcmp((*link)->bytes, bytes, size) != 0))
        link = &(*link)->next;
    clrs_table *const found = *link;
    if (found)
        *link = found->next;
    clrs_lock_release(&tables->lock);
    return found;
}

clrs_status clrs_tables_borrow(clrs_tables *tables, cl_context context, const void *bytes, size_t size,
                               clrs_table **table)
{
    *table = take(tables, bytes, size);
    if (*table)
        return CLRS_OK;
    clrs_table *const made = malloc(sizeof *made + size);
    if (!made)
        return clrs_out_of_memory();
    made->size = size;
    memcpy(made->bytes, bytes, size);
    cl_int status = CL_SUCCESS;
    made->buffer = clrs_cl.CreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size, made->bytes, &status);
    if (status == CL_SUCCESS)
        *table = made;
    else
        free(made);
    return clrs_check_call(status, "clCreateBuffer");
}

void clrs_tables_return(clrs_tables *tables, clrs_table *table)
{
    if (table->size > MOST_BYTES) { /* in the list, it would push out all the others */
        table->next = NULL;
        free_tables(table);
        return;
    }
    clrs_lock_acquire(&tables->lock);
    table->next = tables->latest;
    tables->latest = table;
    clrs_table **link = &tables->latest;
    for (size_t count = 0, bytes = 0; *link && count < MOST_TABLES && (bytes += (*link)->size) <= MOST_BYTES; count++)
        link = &(*link)->next;
    clrs_table *const unwanted = *link;
    *link = NULL;
    clrs_lock_release(&tables->lock);
    free_tables(unwanted);
}
