#include "gen/emit/spelling.h"

#include "gen/emit/templates/templates.h"

/* $T is the type of a key, $S and $U are the signed and unsigned integers of its size, and $N is the length. */
const clrs_definition clrs_c_spellings[] = {
    /* The file. */
    {"PREPROCESSOR", "1"},     /* whether there are macros, and so include guards */
    {"PREFIX", "$NAME_clrs_"}, /* C++ and GLSL reserve every name that has two underscores in a row */
    {"OPENING", ""},           /* lines before the code */
    {"CLOSING", ""},           /* and after it */

    /* Functions. An argument of FUNCTION and PROCEDURE is a name with its parameters. */
    {"INLINE", "static inline"},
    {"FUNCTION", "$INLINE $1 $2"},    /* returns a $1 */
    {"PROCEDURE", "$INLINE void $1"}, /* returns nothing */
    {"IN", "$1 $2"},                  /* a parameter of type $1 */
    {"INARRAY", "const $1 $2[$N]"},   /* an array that is only read */
    {"INOUTARRAY", "$1 $2[$N]"},      /* an array that is changed for the caller */
    {"AT", "$1[$2]"},                 /* an element of such an array */
    {"PASS", "$1"},                   /* a local array, as the argument for one */
    {"UNUSED", "(void)$1;"},

    /* Declarations of the name $2, with the type $1. */
    {"LET", "const $1 $2"},
    {"VAR", "$1 $2"},
    {"ARRAY", "$1 $2[$N]"},
    {"ZEROS", "$1 $2 = {};"}, /* all zeros, whatever the type */

    /* Expressions. */
    {"CHOOSE", "$1 ? $2 : $3"},
    {"CHOOSESANY", "1"},        /* whether CHOOSE takes structs too */
    {"UINT", "uint32_t"},       /* the type of counts and ranks */
    {"INDEX", "$1"},            /* a plain number, ready to be compared with a $UINT */
    {"SIGNED", "($S)$1"},       /* a number that is not negative, as an $S */
    {"UNSIGNED", "($U)$1"},     /* a number as a $U */
    {"FIT", "($1)($2)"},        /* $2 cut back to the type $1, where arithmetic promotes narrow integers */
    {"TOSIGNED", "($S)$1"},     /* the bits of a $U */
    {"TOUNSIGNED", "($U)$1"},   /* the bits of an $S */
    {"COMPONENTS", "x y z w"},  /* of a vector */
    {"LESSER", "min($1, $2)"},  /* of two integers */
    {"GREATER", "max($1, $2)"}, /* of two integers */
    {"CLZ", ""},                /* the leading zeros of a $U; empty if the template must count them itself */
    {"HADD", "$FIT($T, ($1 & $2) + (($1 ^ $2) >> 1))"}, /* the mean of two integer keys, rounded down */

    /* The device's own minimum and maximum of floats, and the preprocessor's condition for using them. Where that is
     * false, or FMIN is empty, a comparison and a choice stand in for them. */
    {"FMIN", ""},
    {"FMAX", ""},
    {"FMINWHERE", ""},

    /* The bodies of the functions that give the bits of the float $1, and the float with the bits $1. */
    {"RETURNBITS", "$RETURNAS($S, $1)"},
    {"RETURNFLOAT", "$RETURNAS($T, $1)"},
    {"RETURNAS", "$1 clrs_y;\n    memcpy(&clrs_y, &$2, sizeof clrs_y);\n    return clrs_y;"},

    /* What separates the comparators of one layer, and two layers. */
    {"INLAYER", "; "},
    {"NEXTLAYER", ";\n    "},
    {0},
};

const clrs_definition clrs_opencl_spellings[] = {
    {"PREFIX", "$NAME__"},
    {"OPENING", "@if DOUBLE\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n@end\n"
                "@if HALF\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n@end\n"},
    {"INLINE", "static inline __attribute__((always_inline, unused))"},
    /* Only the initialiser of a struct can zero a type of any kind. */
    {"ZEROS", "const struct { int clrs_first; $1 clrs_key; } clrs_zeros = {0};\n    $1 $2 = clrs_zeros.clrs_key;"},
    {"UINT", "uint"},
    {"TOSIGNED", "as_$S($1)"},
    {"TOUNSIGNED", "as_$U($1)"},
    {"COMPONENTS", "s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 sa sb sc sd se sf"},
    {"CLZ", "clz($1)"},
    {"HADD", "hadd($1, $2)"},
    /* OpenCL's min and max are undefined at the infinities. On x86 a comparison and a choice are one instruction
     * together, and fmin is several. */
    {"FMIN", "fmin($1, $2)"},
    {"FMAX", "fmax($1, $2)"},
    {"FMINWHERE", "#ifndef __SSE2__"},
    {"RETURNAS", "return as_$1($2);"},
    {0},
};

const clrs_definition clrs_float_templates[] = {
    {"FLOATORDER", clrs_template_float_order},
    {"FLOATMEAN", clrs_template_float_mean},
    {0},
};
