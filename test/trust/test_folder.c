/* The disk cache's files, without a driver: the entry format, and the folder under races, faults and strangers. */
#include <errno.h>
#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <cmocka.h>

#include "lib/base/files.h"
#include "lib/program/folder.h"
#include "test/support/device.h"
#include "test/trust/files.h"

#define KEY "a driver\nkernel void k(void) {}"
enum { BINARY_SIZE = 20000, ENTRY_SIZE = 32 + sizeof KEY + BINARY_SIZE };

static path folder;
static enum { WRITES_WORK, DISK_IS_FULL, DISK_FILLS_UP, WRITER_IS_KILLED } writes;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
ssize_t __real_write(int file, const void *data, size_t size);
ssize_t __wrap_write(int file, const void *data, size_t size);
ssize_t __wrap_write(int file, const void *data, size_t size)
{
    if (writes == DISK_IS_FULL) {
        errno = ENOSPC;
        return -1;
    }
    const ssize_t written = __real_write(file, data, writes == WRITES_WORK ? size : size / 2);
    if (writes == WRITER_IS_KILLED)
        raise(SIGKILL);
    return written;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static int set_up(void **state)
{
    (void)state;
    folder = folder_make();
    writes = WRITES_WORK;
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    folder_remove(folder.text);
    return 0;
}

static path entry_path(uint64_t id)
{
    char name[32];
    snprintf(name, sizeof name, "%016" PRIx64 ".clrs", id);
    return path_in(folder.text, name);
}

/* Stores a binary of bytes that are all `fill`. */
static void put(uint64_t id, unsigned char fill)
{
    unsigned char binary[BINARY_SIZE];
    memset(binary, fill, sizeof binary);
    size_t size;
    unsigned char *const entry = clrs_entry_pack(KEY, (clrs_bytes){binary, sizeof binary}, &size);
    clrs_folder_write(folder.text, id, (clrs_bytes){entry, size});
    free(entry);
}

enum { ABSENT = -1, DAMAGED = -2 };

static int get(uint64_t id)
{
    size_t size;
    unsigned char *const entry = clrs_folder_read(folder.text, id, &size);
    clrs_bytes binary;
    const int fill = !entry                                                       ? ABSENT
                     : clrs_entry_unpack((clrs_bytes){entry, size}, KEY, &binary) ? binary.data[0]
                                                                                  : DAMAGED;
    free(entry);
    return fill;
}

static int wait_for(pid_t child)
{
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void hash_is_fnv_1a(void **state)
{
    (void)state;
    assert_int_equal(clrs_hash("", 0), 0xcbf29ce484222325U);
    assert_int_equal(clrs_hash("foobar", 6), 0x85944171f73967e8U);
}

static void only_the_exact_entry_is_accepted(void **state)
{
    (void)state;
    const unsigned char code[] = "\0machine code\xff";
    size_t size;
    unsigned char *const packed = clrs_entry_pack(KEY, (clrs_bytes){code, sizeof code}, &size);
    unsigned char entry[128] = {0};
    assert_in_range(size, 1, sizeof entry - 1);
    memcpy(entry, packed, size);
    free(packed);

    clrs_bytes binary;
    assert_true(clrs_entry_unpack((clrs_bytes){entry, size}, KEY, &binary));
    assert_int_equal(binary.size, sizeof code);
    assert_memory_equal(binary.data, code, sizeof code);

    assert_false(clrs_entry_unpack((clrs_bytes){entry, size}, "a driver", &binary));
    assert_false(clrs_entry_unpack((clrs_bytes){entry, size}, KEY " ", &binary));
    for (size_t length = 0; length <= sizeof entry; length++)
        assert_int_equal(clrs_entry_unpack((clrs_bytes){entry, length}, KEY, &binary), length == size);
    for (size_t bit = 0; bit < 8 * size; bit++) {
        entry[bit / 8] ^= (unsigned char)(1 << bit % 8);
        assert_false(clrs_entry_unpack((clrs_bytes){entry, size}, KEY, &binary));
        entry[bit / 8] ^= (unsigned char)(1 << bit % 8);
    }
}

static void the_environment_names_the_folder(void **state)
{
    (void)state;
    const char *const names[] = {"CLRS_CACHE_DIR", "XDG_CACHE_HOME", "HOME"};
    const struct {
        const char *values[3], *expected;
    } cases[] = {
        {{"/chosen %s", "/xdg", "/home"}, "/chosen %s"},
        {{"", "/xdg", "/home"}, ""},
        {{NULL, "/xdg", "/home"}, "/xdg/clrs"},
        {{NULL, "", "/home"}, "/home/.cache/clrs"},
        {{NULL, "relative", "/home"}, "/home/.cache/clrs"},
        {{NULL, NULL, "/home"}, "/home/.cache/clrs"},
        {{NULL, NULL, ""}, ""},
        {{NULL, NULL, NULL}, ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (size_t v = 0; v < COUNT_OF(names); v++)
            assert_int_equal(cases[i].values[v] ? setenv(names[v], cases[i].values[v], 1) : unsetenv(names[v]), 0);
        char *const actual = clrs_os_default_cache();
        assert_string_equal(actual, cases[i].expected);
        free(actual);
    }
}

static void what_is_created_is_private(void **state)
{
    (void)state;
    const mode_t mask = umask(0);
    assert_true(clrs_os_create_folder(path_in(folder.text, "a//b/").text));
    put(1, 7);
    umask(mask);
    assert_int_equal(file_permissions(path_in(folder.text, "a").text), 0700);
    assert_int_equal(file_permissions(path_in(folder.text, "a/b").text), 0700);
    assert_int_equal(file_permissions(entry_path(1).text), 0600);
}

static void what_others_can_write_is_not_used(void **state)
{
    (void)state;
    put(1, 7);
    assert_int_equal(chmod(entry_path(1).text, 0620), 0);
    assert_int_equal(get(1), ABSENT);
    assert_int_equal(chmod(entry_path(1).text, 0602), 0);
    assert_int_equal(get(1), ABSENT);
    assert_int_equal(chmod(entry_path(1).text, 0644), 0);
    assert_int_equal(get(1), 7);

    assert_int_equal(chmod(folder.text, 0777), 0);
    assert_int_equal(get(1), ABSENT);
    assert_false(clrs_os_create_folder(folder.text));
    put(2, 7);
    clrs_folder_trim(folder.text, 0);
    assert_false(file_exists(entry_path(2).text));
    assert_true(file_exists(entry_path(1).text));
}

static void what_others_own_is_not_used(void **state)
{
    (void)state;
    put(1, 7);
    put(2, 7);
    if (chown(entry_path(1).text, geteuid() + 1, (gid_t)-1) != 0)
        skip(); /* only root can give a file away */
    assert_int_equal(get(1), ABSENT);
    assert_int_equal(get(2), 7);
    assert_int_equal(chown(folder.text, geteuid() + 1, (gid_t)-1), 0);
    assert_int_equal(get(2), ABSENT);
    assert_false(clrs_os_create_folder(folder.text));
}

static void only_regular_files_of_a_sane_size_are_read(void **state)
{
    (void)state;
    put(1, 7);
    assert_int_equal(symlink(entry_path(1).text, entry_path(2).text), 0);
    assert_int_equal(mkfifo(entry_path(3).text, 0600), 0);
    file_write(entry_path(4).text, "", 0);
    put(5, 7);
    assert_int_equal(truncate(entry_path(5).text, CLRS_ENTRY_LIMIT + 1), 0);
    for (uint64_t id = 2; id <= 5; id++) {
        assert_int_equal(get(id), ABSENT);
        put(id, 8);
        assert_int_equal(get(id), 8);
    }
    assert_int_equal(get(1), 7); /* the link was replaced, not followed */

    assert_int_equal(mkdir(entry_path(6).text, 0700), 0);
    put(6, 8);
    assert_int_equal(get(6), ABSENT);
    assert_int_equal(folder_find(folder.text, "*", NULL), 6);
}

static void a_full_disk_changes_nothing(void **state)
{
    (void)state;
    put(1, 7);
    for (writes = DISK_IS_FULL; writes <= DISK_FILLS_UP; writes++) {
        put(1, 8);
        put(2, 8);
        assert_int_equal(get(1), 7);
        assert_int_equal(folder_find(folder.text, "*", NULL), 1);
    }
}

static void a_file_size_limit_kills_no_process(void **state)
{
    (void)state;
    const pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
        put(1, 7);
        _exit(0);
    }
    assert_int_equal(wait_for(child), 0);
    assert_int_equal(folder_find(folder.text, "*", NULL), 0);
}

static void a_killed_writer_harms_nothing_and_is_cleared_away(void **state)
{
    (void)state;
    put(1, 7);
    const pid_t child = fork();
    if (child == 0) {
        writes = WRITER_IS_KILLED;
        put(1, 8);
        _exit(0);
    }
    const int status = wait_for(child);
    assert_true(WIFSIGNALED(status));
    assert_int_equal(get(1), 7);
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL); /* past a tick of the files' clock */
    put(1, 9);
    assert_int_equal(get(1), 9);

    assert_int_equal(folder_find(folder.text, "*", NULL), 2);
    clrs_folder_trim(folder.text, ENTRY_SIZE);
    assert_int_equal(folder_find(folder.text, "*", NULL), 1);
    assert_int_equal(get(1), 9);
}

static void racing_processes_see_only_whole_entries(void **state)
{
    (void)state;
    pid_t children[4];
    for (size_t c = 0; c < COUNT_OF(children); c++) {
        children[c] = fork();
        if (children[c] != 0)
            continue;
        for (uint64_t round = 0; round < 200; round++) {
            put(round % 2, (unsigned char)c);
            if (get(0) == DAMAGED || get(1) == DAMAGED)
                _exit(1);
            clrs_folder_trim(folder.text, ENTRY_SIZE);
        }
        _exit(0);
    }
    for (size_t c = 0; c < COUNT_OF(children); c++)
        assert_int_equal(wait_for(children[c]), 0);
    assert_in_range(folder_find(folder.text, "*", NULL), 0, 2);
}

static void the_least_recently_used_are_evicted(void **state)
{
    (void)state;
    enum { ENTRIES = 40, KEPT = 10 };
    for (uint64_t id = 0; id < ENTRIES; id++) {
        put(id, 7);
        file_age(entry_path(id).text, 1000 - (long)id);
    }
    assert_int_equal(get(0), 7);
    clrs_folder_trim(folder.text, (uint64_t)KEPT * ENTRY_SIZE);
    for (uint64_t id = 0; id < ENTRIES; id++)
        assert_int_equal(file_exists(entry_path(id).text), id == 0 || id > ENTRIES - KEPT);
}

static void eviction_spares_all_that_is_not_ours(void **state)
{
    (void)state;
    const char *const strangers[][2] = {
        {"thesis.tex", CLRS_ENTRY_MAGIC},
        {"notes.clrs", CLRS_ENTRY_MAGIC},
        {"0000000000000001.clrs.bak", CLRS_ENTRY_MAGIC},
        {"x0000000000000001.clrs", CLRS_ENTRY_MAGIC},
        {"0000000000000002.clrs", "a list of colours"},
        {"0000000000000002.clrs.0000000000000003", "another list of colours"},
        {"0000000000000004.clrs/0000000000000005.clrs", CLRS_ENTRY_MAGIC},
    };
    assert_int_equal(mkdir(entry_path(4).text, 0700), 0);
    assert_int_equal(symlink("thesis.tex", entry_path(6).text), 0);
    for (size_t i = 0; i < COUNT_OF(strangers); i++) {
        const path name = path_in(folder.text, strangers[i][0]);
        file_write(name.text, strangers[i][1], strlen(strangers[i][1]));
        file_age(name.text, 1000000);
    }
    put(1, 7);

    clrs_folder_trim(folder.text, 0);
    assert_false(file_exists(entry_path(1).text));
    assert_true(file_exists(entry_path(6).text));
    for (size_t i = 0; i < COUNT_OF(strangers); i++)
        assert_true(file_exists(path_in(folder.text, strangers[i][0]).text));
}

#define IN_A_FOLDER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hash_is_fnv_1a),
        cmocka_unit_test(only_the_exact_entry_is_accepted),
        cmocka_unit_test(the_environment_names_the_folder),
        IN_A_FOLDER(what_is_created_is_private),
        IN_A_FOLDER(what_others_can_write_is_not_used),
        IN_A_FOLDER(what_others_own_is_not_used),
        IN_A_FOLDER(only_regular_files_of_a_sane_size_are_read),
        IN_A_FOLDER(a_full_disk_changes_nothing),
        IN_A_FOLDER(a_file_size_limit_kills_no_process),
        IN_A_FOLDER(a_killed_writer_harms_nothing_and_is_cleared_away),
        IN_A_FOLDER(racing_processes_see_only_whole_entries),
        IN_A_FOLDER(the_least_recently_used_are_evicted),
        IN_A_FOLDER(eviction_spares_all_that_is_not_ours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
