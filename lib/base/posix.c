/* lib/base for Linux, macOS and other POSIX systems. */
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "gen/common/text.h"
#include "lib/base/files.h"
#include "lib/base/lock.h"
#include "lib/base/system.h"

#ifdef __APPLE__
#define CACHES_IN_HOME "Library/Caches"
#define MODIFIED st_mtimespec
#else
#define CACHES_IN_HOME ".cache"
#define MODIFIED st_mtim
#endif

/* ---- Locks ---- */

void clrs_lock_destroy(clrs_lock *lock)
{
    pthread_mutex_destroy(lock);
}

void clrs_lock_acquire(clrs_lock *lock)
{
    pthread_mutex_lock(lock);
}

void clrs_lock_release(clrs_lock *lock)
{
    pthread_mutex_unlock(lock);
}

/* ---- The process and the clock ---- */

void *clrs_os_load_library(const char *name)
{
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

clrs_os_function *clrs_os_symbol(void *library, const char *name)
{
    const union {
        void *object;
        clrs_os_function *function;
    } found = {dlsym(library, name)};
    return found.function;
}

static unsigned forks; /* changed only in a new child, which has one thread */

static void count_fork(void)
{
    forks++;
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, count_fork);
}

unsigned clrs_os_fork_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    return forks;
}

static int64_t microseconds(struct timespec time)
{
    return (int64_t)time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

int64_t clrs_os_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    return microseconds(now);
}

uint64_t clrs_os_process_id(void)
{
    return (uint64_t)getpid();
}

char *clrs_os_default_cache(void)
{
    const char *const chosen = getenv("CLRS_CACHE_DIR");
    const char *const xdg = getenv("XDG_CACHE_HOME");
    const char *const home = getenv("HOME");
    clrs_text path = {0};
    if (getuid() != geteuid() || getgid() != getegid())
        return clrs_text_finish(&path); /* a set-ID program's environment is a stranger's */
    if (chosen)
        clrs_text_add(&path, "%s", chosen);
    else if (xdg && xdg[0] == '/')
        clrs_text_add(&path, "%s/clrs", xdg);
    else if (home && home[0] == '/')
        clrs_text_add(&path, "%s/" CACHES_IN_HOME "/clrs", home);
    return clrs_text_finish(&path);
}

/* ---- Folders ---- */

struct clrs_os_folder {
    int descriptor;
};

/* Gives -1 for a file or folder that is another user's, is not of this `type`, or has a `forbidden` permission. */
static int open_own(int parent, const char *name, int flags, mode_t type, mode_t forbidden, struct stat *facts)
{
    const int file = openat(parent, name, O_RDONLY | O_CLOEXEC | flags);
    if (file < 0)
        return -1;
    if (fstat(file, facts) == 0 && facts->st_uid == geteuid() && (facts->st_mode & (S_IFMT | forbidden)) == type)
        return file;
    close(file);
    return -1;
}

clrs_os_folder *clrs_os_open_folder(const char *path)
{
    struct stat facts;
    clrs_os_folder *const folder = malloc(sizeof *folder);
    if (folder && (folder->descriptor = open_own(AT_FDCWD, path, O_DIRECTORY, S_IFDIR, S_IWOTH, &facts)) >= 0)
        return folder;
    free(folder);
    return NULL;
}

void clrs_os_close_folder(clrs_os_folder *folder)
{
    close(folder->descriptor);
    free(folder);
}

bool clrs_os_create_folder(const char *path)
{
    char *const parents = strdup(path);
    if (!parents)
        return false;
    for (char *slash = strchr(parents, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parents, S_IRWXU);
        *slash = '/';
    }
    free(parents);
    mkdir(path, S_IRWXU);

    clrs_os_folder *const folder = clrs_os_open_folder(path);
    if (!folder)
        return false;
    const bool writable = faccessat(folder->descriptor, ".", W_OK, AT_EACCESS) == 0;
    clrs_os_close_folder(folder);
    return writable;
}

void clrs_os_list(const clrs_os_folder *folder, void (*visit)(const char *name, void *context), void *context)
{
    const int copy = openat(folder->descriptor, ".", O_RDONLY | O_CLOEXEC); /* the listing takes it over */
    if (copy < 0)
        return;
    DIR *const listing = fdopendir(copy);
    if (!listing) {
        close(copy);
        return;
    }
    for (const struct dirent *item; (item = readdir(listing));)
        visit(item->d_name, context);
    closedir(listing);
}

/* ---- Files ---- */

bool clrs_os_read(const clrs_os_folder *folder, const char *name, void *data, size_t capacity,
                  clrs_os_file_facts *facts)
{
    /* Without O_NONBLOCK, a FIFO of that name would hang the caller. */
    struct stat status;
    const int file = open_own(folder->descriptor, name, O_NOFOLLOW | O_NONBLOCK, S_IFREG, S_IWGRP | S_IWOTH, &status);
    if (file < 0)
        return false;
    *facts = (clrs_os_file_facts){(uint64_t)status.st_size, microseconds(status.MODIFIED)};
    const size_t wanted = facts->size < capacity ? (size_t)facts->size : capacity;
    const bool whole = wanted == 0 || read(file, data, wanted) == (ssize_t)wanted;
    close(file);
    return whole;
}

void clrs_os_mark_used(const clrs_os_folder *folder, const char *name)
{
    utimensat(folder->descriptor, name, NULL, AT_SYMLINK_NOFOLLOW);
}

void clrs_os_replace(const clrs_os_folder *folder, const char *name, const char *partial, const void *data, size_t size)
{
    /* Writing past the process's limit would raise SIGXFSZ, which kills. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || size > limit.rlim_cur)
        return;
    const int file = openat(folder->descriptor, partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    const bool whole = write(file, data, size) == (ssize_t)size;
    if (close(file) != 0 || !whole || renameat(folder->descriptor, partial, folder->descriptor, name) != 0)
        clrs_os_remove(folder, partial);
}

void clrs_os_remove(const clrs_os_folder *folder, const char *name)
{
    unlinkat(folder->descriptor, name, 0);
}
