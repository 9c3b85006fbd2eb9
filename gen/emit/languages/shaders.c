/* GLSL, HLSL and WGSL. They compute in 32 bits only, so no integer is promoted, and none can choose between structs. */
#include "gen/emit/languages/languages.h"

static const clrs_definition shader_spellings[] = {
    {"INOUTARRAY", "inout $1 $2[$N]"},
    {"INARRAY", "$1 $2[$N]"},
    {"FUNCTION", "$1 $2"},
    {"PROCEDURE", "void $1"},
    {"UNUSED", "// A single key leaves $1 as it is."},
    {"CHOOSESANY", ""},
    {"UINT", "uint"},
    {"INDEX", "uint($1)"},
    {"SIGNED", "$1"},
    {"UNSIGNED", "uint($1)"},
    {"FIT", "($2)"},
    {"TOSIGNED", "int($1)"},
    {"TOUNSIGNED", "uint($1)"},
    {"FMIN", "min($1, $2)"},
    {"FMAX", "max($1, $2)"},
    {0},
};

/* For ES 3.00, every declaration says highp, since a fragment shader's integers may otherwise have 16 bits. That
 * version also lacks findMSB, and allows `const` only for what is known at compile time. */
static const clrs_definition glsl_spellings[] = {
    {"LET", "$1 $2"},
    {"UINT", "highp uint"},
    {"RETURNBITS", "return floatBitsToInt($1);"},
    {"RETURNFLOAT", "return intBitsToFloat($1);"},
    {0},
};

const clrs_language clrs_glsl = {
    .option = "glsl",
    .title = "GLSL",
    .spellings = {shader_spellings, glsl_spellings},
    .types = {[I32] = {"highp int", "highp ivec$1"},
              [U32] = {"highp uint", "highp uvec$1"},
              [F32] = {"highp float", "highp vec$1"}},
    .lacks_types = "4.50 and ES 3.00 have only 32-bit numbers in common",
    .widest_vector = 4,
    .other_types = {" bool double bvec# dvec# mat#x# dmat# dmat#x# "},
    .declared = {clrs_glsl_names},
    .reserved = {" active asm attribute bool break buffer case cast centroid class coherent common const continue"
                 " default defined discard do double else enum extern external false filter fixed flat"
                 " floatBitsToInt for goto half highp if in inline inout input intBitsToFloat interface invariant"
                 " layout long lowp main max mediump min namespace noinline noperspective out output partition patch"
                 " precise precision public readonly resource restrict return sample shared short sizeof smooth static"
                 " struct subroutine superp switch template this true typedef uniform union unsigned using varying"
                 " void volatile while writeonly "},
    .highp_types = " float int uint vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 mat2 mat3 mat4 ",
    .cannot_zero = true,
    .plain_names = true,
};

static const clrs_definition hlsl_spellings[] = {
    {"ZEROS", "$1 $2 = ($1)0;"},
    {"RETURNBITS", "return asint($1);"},
    {"RETURNFLOAT", "return asfloat($1);"},
    {0},
};

const clrs_language clrs_hlsl = {
    .option = "hlsl",
    .title = "HLSL",
    .spellings = {shader_spellings, hlsl_spellings},
    .types = {[I32] = {"int", "int$1"}, [U32] = {"uint", "uint$1"}, [F32] = {"float", "float$1"}},
    .lacks_types = "only its 32-bit numbers are in every shader model",
    .widest_vector = 4,
    .other_types = {" bool bool# bool#x# double double# double#x# dword half half# half#x# float#x# int#x# uint#x#"
                    " float1 int1 uint1 matrix vector min#float* min#int* min#uint* float#_t* int#_t* uint#_t* "},
    .declared = {" NULL Buffer ByteAddressBuffer ConstantBuffer RWBuffer RWByteAddressBuffer RWTexture#D*"
                 " *StructuredBuffer SamplerComparisonState SamplerState Texture#D* TextureCube* "},
    .reserved = {" asfloat asint asm auto bool break case catch cbuffer centroid class column_major compile const"
                 " continue default defined delete discard do double dword else enum explicit export extern false for"
                 " friend goto groupshared half if in inline inout interface line linear matrix max min mutable"
                 " namespace new nointerpolation noperspective operator out packoffset pass point precise private"
                 " protected public register return row_major sample sampler shared signed sizeof snorm static string"
                 " struct switch tbuffer technique template texture this throw triangle true try typedef typename"
                 " uniform union unorm unsigned using vector virtual void volatile while "},
};

/* WGSL has no preprocessor, so each comparator is written out, on a line of its own. An empty line ends a layer. */
static const clrs_definition wgsl_spellings[] = {
    {"PREPROCESSOR", ""},
    {"FUNCTION", "fn $2 -> $1"},
    {"PROCEDURE", "fn $1"},
    {"IN", "$2: $1"},
    {"INARRAY", "$2: array<$1, $N>"},
    {"INOUTARRAY", "$2: ptr<function, array<$1, $N>>"},
    {"AT", "(*$1)[$2]"},
    {"PASS", "&$1"},
    {"LET", "let $2: $1"},
    {"VAR", "var $2: $1"},
    {"ARRAY", "var $2: array<$1, $N>"},
    {"ZEROS", "var $2: $1;"},
    {"CHOOSE", "select($3, $2, $1)"},
    {"UINT", "u32"},
    {"INDEX", "u32($1)"},
    {"SIGNED", "i32($1)"},
    {"UNSIGNED", "u32($1)"},
    {"TOSIGNED", "bitcast<i32>($1)"},
    {"TOUNSIGNED", "bitcast<u32>($1)"},
    {"CLZ", "countLeadingZeros($1)"},
    {"RETURNAS", "return bitcast<$1>($2);"},
    {"INLAYER", ";\n    "},
    {"NEXTLAYER", ";\n\n    "},
    {0},
};

const clrs_language clrs_wgsl = {
    .option = "wgsl",
    .title = "WGSL",
    .spellings = {shader_spellings, wgsl_spellings},
    .types = {[I32] = {"i32", "vec$1<i32>"}, [U32] = {"u32", "vec$1<u32>"}, [F32] = {"f32", "vec$1<f32>"}},
    .lacks_types = "its integers all have 32 bits",
    .widest_vector = 4,
    .other_types = {" bool f16 vec#f vec#h vec#i vec#u mat#x#f mat#x#h "},
    .reserved = {" _ alias array bitcast bool break case const const_assert continue continuing countLeadingZeros"
                 " default diagnostic discard else enable f16 false fn for function if let loop max min override ptr"
                 " requires return select struct switch true var while ",
                 /* The words that are kept for later versions. */
                 " NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become cast"
                 " catch class co_await co_return co_yield coherent column_major common compile compile_fragment"
                 " concept const_cast consteval constexpr constinit crate debugger decltype delete demote"
                 " demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough filter"
                 " final finally friend from fxgroup get goto groupshared highp impl implements import inline"
                 " instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut mutable"
                 " namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null"
                 " nullptr of operator package packoffset partition pass patch pixelfragment precise precision premerge"
                 " priv protected pub public readonly ref regardless register reinterpret_cast require resource"
                 " restrict self set shared sizeof smooth snorm static static_assert static_cast std subroutine super"
                 " target template this thread_local throw trait try type typedef typeid typename typeof union unless"
                 " unorm unsafe unsized use using varying virtual volatile wgsl where with writeonly yield "},
};
