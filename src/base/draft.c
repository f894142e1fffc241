#include "base/draft.h"
#include "base/memory.h"
#include "base/path.h"
#include <errno.h>
#include <fnmatch.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const char *path, RtError *error) {
    return FAIL(error, "cannot write '%s': %s", path, strerror(errno));
}

/* A rename would replace anything, so refuse here what writing in place would not replace. */
static bool check_target(const char *path, RtError *error) {
    struct stat old;
    if (stat(path, &old)) return errno == ENOENT || cannot_write(path, error);
    if (S_ISDIR(old.st_mode)) return FAIL(error, "cannot write '%s': it is a folder", path);
    if (!S_ISREG(old.st_mode)) return FAIL(error, "cannot write '%s': not a regular file", path);
    return access(path, W_OK) == 0 || cannot_write(path, error);
}

/* The name is random because machines that share the folder may have equal process ids. */
static char *hidden_name(const char *target, RtError *error) {
    uint32_t tag = 0;
    if (getentropy(&tag, sizeof tag)) tag = (uint32_t)getpid();
    const char *name = path_name(target);
    return format_text(error, "%.*s.%.200s.%08x.tmp", (int)(name - target), target, name, tag);
}

bool draft_is_hidden_name(const char *name) { return fnmatch(".*.????????.tmp", name, 0) == 0; }

static bool open_hidden(Draft *draft, RtError *error) {
    draft->stream = fopen(draft->hidden, "w+bxe");
    if (!draft->stream) return cannot_write(draft->path, error);
    struct stat old; /* a private file stays private when it is written again */
    if (stat(draft->target, &old) == 0) fchmod(fileno(draft->stream), old.st_mode & 0777);
    return true;
}

static void free_names(Draft *draft) {
    free(draft->target);
    free(draft->hidden);
}

bool draft_open(Draft *draft, const char *path, RtError *error) {
    *draft = (Draft){.path = path};
    if (!path_make_folders(path)) return cannot_write(path, error);
    if (!check_target(path, error)) return false;
    draft->target = realpath(path, NULL); /* write through a symbolic link, not over it */
    if (!draft->target) draft->target = format_text(error, "%s", path);
    if (draft->target) draft->hidden = hidden_name(draft->target, error);
    if (draft->hidden && open_hidden(draft, error)) return true;
    free_names(draft);
    return false;
}

bool draft_publish(Draft *draft, RtError *error) {
    FILE *stream = draft->stream;
    if (fflush(stream) || ferror(stream) || fsync(fileno(stream)) ||
        rename(draft->hidden, draft->target)) {
        cannot_write(draft->path, error);
        draft_discard(draft);
        return false;
    }
    fclose(stream);
    free_names(draft);
    return true;
}

void draft_discard(Draft *draft) {
    fclose(draft->stream);
    unlink(draft->hidden);
    free_names(draft);
}

bool draft_possible(const char *path, RtError *error) {
    Draft draft;
    if (!draft_open(&draft, path, error)) return false;
    /* On a full disk a file can still be made, but takes no byte. */
    bool room =
        (fputc(0, draft.stream) != EOF && !fflush(draft.stream)) || cannot_write(path, error);
    draft_discard(&draft);
    return room;
}
