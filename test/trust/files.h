/* Temporary folders and whole files. Whatever fails here ends the program. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct path {
    char text[512];
} path;

path path_in(const char *folder, const char *name);

/* A new, empty folder that only this user can enter. */
path folder_make(void);
void folder_remove(const char *folder);

/* How many names in `folder` match the shell's `pattern`. Sets `first`, unless NULL, if there is one. */
size_t folder_find(const char *folder, const char *pattern, path *first);

/* For the caller to free. */
unsigned char *file_read(const char *name, size_t *size);

/* The file is private to this user. */
void file_write(const char *name, const void *data, size_t size);

bool file_exists(const char *name);
mode_t file_permissions(const char *name);

/* Makes the file look last written `seconds` ago. */
void file_age(const char *name, long seconds);
