#include "test/bench/results.h"

#include <stdlib.h>
#include <string.h>

enum { CASE, IMPLEMENTATION, COUNT, MS, COPY_MS, RATIO, TARGET, BUILD_MS, PRIVATE_BYTES, DEVICE, COLUMNS };

void results_write_header(FILE *tsv)
{
    fputs("case\timplementation\tcount\tms\tcopy_ms\tratio\ttarget\tbuild_ms\tprivate_bytes\tdevice\n", tsv);
}

void results_write(FILE *tsv, const result *r)
{
    fprintf(tsv, "%s\t%s\t%zu\t%.4f\t%.4f\t%.3f\t%.2f\t%.0f\t%llu\t%s\n", r->c.name, r->implementation, r->count, r->ms,
            r->copy_ms, r->ms / r->copy_ms, r->target, r->build_ms, (unsigned long long)r->private_bytes, r->device);
    fflush(tsv);
}

bool results_read(FILE *tsv, result *r)
{
    char line[2 * sizeof r->device];
    while (fgets(line, sizeof line, tsv)) {
        char *fields[COLUMNS];
        char *rest = NULL;
        for (size_t i = 0; i < COLUMNS; i++)
            fields[i] = strtok_r(i ? NULL : line, "\t\n", &rest);
        *r = (result){0};
        if (!fields[DEVICE] || strcmp(fields[IMPLEMENTATION], "clrs") != 0 || !case_parse(fields[CASE], &r->c))
            continue;
        r->count = strtoul(fields[COUNT], NULL, 10);
        r->copy_ms = strtod(fields[COPY_MS], NULL);
        snprintf(r->device, sizeof r->device, "%s", fields[DEVICE]);
        return true;
    }
    return false;
}
