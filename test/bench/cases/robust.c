/* Robust statistics, of packed rows and of stacks. Their keys are measurements with 1% of outliers. */
#include "test/bench/cases/sets.h"

#define ANY_LENGTH SIZE_MAX

// clang-format off
#define IN_ROWS_AND_STACKS(name, ...) {name, __VA_ARGS__}, {"stack" name, __VA_ARGS__, .layout = LAYOUT_INTERLEAVED}
// clang-format on

static const case_family families[] = {
    IN_ROWS_AND_STACKS("mad", .operation = CLRS_MAD),
    IN_ROWS_AND_STACKS("clip", .operation = CLRS_SIGMA_CLIP),
    IN_ROWS_AND_STACKS("madclip", .operation = CLRS_SIGMA_CLIP, .deviation = CLRS_DEVIATION_MAD_STD),
    IN_ROWS_AND_STACKS("trimmed", .operation = CLRS_TRIMMED_MEAN),
    IN_ROWS_AND_STACKS("biweight", .operation = CLRS_BIWEIGHT),
    IN_ROWS_AND_STACKS("mode", .operation = CLRS_MODE),
    IN_ROWS_AND_STACKS("rank", .operation = CLRS_RANK),
    {"imagerank", .operation = CLRS_RANK, .arrays = 1},
    {"imagemad", .operation = CLRS_MAD, .arrays = 1},
    {"imageclip", .operation = CLRS_SIGMA_CLIP, .arrays = 1},
    {"fullclip", .operation = CLRS_SIGMA_CLIP, .until_settled = true},
    {"raggedclip", .operation = CLRS_SIGMA_CLIP, .lengths = LENGTHS_UNIFORM},
    {"raggedmode", .operation = CLRS_MODE, .lengths = LENGTHS_UNIFORM},
    {0},
};

static const case_series series[] = {
    {"stackmad-f32", {8, 25, 60, 200, 4096}, .every_to = 64, .steps_to = 4096},
    {"stackclip-f32", {8, 25, 60, 200, 4096}, .every_to = 64, .steps_to = 4096},
    {"stackclip-u16", .usual = {25}},
    {"stackmadclip-f32", .usual = {25}},
    {"stacktrimmed-f32", .usual = {25}},
    {"stackbiweight-f32", .usual = {25}},
    {"stackmode-u8", .usual = {25}},
    {"mad-f32", {200, 1000, 4096, 100000, 1 << 22}, .steps_from = 64, .steps_to = 65536},
    {"clip-f32", {200, 1000, 4096, 100000, 1 << 22}, .steps_from = 64, .steps_to = 65536},
    {"imagemad-f32", .usual = {1 << 26}},
    {"imageclip-f32", .usual = {1 << 26}},
    {"fullclip-f32", .usual = {1 << 22}},
    {"trimmed-f32", .usual = {1000, 100000}},
    {"biweight-f32", .usual = {1000, 100000}},
    {"mode-u16", .usual = {1000, 100000}},
    {"stackrank-f32", .usual = {25}},
    {"rank-f32", .usual = {9, 1000, 100000}},
    {"imagerank-f32", .usual = {1 << 21}},
    {"raggedclip-f32", .usual = {500}},
    {0},
};

// clang-format off
#define TARGETS(name, up_to_32, up_to_64, up_to_4096, longer)                                                          \
    {"stack" name, 4, 1, 32, .gpu = (up_to_32)}, {"stack" name, 4, 33, 64, .gpu = (up_to_64)},                         \
    {"stack" name, 4, 65, 4096, .gpu = (up_to_4096)}, {"stack" name, 4, 4097, ANY_LENGTH, .gpu = (longer)},            \
    {name, 4, 1, 4096, .gpu = (up_to_4096)}, {name, 4, 4097, ANY_LENGTH, .gpu = (longer)},                             \
    {"image" name, 4, 1 << 26, ANY_LENGTH, .gpu = (longer)}
// clang-format on

static const case_target_row targets[] = {
    TARGETS("mad", 1.2, 1.5, 4, 5),
    TARGETS("clip", 2.2, 2.8, 8, 16),
    {0},
};

const case_set robust_cases = {families, series, targets};
