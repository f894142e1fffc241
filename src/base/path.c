#include "base/path.h"
#include "base/memory.h"
#include <dirent.h>
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <wchar.h>
#include <wctype.h>

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

char *path_of_note(const char *path, RtError *error) {
    const char *name = path_name(path);
    return format_text(error, "%.*s.%s.resume", (int)(name - path), path, name);
}

bool path_make_folders(const char *path) {
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s", path) >= (int)sizeof folder) {
        errno = ENAMETOOLONG;
        return false;
    }
    for (char *slash = strchr(folder, '/'); slash; slash = strchr(slash + 1, '/')) {
        if (slash == folder) continue;
        *slash = '\0';
        if (mkdir(folder, 0777) && errno != EEXIST) return false;
        *slash = '/';
    }
    return true;
}

/* Moves past a letter, and returns one form for all its cases. A byte that is not UTF-8 stands for
 * itself. */
static long take_letter(const char **text) {
    wchar_t letter = 0;
    size_t size = mbrtowc(&letter, *text, MB_LEN_MAX, &(mbstate_t){0});
    if (size > MB_LEN_MAX) return -(long)(unsigned char)*(*text)++;
    *text += size;
    return (long)towlower(towupper((wint_t)letter));
}

static bool is_alike(const char *name, const char *wanted, const char *end) {
    while (*name && wanted < end)
        if (take_letter(&name) != take_letter(&wanted)) return false;
    return !*name && wanted == end;
}

static void add_match(PathMatches *matches, const char *path) {
    bool is_first = matches->count == 0 || strcmp(path, matches->first) < 0;
    if (is_first) memcpy(matches->second, matches->first, PATH_MAX);
    if (is_first || matches->count == 1 || strcmp(path, matches->second) < 0)
        snprintf(is_first ? matches->first : matches->second, PATH_MAX, "%s", path);
    matches->count++;
}

/* Adds to the `length` bytes of `found`, a name at a time. */
static void match_rest(char *found, size_t length, const char *rest, PathMatches *matches) {
    for (; (*rest == '/' || *rest == '\\') && length < PATH_MAX - 1; rest++) found[length++] = '/';
    found[length] = '\0';
    struct stat status;
    if (!*rest && lstat(found, &status) == 0) add_match(matches, found);
    const char *end = rest + strcspn(rest, "/\\");
    DIR *folder = end > rest ? opendir(length ? found : ".") : NULL;
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        size_t size = strlen(entry->d_name);
        if (length + size >= PATH_MAX || !is_alike(entry->d_name, rest, end)) continue;
        memcpy(found + length, entry->d_name, size + 1);
        match_rest(found, length + size, end, matches);
    }
    closedir(folder);
}

void path_match_case(const char *folder, const char *path, PathMatches *matches) {
    *matches = (PathMatches){0};
    char found[PATH_MAX];
    if (strlen(folder) + strlen(path) >= PATH_MAX) return;
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(unicode);
    match_rest(found, (size_t)(stpcpy(found, folder) - found), path, matches);
    uselocale(before);
    if (unicode) freelocale(unicode);
}
