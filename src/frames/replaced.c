#include "frames/replaced.h"
#include "frames/copy.h"
#include "frames/inputs.h"
#include <errno.h>
#include <sys/xattr.h>

static const char MARK[] = "user.rtlua.read_back";

/* Where the file system keeps no marks, a script gets what it has just written. */
static bool is_marked(const char *path) {
    return getxattr(path, MARK, NULL, 0) >= 0 || errno == ENOTSUP;
}

void replaced_hold(Replaced *replaced, const char *path, bool differs) {
    replaced_forget(replaced);
    replaced->path = name_format("%s", path);
    replaced->is_read_back = is_marked(path);
    if (differs && !replaced->is_read_back) replaced->earlier = fopen(path, "rbe");
}

void replaced_written(const Replaced *replaced) {
    if (replaced->is_read_back) setxattr(replaced->path.text, MARK, "", 0, 0);
}

bool replaced_note_read(Replaced *replaced, const char *path) {
    if (!*replaced->path.text || !is_same_file(path, replaced->path.text)) return false;
    if (replaced->earlier) return true;
    replaced->is_read_back = true;
    replaced_written(replaced);
    return false;
}

bool replaced_put_back(Replaced *replaced, const char *detour, RtError *error) {
    const char *path = replaced->path.text;
    if (!copy_file(path, detour, error) || !copy_stream(replaced->earlier, path, path, error))
        return false;
    replaced_forget(replaced);
    return true;
}

void replaced_forget(Replaced *replaced) {
    if (replaced->earlier) fclose(replaced->earlier);
    *replaced = (Replaced){0};
}
