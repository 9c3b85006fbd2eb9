/* system.h for Windows. */
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

#include "lib/device/host/system.h"

/* ---- Memory ---- */

void *clrs_map_pages(size_t bytes)
{
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void clrs_unmap_pages(void *pages, size_t bytes)
{
    (void)bytes;
    VirtualFree(pages, 0, MEM_RELEASE);
}

/* ---- The clock and the processors ---- */

int64_t clrs_steady_time(void)
{
    LARGE_INTEGER ticks, each_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&each_second);
    return ticks.QuadPart / each_second.QuadPart * 1000000 +
           ticks.QuadPart % each_second.QuadPart * 1000000 / each_second.QuadPart;
}

unsigned clrs_count_processors(void)
{
    /* The mask is empty for a process that spans several groups of processors. */
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    const DWORD count = allowed ? (DWORD)__builtin_popcountll(allowed) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count > 1 ? (unsigned)count : 1;
}

/* ---- Threads ---- */

static SRWLOCK lock = SRWLOCK_INIT;
static CONDITION_VARIABLE conditions[CLRS_POOL_CONDITIONS] = {CONDITION_VARIABLE_INIT, CONDITION_VARIABLE_INIT};

static unsigned __stdcall run_thread(void *argument)
{
    clrs_thread_start *const start = argument;
    start->run(start);
    return 0;
}

bool clrs_start_thread(clrs_thread_start *start)
{
    /* The thread never ends, so FreeLibrary must leave its code in place. */
    HMODULE library = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, (LPCWSTR)(void *)&lock,
                       &library);
    const uintptr_t thread = _beginthreadex(NULL, 2 << 20, run_thread, start, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread)
        CloseHandle((HANDLE)thread);
    return thread != 0;
}

/* ---- The pool's lock ---- */

void clrs_lock_pool(void)
{
    AcquireSRWLockExclusive(&lock);
}

void clrs_unlock_pool(void)
{
    ReleaseSRWLockExclusive(&lock);
}

void clrs_await(clrs_pool_condition condition)
{
    SleepConditionVariableSRW(&conditions[condition], &lock, INFINITE, 0);
}

void clrs_await_briefly(clrs_pool_condition condition, unsigned milliseconds)
{
    SleepConditionVariableSRW(&conditions[condition], &lock, milliseconds, 0);
}

void clrs_wake_one(clrs_pool_condition condition)
{
    WakeConditionVariable(&conditions[condition]);
}

void clrs_wake_all(clrs_pool_condition condition)
{
    WakeAllConditionVariable(&conditions[condition]);
}

/* Windows has no fork. */
bool clrs_reset_after_forks(void (*reset)(void))
{
    (void)reset;
    return true;
}
