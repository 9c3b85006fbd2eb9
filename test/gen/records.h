/* Drawing a trial's record, and judging what the kernel made of it by a plain reference. */
#pragma once

#include "test/gen/cases.h"

void draw_record(const gen_case *c, rng *r, uint64_t record[RECORD]);

bool record_is_right(const gen_case *c, const uint64_t before[RECORD], const uint64_t after[RECORD],
                     const uint64_t constants[QUARTER]);

/* Prints a record that is wrong. */
void show_record(const gen_case *c, const uint64_t record[RECORD]);
