#include "model/reader/kinds.h"
#include "base/path.h"
#include "model/reader/text.h"
#include <strings.h>

static const struct {
    const char *start, *kind;
} KINDS[] = {
    {"<!DOCTYPE html", "a web page: download the file itself"},
    {"<html", "a web page: download the file itself"},
    {"PK\3\4", "a ZIP archive: unpack it"},
    {"\x1F\x8B\x08", "compressed with gzip: unpack it"},
    {"\x28\xB5\x2F\xFD",
     "compressed with Zstandard: unpack it, or if it is Blender's, export a GLB"},
    {"BLENDER-v", "Blender's own file: export a GLB"},
    {"ISO-10303-21;", "a STEP file from CAD: export an STL or a GLB"},
    {"PXR-USDC", "a USD file: export a GLB"},
    {"#usda ", "a USD file: export a GLB"},
};

/* These formats are ZIP archives by design. */
static bool is_meant_as_zip(const char *path) {
    static const char *const extensions[] = {".3mf", ".zae"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (strcasecmp(path_extension(path), extensions[i]) == 0) return true;
    return false;
}

void refuse_other_kinds(Reader *reader, Content file) {
    if (starts_with(file.bytes, "PK\3\4") && is_meant_as_zip(reader->path)) return;
    const char *start = skip_byte_order_mark(file).bytes;
    while (is_blank(*start)) start++;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (strncasecmp(start, KINDS[i].start, strlen(KINDS[i].start)) == 0)
            give_up(reader, "it is %s", KINDS[i].kind);
    if (strcasecmp(path_extension(reader->path), ".mtl") == 0)
        give_up(reader, "it holds only materials: give the OBJ that uses it");
}

void refuse_lfs_pointer(Reader *reader, const char *path, Content file) {
    if (!starts_with(file.bytes, "version https://git-lfs")) return;
    if (path == reader->path) give_up(reader, "it is a Git LFS pointer: run git lfs pull");
    give_up(reader, "'%s' is a Git LFS pointer: run git lfs pull", path);
}
