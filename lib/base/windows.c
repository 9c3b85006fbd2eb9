/* lib/base for Windows. */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <aclapi.h>
#include <sddl.h>
#include <stdlib.h>
#include <string.h>

#include "gen/common/text.h"
#include "lib/base/files.h"
#include "lib/base/lock.h"
#include "lib/base/system.h"

/* ---- Locks ---- */

_Static_assert(sizeof(clrs_lock) == sizeof(SRWLOCK), "a clrs_lock stands for an SRWLOCK");

void clrs_lock_destroy(clrs_lock *lock)
{
    (void)lock; /* an SRWLOCK owns nothing */
}

void clrs_lock_acquire(clrs_lock *lock)
{
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void clrs_lock_release(clrs_lock *lock)
{
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

/* ---- Paths. Windows takes UTF-16. The callers free the results, which are NULL after a failure. ---- */

static char *narrowed(const wchar_t *text)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *const narrow = size > 0 ? malloc((size_t)size) : NULL;
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

/* `folder`, or with a `name` the path of that file in it. */
static wchar_t *wide_path(const char *folder, const char *name)
{
    clrs_text joined = {0};
    clrs_text_add(&joined, "%s%s%s", folder, name ? "\\" : "", name ? name : "");
    char *const path = clrs_text_finish(&joined);
    const int length = path ? MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0) : 0;
    wchar_t *const wide = length > 0 ? calloc((size_t)length, sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, length);
    free(path);
    return wide;
}

/* ---- The process and the clock ---- */

/* The working directory is not searched, since anybody may have left a DLL there. */
void *clrs_os_load_library(const char *name)
{
    return name ? LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS) : GetModuleHandleA(NULL);
}

clrs_os_function *clrs_os_symbol(void *library, const char *name)
{
    return (clrs_os_function *)GetProcAddress(library, name);
}

unsigned clrs_os_fork_count(void)
{
    return 0;
}

static uint64_t joined_halves(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static int64_t microseconds(FILETIME time)
{
    return (int64_t)(joined_halves(time.dwHighDateTime, time.dwLowDateTime) / 10);
}

int64_t clrs_os_now(void)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return microseconds(now);
}

uint64_t clrs_os_process_id(void)
{
    return GetCurrentProcessId();
}

char *clrs_os_default_cache(void)
{
    const wchar_t *const chosen = _wgetenv(L"CLRS_CACHE_DIR");
    const wchar_t *const local = _wgetenv(L"LOCALAPPDATA");
    if (chosen || !local || !local[0])
        return narrowed(chosen ? chosen : L"");
    char *const parent = narrowed(local);
    clrs_text path = {.failed = !parent};
    if (parent)
        clrs_text_add(&path, "%s\\clrs", parent);
    free(parent);
    return clrs_text_finish(&path);
}

/* ---- Whom to trust ---- */

/* An account, as the process's token gives it. Both TOKEN_USER and TOKEN_OWNER begin with a pointer to it. */
typedef union account {
    PSID id;
    unsigned char bytes[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} account;

static bool find_account(TOKEN_INFORMATION_CLASS which, account *found)
{
    HANDLE token;
    DWORD size;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return false;
    const bool known = GetTokenInformation(token, which, found, sizeof *found, &size);
    CloseHandle(token);
    return known;
}

/* What an administrator creates may belong to the administrators' group, which is then the token's owner. */
static bool is_us(PSID owner)
{
    account own;
    return owner && ((find_account(TokenUser, &own) && EqualSid(owner, own.id)) ||
                     (find_account(TokenOwner, &own) && EqualSid(owner, own.id)));
}

static bool lets_all_users_write(ACL *rules)
{
    if (!rules)
        return true; /* no list at all allows everything */
    for (DWORD i = 0; i < rules->AceCount; i++) {
        void *found;
        if (!GetAce(rules, i, &found))
            return true;
        ACCESS_ALLOWED_ACE *const rule = found;
        if (rule->Header.AceType == ACCESS_ALLOWED_ACE_TYPE &&
            (rule->Mask & (FILE_WRITE_DATA | GENERIC_WRITE | GENERIC_ALL)) &&
            (IsWellKnownSid(&rule->SidStart, WinWorldSid) || IsWellKnownSid(&rule->SidStart, WinBuiltinUsersSid) ||
             IsWellKnownSid(&rule->SidStart, WinAuthenticatedUserSid)))
            return true;
    }
    return false;
}

static bool is_trusted(HANDLE file)
{
    PSID owner;
    ACL *rules;
    PSECURITY_DESCRIPTOR descriptor;
    if (GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, NULL,
                        &rules, NULL, &descriptor) != ERROR_SUCCESS)
        return false;
    const bool trusted = is_us(owner) && !lets_all_users_write(rules);
    LocalFree(descriptor);
    return trusted;
}

/* Attributes that give this user and the system all access to a new folder and its files, and nobody else any. The
 * caller frees the descriptor with LocalFree. */
