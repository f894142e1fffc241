/* Finding the files that a model names, which was often written on another kind of machine. */
#include "base/confined.h"
#include "base/path.h"
#include "model/reader/kinds.h"
#include "model/reader/text.h"
#include "rtlua/model.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Several times what the slowest formats need, and the compressed ones. */
static void allow_for(size_t bytes) {
    confined_allow(5 + 2e-6 * (double)bytes, ((size_t)2 << 30) + 200 * bytes);
}

/* Before the file is opened, because opening a pipe would wait, and a device may act on it. */
static const char *problem_with(const char *path, struct stat *status) {
    if (stat(path, status)) return strerror(errno);
    if (S_ISDIR(status->st_mode)) return "it is a folder";
    return S_ISREG(status->st_mode) ? NULL : "not a regular file";
}

Content read_content(Reader *reader, const char *path) {
    struct stat status;
    const char *problem = problem_with(path, &status);
    send_text(reader, problem ? RECORD_MISSED : RECORD_FOUND, "%s", path);
    if (problem) give_up(reader, "%s", problem);
    size_t size = (size_t)status.st_size;
    check_count(reader, (double)size, "bytes in one file", RT_MAX_MODEL_BYTES);
    allow_for(reader->bytes_read += size);
    Content content = {must(reader, allocate(size + 1, 1, &reader->error)), 0};
    FILE *stream = fopen(path, "rbe");
    if (stream) content.size = fread(content.bytes, 1, size, stream);
    if (!stream || ferror(stream)) {
        if (path == reader->path) give_up(reader, "%s", strerror(errno));
        give_up(reader, "'%s': %s", path, strerror(errno));
    }
    fclose(stream);
    refuse_lfs_pointer(reader, path, content);
    return content;
}

/* Of several that differ in letter case, the first is taken, so that all machines agree. */
static char *try_path(Reader *reader, const char *folder, const char *middle, const char *name) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s%s%s", folder, middle, name) >= PATH_MAX) return NULL;
    struct stat status;
    if (!problem_with(path, &status)) return must(reader, strdup(path));
    PathMatches matches;
    path_match_case(folder, path + strlen(folder), &matches);
    return problem_with(matches.first, &status) ? NULL : must(reader, strdup(matches.first));
}

/* As it is written, then ever less of its end in `folder`, then where textures are often put. */
static char *try_places(Reader *reader, const char *folder, const char *name) {
    char *path = name[0] == '/' ? try_path(reader, "", "", name) : NULL;
    for (const char *end = name; !path && end; end = strchr(end, '/')) {
        end += *end == '/';
        path = try_path(reader, folder, "", end);
    }
    if (!path) path = try_path(reader, folder, "textures/", path_name(name));
    return path ? path : try_path(reader, folder, "../textures/", path_name(name));
}

char *find_file(Reader *reader, const char *from, const char *name) {
    char folder[PATH_MAX], plain[PATH_MAX];
    int length = (int)strlen(name),
        quoted = length > 1 && name[0] == '"' && name[length - 1] == '"';
    int skipped = starts_with(name, "file://") ? 7 : quoted;
    snprintf(folder, sizeof folder, "%.*s", (int)(path_name(from) - from), from);
    snprintf(plain, sizeof plain, "%.*s", length - skipped - quoted, name + skipped);
    for (char *slash = plain; (slash = strchr(slash, '\\'));) *slash = '/';
    char *path = try_places(reader, folder, plain);
    if (path) return path;
    decode_percents(plain);
    path = try_places(reader, folder, plain);
    if (!path) send_text(reader, RECORD_MISSED, "%s%s", plain[0] == '/' ? "" : folder, plain);
    return path;
}

uint32_t send_image_file(Reader *reader, const char *from, const char *name) {
    uint64_t *known = entry(reader, &reader->images, digest_text(digest_text(0, from), name));
    if (*known) return (uint32_t)*known - 1;
    char *path = find_file(reader, from, name);
    if (!path && from != reader->path) path = find_file(reader, reader->path, name);
    if (path) {
        send_text(reader, RECORD_FOUND, "%s", path);
        send_text(reader, RECORD_IMAGE_PATH, "%s", path);
    } else {
        send_text(reader, RECORD_WARNING, "the texture '%s' is missing", name);
    }
    *known = 1 + (uint64_t)(path ? ++reader->image_count : MISSING_IMAGE);
    free(path);
    return (uint32_t)*known - 1;
}
