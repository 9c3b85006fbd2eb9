/* For a CPU's kernels: ending early when the call is interrupted. A kernel asks only where stopping loses no key. */
#pragma once

#include "clsrc/common/base.cl"

/* Only the built-in device can be interrupted. Once this is true it stays so, and no further pass begins. */
#ifndef IS_STOPPING
#define IS_STOPPING() false
#endif

/* So many keys take far longer than asking does, and far less time than a person notices. */
#define KEYS_BETWEEN_POLLS 65536u

/* To be called before the work on some keys. `unpolled` starts as 0, and adds them up. */
INLINE bool stops_before(uint *unpolled, uint keys_ahead)
{
    *unpolled += keys_ahead;
    if (*unpolled < KEYS_BETWEEN_POLLS)
        return false;
    *unpolled = 0;
    return IS_STOPPING();
}
