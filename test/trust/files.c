#include "test/trust/files.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "test/support/device.h"

path path_in(const char *folder, const char *name)
{
    path joined;
    if (snprintf(joined.text, sizeof joined.text, "%s/%s", folder, name) >= (int)sizeof joined.text)
        die("the path %s/%s is too long", folder, name);
    return joined;
}

path folder_make(void)
{
    const char *const parent = getenv("TMPDIR");
    path folder = path_in(parent ? parent : "/tmp", "clrs-test-XXXXXX");
    if (!mkdtemp(folder.text))
        die("cannot make %s", folder.text);
    return folder;
}

static int remove_one(const char *name, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts, (void)type, (void)place;
    return remove(name);
}

void folder_remove(const char *folder)
{
    if (nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS) != 0)
        die("cannot remove %s", folder);
}

size_t folder_find(const char *folder, const char *pattern, path *first)
{
    glob_t found = {0};
    const size_t count = glob(path_in(folder, pattern).text, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    if (count && first)
        snprintf(first->text, sizeof first->text, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

static struct stat facts_of(const char *name)
{
    struct stat facts;
    if (stat(name, &facts) != 0)
        die("there is no %s", name);
    return facts;
}

unsigned char *file_read(const char *name, size_t *size)
{
    *size = (size_t)facts_of(name).st_size;
    unsigned char *const data = must_calloc(*size, 1);
    FILE *const file = fopen(name, "rb");
    if (!file || fread(data, 1, *size, file) != *size || fclose(file) != 0)
        die("cannot read %s", name);
    return data;
}

void file_write(const char *name, const void *data, size_t size)
{
    FILE *const file = fopen(name, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0 || chmod(name, 0600) != 0)
        die("cannot write %s", name);
}

bool file_exists(const char *name)
{
    struct stat facts;
    return lstat(name, &facts) == 0;
}

mode_t file_permissions(const char *name)
{
    return facts_of(name).st_mode & 0777;
}

void file_age(const char *name, long seconds)
{
    const struct timespec then = {.tv_sec = time(NULL) - seconds};
    if (utimensat(AT_FDCWD, name, (struct timespec[]){then, then}, AT_SYMLINK_NOFOLLOW) != 0)
        die("cannot set the time of %s", name);
}
