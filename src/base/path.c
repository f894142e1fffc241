#include "base/path.h"
#include "base/memory.h"
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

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

enum { PATTERN_BYTES_PER_CHARACTER = 4 };

/* Both add to a pattern for glob(), and return its new end. */
static char *add_literal(char *end, char c) {
    if (strchr("*?[\\", c)) *end++ = '\\';
    *end++ = c;
    return end;
}

static char *add_either_case(char *end, char c) {
    char lower = (char)(c | ' '), upper = (char)(c & ~' ');
    if (c == '\\') return add_literal(end, '/');
    if (lower < 'a' || lower > 'z') return add_literal(end, c);
    return mempcpy(end, (char[]){'[', lower, upper, ']'}, PATTERN_BYTES_PER_CHARACTER);
}

void path_match_case(const char *folder, const char *path, PathMatches *matches) {
    *matches = (PathMatches){0};
    if (strlen(folder) + strlen(path) >= PATH_MAX) return;
    char pattern[PATTERN_BYTES_PER_CHARACTER * PATH_MAX], *end = pattern;
    for (; *folder; folder++) end = add_literal(end, *folder);
    for (; *path; path++) end = add_either_case(end, *path);
    *end = '\0';
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) == 0) matches->count = found.gl_pathc;
    if (matches->count > 0) snprintf(matches->first, PATH_MAX, "%s", found.gl_pathv[0]);
    if (matches->count > 1) snprintf(matches->second, PATH_MAX, "%s", found.gl_pathv[1]);
    globfree(&found);
}
