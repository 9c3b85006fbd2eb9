/* Each file of this folder holds one set of cases. A new set is named here, in cases.c and in meson.build. */
#pragma once

#include "test/bench/cases.h"

/* The lengths at which the benchmark runs one family with one type. */
typedef struct case_series {
    const char *name; /* FAMILY-TYPE */
    size_t usual[32];
    size_t every_to;   /* a sweep adds every length from 1 to this */
    size_t steps_to;   /* and up to this, eight round lengths in each doubling, each followed by one key more */
    size_t steps_from; /* the first of those, if it is not 1 */
} case_series;

/* These take their target from the same case on random keys, which must come before them. */
// clang-format off
#define IN_EVERY_PATTERN(name, ...)                                                                                    \
    {"sorted." name, .usual = {__VA_ARGS__}}, {"reversed." name, .usual = {__VA_ARGS__}},                              \
    {"equal." name, .usual = {__VA_ARGS__}}, {"few." name, .usual = {__VA_ARGS__}},                                    \
    {"crowded." name, .usual = {__VA_ARGS__}}, {"bell." name, .usual = {__VA_ARGS__}},                                \
    {"nested." name, .usual = {__VA_ARGS__}}
// clang-format on

/* The most that a family should take at the lengths `from` to `to`. A figure of 0 sets no target. */
typedef struct case_target_row {
    const char *family;
    size_t key_size;
    size_t from, to;
    double gpu, cpu; /* in copies; the GPU's were set for an H100 */
    bool in_ms;      /* milliseconds instead, for jobs that launches or a peer's time set the target of */
    key_pattern pattern;
} case_target_row;

/* Each list ends with an entry of zeros. The first target that covers a case and has a figure for the device counts. */
typedef struct case_set {
    const case_family *families;
    const case_series *series;
    const case_target_row *targets;
} case_set;

extern const case_set sort_cases;
extern const case_set select_cases;
extern const case_set robust_cases;
extern const case_set ragged_cases;
extern const case_set filter_cases;
