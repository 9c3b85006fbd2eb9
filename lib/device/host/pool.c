#include "lib/device/host/pool.h"

#include "lib/base/arithmetic.h"
#include "lib/device/host/memory.h"
#include "lib/device/host/system.h"

enum {
    /* Asking may cost a wait for Python's lock, of 5 ms. */
    POLL_MILLISECONDS = 50,
    /* About what it takes to fall asleep and be woken. A thread spins so long first, in case it is soon needed. */
    SPIN_MICROSECONDS = 50,
};

/* A pass that other threads may help with. It lies on its caller's stack. */
typedef struct offer {
    const clrs_host_pass *pass;
    clrs_host_call *call;
    atomic_size_t next_turn;
    atomic_uint helpers; /* at work on it; changed only under the lock */
    unsigned vacancies;  /* for more helpers */
    struct offer *next;
} offer;

/* The lock guards these, but the atomic ones are also read without it. */
static struct {
    offer *offers; /* oldest first */
    unsigned helpers;
    atomic_uint offers_made;
    atomic_uint forks; /* that this process descends from */
} pool;

static void reset_in_child(void)
{
    pool.offers = NULL;
    pool.helpers = 0;
    pool.forks++;
}

/* Groups that run at the same time are far apart. Neighbours would write to the same huge page of a new output, and
 * the system would clear a page for each of them. */
static size_t group_for_turn(size_t turn, size_t groups, unsigned threads)
{
    const size_t each = groups / threads;
    return turn < each * threads ? turn % threads * each + turn / threads : turn;
}

static void take_groups(offer *from, const clrs_worker *worker)
{
    const size_t groups = from->pass->groups;
    for (size_t turn; (turn = atomic_fetch_add(&from->next_turn, 1)) < groups;)
        clrs_run_work_group(from->pass, group_for_turn(turn, groups, from->call->threads), worker);
}

/* Waits briefly, and returns whether `*watched` is no longer `value`. */
static bool spin_while(const atomic_uint *watched, unsigned value)
{
    const int64_t end = clrs_steady_time() + SPIN_MICROSECONDS;
    while (atomic_load_explicit(watched, memory_order_relaxed) == value && clrs_steady_time() < end) {
#if defined(__x86_64__)
        __builtin_ia32_pause();
#endif
    }
    return atomic_load_explicit(watched, memory_order_relaxed) != value;
}

/* Each thread that joins wakes two more, so that no one thread spends long on waking the others. */
static void wake_helpers(unsigned vacancies)
{
    for (unsigned i = 0; i < vacancies && i < 2; i++)
        clrs_wake_one(CLRS_WORK_OFFERED);
}

/* ---- Helpers ---- */

typedef struct helper {
    clrs_thread_start start;
    unsigned char *local_memory;
} helper;

static bool has_stopped(void *call)
{
    return atomic_load_explicit(&((clrs_host_call *)call)->is_stopping, memory_order_relaxed);
}

static offer *find_vacancy(void)
{
    offer *found = pool.offers;
    while (found && (found->vacancies == 0 || atomic_load(&found->next_turn) >= found->pass->groups))
        found = found->next;
    return found;
}

static offer *await_vacancy(void)
{
    if (!find_vacancy()) {
        const unsigned seen = pool.offers_made;
        clrs_unlock_pool();
        spin_while(&pool.offers_made, seen);
        clrs_lock_pool();
    }
    offer *found = NULL;
    while ((found = find_vacancy()) == NULL)
        clrs_await(CLRS_WORK_OFFERED);
    return found;
}

static void help(clrs_thread_start *start)
{
    clrs_worker worker = {((const helper *)start)->local_memory, has_stopped, NULL};
    clrs_lock_pool();
    for (;;) {
        offer *const joined = await_vacancy();
        joined->helpers++;
        wake_helpers(--joined->vacancies);
        clrs_unlock_pool();

        worker.context = joined->call;
        take_groups(joined, &worker);

        clrs_lock_pool();
        if (--joined->helpers == 0)
            clrs_wake_all(CLRS_HELPER_LEFT);
    }
}

/* All that a helper needs is allocated before it starts, so that it cannot fail in the middle of a pass. */
static bool start_helper(void)
{
    const size_t bytes = CLRS_LOCAL_MEMORY_BYTES + sizeof(helper);
    unsigned char *const memory = clrs_map_pages(bytes);
    if (!memory)
        return false;
    helper *const started = (helper *)(void *)(memory + CLRS_LOCAL_MEMORY_BYTES);
    *started = (helper){{help}, memory};
    if (!clrs_start_thread(&started->start)) {
        clrs_unmap_pages(memory, bytes);
        return false;
    }
    /* It cannot begin to work before the lock is released. */
    clrs_forget_arrays(memory, CLRS_LOCAL_MEMORY_BYTES);
    return true;
}

/* ---- Callers ---- */

bool clrs_poll(clrs_host_call *call)
{
    if (!call->should_stop || has_stopped(call))
        return has_stopped(call);
    const int64_t now = clrs_steady_time();
    if (now < call->next_poll)
        return false;

    /* A child that `should_stop` forks has lost the helpers, and with them a part of the work. */
    const unsigned forks = pool.forks;
    if (call->next_poll != 0 && (call->should_stop(call->context) || pool.forks != forks))
        call->is_stopping = true;
    call->next_poll = now + (int64_t)POLL_MILLISECONDS * 1000;
    return has_stopped(call);
}

static bool poll_for_kernel(void *call)
{
    return clrs_poll(call);
}

/* Returns the link that leads to this offer, or else the list's last. */
static offer **link_to(const offer *wanted)
{
    offer **link = &pool.offers;
    while (*link && *link != wanted)
        link = &(*link)->next;
    return link;
}

static void make_offer(offer *own)
{
    const unsigned vacancies = own->vacancies;
    clrs_lock_pool();
    while (pool.helpers < vacancies && start_helper())
        pool.helpers++;
    *link_to(NULL) = own;
    clrs_unlock_pool();
    pool.offers_made++;
    wake_helpers(vacancies);
}

/* Returns when no helper knows of the offer any more. `forks` is from before it was made. */
static void withdraw_offer(offer *own, unsigned forks)
{
    for (unsigned helpers = own->helpers; helpers > 0 && spin_while(&own->helpers, helpers);)
        helpers = own->helpers;
    clrs_lock_pool();
    if (pool.forks == forks)
        *link_to(own) = own->next;
    while (own->helpers > 0 && pool.forks == forks) {
        clrs_await_briefly(CLRS_HELPER_LEFT, POLL_MILLISECONDS);
        clrs_unlock_pool();
        clrs_poll(own->call);
        clrs_lock_pool();
    }
    clrs_unlock_pool();
}

void clrs_run_pass(clrs_host_call *call, const clrs_host_pass *pass)
{
    const clrs_worker caller = {call->local_memory, poll_for_kernel, call};
    const unsigned vacancies = (unsigned)clrs_smaller(pass->groups, call->threads) - 1;
    if (vacancies == 0 || !clrs_reset_after_forks(reset_in_child)) {
        for (size_t group = 0; group < pass->groups; group++)
            clrs_run_work_group(pass, group, &caller);
        return;
    }
    const unsigned forks = pool.forks;
    offer own = {.pass = pass, .call = call, .vacancies = vacancies};
    make_offer(&own);
    take_groups(&own, &caller);
    withdraw_offer(&own, forks);
}
