#include "gen/emit/refusal.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool clrs_refuse(clrs_refusal *refusal, const char *format, ...)
{
    const size_t used = strlen(refusal->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal->message + used, sizeof refusal->message - used, format, arguments);
    va_end(arguments);
    return false;
}

bool clrs_refuse_what(clrs_refusal *refusal)
{
    clrs_refuse(refusal, "; choose from");
    for (clrs_gen_what what = CLRS_GEN_SORT; clrs_what_name(what); what++)
        clrs_refuse(refusal, " %s", clrs_what_name(what));
    return false;
}

bool clrs_refuse_value(clrs_refusal *refusal, clrs_option option)
{
    static const char *const choices[CLRS_OPTIONS] = {
        [CLRS_OPTION_TYPE] = "i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 f64, or their OpenCL names",
        [CLRS_OPTION_LENGTH] = "1 to 128",
        [CLRS_OPTION_RANK] = "0 to one less than --length",
        [CLRS_OPTION_LANES] = "2 3 4 8 16",
        [CLRS_OPTION_ALIGN] = "the powers of two, in bytes, from the element's size up",
    };
    const clrs_option_info *const info = clrs_option_info_of(option);
    if (choices[option])
        return clrs_refuse(refusal, "; choose from %s", choices[option]);
    for (uint32_t i = 0; info->choice && info->choice(i); i++)
        clrs_refuse(refusal, "%s %s", i ? "" : "; choose from", info->choice(i));
    return false;
}
