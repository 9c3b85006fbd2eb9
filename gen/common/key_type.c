#include "gen/common/key_type.h"

#include <stddef.h>

static const clrs_key_type key_types[CLRS_KEY_TYPES + 1] = {
    {"i8", "char", 1, CLRS_KEY_SIGNED, 0},   {"u8", "uchar", 1, CLRS_KEY_UNSIGNED, 0},
    {"i16", "short", 2, CLRS_KEY_SIGNED, 0}, {"u16", "ushort", 2, CLRS_KEY_UNSIGNED, 0},
    {"i32", "int", 4, CLRS_KEY_SIGNED, 0},   {"u32", "uint", 4, CLRS_KEY_UNSIGNED, 0},
    {"i64", "long", 8, CLRS_KEY_SIGNED, 0},  {"u64", "ulong", 8, CLRS_KEY_UNSIGNED, 0},
    {"f16", "half", 2, CLRS_KEY_FLOAT, 10},  {"bf16", NULL, 2, CLRS_KEY_FLOAT, 7},
    {"f32", "float", 4, CLRS_KEY_FLOAT, 23}, {"f64", "double", 8, CLRS_KEY_FLOAT, 52},
    {"time", NULL, 8, CLRS_KEY_TIME, 0},
};

const clrs_key_type *clrs_key_type_of(unsigned type)
{
    return type >= 1 && type <= CLRS_KEY_TYPES + 1 ? &key_types[type - 1] : NULL;
}

const clrs_key_type *clrs_integer_type(unsigned size, clrs_key_kind kind)
{
    const clrs_key_type *type = key_types;
    while (type->size != size || type->kind != kind)
        type++;
    return type;
}

const char *clrs_integer_name(unsigned size)
{
    return size == 1 ? "char" : size == 2 ? "short" : size == 4 ? "int" : "long";
}
