/* Medians, three quantiles, and the greatest few keys. */
#include "test/bench/cases/sets.h"

#define ANY_LENGTH SIZE_MAX

/* These take their target from the same case on random keys, which must come before them. */
// clang-format off
#define IN_EVERY_PATTERN(name, ...)                                                                                    \
    {"sorted." name, .usual = {__VA_ARGS__}}, {"reversed." name, .usual = {__VA_ARGS__}},                              \
    {"equal." name, .usual = {__VA_ARGS__}}, {"few." name, .usual = {__VA_ARGS__}},                                    \
    {"crowded." name, .usual = {__VA_ARGS__}}, {"bell." name, .usual = {__VA_ARGS__}},                                \
    {"nested." name, .usual = {__VA_ARGS__}}
// clang-format on

static const case_family families[] = {
    {"median", .operation = CLRS_MEDIAN, .median = CLRS_MEDIAN_LOWER},
    {"meanmedian", .operation = CLRS_MEDIAN, .median = CLRS_MEDIAN_MEAN},
    {"columnmedian", .operation = CLRS_MEDIAN, .median = CLRS_MEDIAN_LOWER, .layout = LAYOUT_INTERLEAVED},
    {"raggedmedian", .operation = CLRS_MEDIAN, .median = CLRS_MEDIAN_LOWER, .lengths = LENGTHS_UNIFORM},
    {"maskedstack", .operation = CLRS_MEDIAN, .layout = LAYOUT_INTERLEAVED, .has_mask = true},
    {"nodatastack", .operation = CLRS_MEDIAN, .layout = LAYOUT_INTERLEAVED, .has_nodata = true},
    {"maskedmedian", .operation = CLRS_MEDIAN, .has_mask = true},
    {"nodatamedian", .operation = CLRS_MEDIAN, .has_nodata = true},
    {"quantiles", .operation = CLRS_QUANTILE},
    {"stackquantiles", .operation = CLRS_QUANTILE, .layout = LAYOUT_INTERLEAVED, .skip_nan = true},
    {"top1", .operation = CLRS_SELECT, .k = 1},
    {"top3", .operation = CLRS_SELECT, .k = 3},
    {"top8", .operation = CLRS_SELECT, .k = 8},
    {"top32", .operation = CLRS_SELECT, .k = 32},
    {"top50", .operation = CLRS_SELECT, .k = 50},
    {"top100", .operation = CLRS_SELECT, .k = 100},
    {"top1024", .operation = CLRS_SELECT, .k = 1024},
    {"top4096", .operation = CLRS_SELECT, .k = 4096},
    {"top50rows1", .operation = CLRS_SELECT, .k = 50, .arrays = 1},
    {"top50rows64", .operation = CLRS_SELECT, .k = 50, .arrays = 64},
    {0},
};

static const case_series series[] = {
    {"median-f32", {3, 9, 16, 25, 64}, .every_to = 25},
    {"median-u32", .usual = {40}},
    {"meanmedian-f32", {8, 24}, .every_to = 25},
    {"stackquantiles-f32", {8, 16, 32, 60}, .every_to = 64},
    {"maskedstack-f32", {9, 25, 60}, .every_to = 64},
    {"nodatastack-f32", {9, 25, 60}, .every_to = 64},
    {"nodatastack-u16", .usual = {25}},
    {"maskedmedian-f32", .usual = {25, 1000, 4096, 100000}},
    {"nodatamedian-i32", .usual = {4096}},
    {"quantiles-f32", .usual = {9, 4096}},
    {"top3-f32", .usual = {16}},
    {"top8-bf16", .usual = {256}},
    {"median-f32", {129, 1000, 4096, 16384, 100000, 10000000}, .steps_from = 128, .steps_to = 65536},
    {"columnmedian-f32", .usual = {200}},
    {"raggedmedian-f32", .usual = {500}},
    {"top8-f32", {128, 256, 1000, 32768}, .steps_from = 128, .steps_to = 16384},
    {"top32-f32", {1000, 4096}, .steps_from = 1024, .steps_to = 4096},
    {"top50-bf16", .usual = {32768}},
    {"top100-f32", {200, 4096, 32768, 1000000, 1 << 28}, .steps_from = 32768, .steps_to = 131072},
    {"top1024-f32", .usual = {131072}},
    {"top4096-f32", .usual = {131072}},
    {"top50rows1-f32", .usual = {131072}},
    {"top50rows64-f32", .usual = {131072}},
    IN_EVERY_PATTERN("top8-f32", 1000),
    IN_EVERY_PATTERN("top100-f32", 32768),
    IN_EVERY_PATTERN("median-f32", 4096, 100000),
    {0},
};

static const case_target_row targets[] = {
    {"median", 4, 9, 9, .cpu = 1.8},
    {"median", 4, 1, 25, .gpu = 1.15},
    {"median", 4, 40, 40, .gpu = 1.30},
    {"median", 4, 64, 64, .gpu = 1.4},
    {"median", 4, 129, 999, .gpu = 2.5},
    {"median", 4, 1000, 4095, .gpu = 2.0},
    {"median", 4, 4096, 16384, .gpu = 1.6},
    {"median", 4, 16385, ANY_LENGTH, .gpu = 2.6},
    {"meanmedian", 4, 9, 9, .cpu = 1.8},
    {"meanmedian", 4, 1, 25, .gpu = 1.15},
    {"meanmedian", 4, 129, 999, .gpu = 2.5},
    {"meanmedian", 4, 1000, 4095, .gpu = 2.0},
    {"meanmedian", 4, 4096, 16384, .gpu = 1.6},
    {"meanmedian", 4, 16385, ANY_LENGTH, .gpu = 2.6},
    {"maskedstack", 4, 1, 32, .gpu = 1.25},
    {"maskedstack", 4, 33, 64, .gpu = 1.5},
    {"nodatastack", 4, 1, 32, .gpu = 1.25},
    {"nodatastack", 4, 33, 64, .gpu = 1.5},
    {"stackquantiles", 4, 1, 64, .gpu = 1.4},
    {"quantiles", 4, 4096, 4096, .gpu = 3.0},
    {"top1", 4, 1000, ANY_LENGTH, .gpu = 1.3},
    {"top3", 4, 16, 16, .gpu = 1.4},
    {"top8", 4, 128, 256, .gpu = 2.0},
    {"top8", 4, 1000, ANY_LENGTH, .gpu = 1.3},
    {"top32", 4, 1000, 4096, .gpu = 1.7},
    {"top50", 4, 32768, ANY_LENGTH, .gpu = 1.5},
    {"top100", 4, 4096, 4096, .gpu = 2.6},
    {"top100", 4, 32768, ANY_LENGTH, .gpu = 1.5},
    {"top1024", 4, 131072, 131072, .gpu = 2.5},
    {"top50rows1", 4, 131072, 131072, .gpu = 0.04, .in_ms = true},
    {"top50rows64", 4, 131072, 131072, .gpu = 0.06, .in_ms = true},
    {0},
};

const case_set select_cases = {families, series, targets};