static bool make_private(SECURITY_ATTRIBUTES *attributes)
{
    account user;
    char *name;
    if (!find_account(TokenUser, &user) || !ConvertSidToStringSidA(user.id, &name))
        return false;
    clrs_text text = {0};
    clrs_text_add(&text, "D:P(A;OICI;FA;;;%s)(A;OICI;FA;;;SY)", name);
    LocalFree(name);
    char *const rules = clrs_text_finish(&text);
    *attributes = (SECURITY_ATTRIBUTES){.nLength = sizeof *attributes};
    const bool made = rules && ConvertStringSecurityDescriptorToSecurityDescriptorA(
                                   rules, SDDL_REVISION_1, &attributes->lpSecurityDescriptor, NULL);
    free(rules);
    return made;
}

/* Others may rename or remove the file while it is open, as on other systems. */
static HANDLE open_path(const char *folder, const char *name, DWORD access, DWORD disposition, DWORD flags)
{
    wchar_t *const path = wide_path(folder, name);
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE file = path ? CreateFileW(path, access, sharing, NULL, disposition, flags, NULL) : INVALID_HANDLE_VALUE;
    free(path);
    return file;
}

/* ---- Folders ---- */

struct clrs_os_folder {
    char *path;
};

static bool is_trusted_folder(const char *path, DWORD access)
{
    HANDLE folder = open_path(path, NULL, GENERIC_READ | access, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (folder == INVALID_HANDLE_VALUE)
        return false;
    BY_HANDLE_FILE_INFORMATION status;
    const bool trusted = GetFileInformationByHandle(folder, &status) &&
                         (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) && is_trusted(folder);
    CloseHandle(folder);
    return trusted;
}

clrs_os_folder *clrs_os_open_folder(const char *path)
{
    clrs_os_folder *const folder = is_trusted_folder(path, 0) ? malloc(sizeof *folder) : NULL;
    if (folder && (folder->path = _strdup(path)))
        return folder;
    free(folder);
    return NULL;
}

void clrs_os_close_folder(clrs_os_folder *folder)
{
    free(folder->path);
    free(folder);
}

bool clrs_os_create_folder(const char *path)
{
    wchar_t *const wide = wide_path(path, NULL);
    SECURITY_ATTRIBUTES attributes;
    if (wide && make_private(&attributes)) {
        for (wchar_t *slash = wcspbrk(wide, L"\\/"); slash; slash = wcspbrk(slash + 1, L"\\/")) {
            *slash = L'\0';
            CreateDirectoryW(wide, &attributes);
            *slash = L'\\';
        }
        CreateDirectoryW(wide, &attributes);
        LocalFree(attributes.lpSecurityDescriptor);
    }
    free(wide);
    return is_trusted_folder(path, FILE_ADD_FILE);
}

void clrs_os_list(const clrs_os_folder *folder, void (*visit)(const char *name, void *context), void *context)
{
    wchar_t *const pattern = wide_path(folder->path, "*");
    WIN32_FIND_DATAW item;
    HANDLE listing = pattern ? FindFirstFileW(pattern, &item) : INVALID_HANDLE_VALUE;
    free(pattern);
    if (listing == INVALID_HANDLE_VALUE)
        return;
    do {
        char *const name = narrowed(item.cFileName);
        if (name)
            visit(name, context);
        free(name);
    } while (FindNextFileW(listing, &item));
    FindClose(listing);
}

/* ---- Files ---- */

bool clrs_os_read(const clrs_os_folder *folder, const char *name, void *data, size_t capacity,
                  clrs_os_file_facts *facts)
{
    HANDLE file = open_path(folder->path, name, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    BY_HANDLE_FILE_INFORMATION status;
    bool whole = GetFileInformationByHandle(file, &status) &&
                 !(status.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && is_trusted(file);
    if (whole) {
        facts->size = joined_halves(status.nFileSizeHigh, status.nFileSizeLow);
        facts->used = microseconds(status.ftLastWriteTime);
        const uint64_t wanted = facts->size < capacity ? facts->size : capacity;
        DWORD count;
        whole = wanted == 0 || (ReadFile(file, data, (DWORD)wanted, &count, NULL) && count == wanted);
    }
    CloseHandle(file);
    return whole;
}

void clrs_os_mark_used(const clrs_os_folder *folder, const char *name)
{
    HANDLE file = open_path(folder->path, name, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE)
        return;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    SetFileTime(file, NULL, NULL, &now);
    CloseHandle(file);
}

/* The file inherits its access from the folder. */
void clrs_os_replace(const clrs_os_folder *folder, const char *name, const char *partial, const void *data, size_t size)
{
    HANDLE file = open_path(folder->path, partial, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL);
    if (file == INVALID_HANDLE_VALUE)
        return;
    DWORD count;
    const bool whole = WriteFile(file, data, (DWORD)size, &count, NULL) && count == size;
    wchar_t *const from = wide_path(folder->path, partial), *const to = wide_path(folder->path, name);
    if (!CloseHandle(file) || !whole || !from || !to || !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING))
        clrs_os_remove(folder, partial);
    free(from);
    free(to);
}

void clrs_os_remove(const clrs_os_folder *folder, const char *name)
{
    wchar_t *const path = wide_path(folder->path, name);
    if (path)
        DeleteFileW(path);
    free(path);
}
