#include "model/reader/kinds.h"
#include "base/path.h"
#include "model/reader/text.h"
#include <strings.h>

static const struct {
    const char *start, *kind;
} KINDS[] = {
    {"<!DOCTYPE html", "a web page: download the file itself"},
    {"<html", "a web page: download the file itself"},
    {"PK\3\4", "a ZIP archive: unpack it, and give the model that is in it"},
    {"\x1F\x8B\x08", "compressed with gzip: unpack it, and give the model that is in it"},
    {"\x28\xB5\x2F\xFD", "compressed with Zstandard: unpack it, and give the model that is in it"},
    {"BLENDER", "Blender's own file: export a GLB"},
    {"ISO-10303-21;", "a STEP file from CAD: export an STL or a GLB"},
    {"PXR-USDC", "a USD file: export a GLB"},
    {"#usda ", "a USD file: export a GLB"},
};

/* To unpack one of those that are archives would only lead to another error. */
static const struct {
    const char *extensions, *kind;
} NAMED_KINDS[] = {
    {".usdz .usd .usda .usdc", "a USD file: open it in Blender, and export a GLB"},
    {".blend .blend1", "Blender's own file: export a GLB"},
    {".step .stp .stpz .iges .igs", "a STEP file or the like, from CAD: export an STL or a GLB"},
    {".fcstd .f3d .f3z .sldprt .sldasm .ipt .3dm .3dxml .dwg .scad .shapr",
     "a CAD program's own file: export an STL or a GLB"},
    {".skp .max .c4d .ma .mb .ztl .zpr .spp .hip .reality", "a program's own file: export a GLB"},
    {".abc", "an Alembic file: open it in Blender, and export a GLB"},
    {".spz .splat .las .laz .e57", "a cloud of points: make a mesh of it"},
    {".mtl", "no model, and holds only materials: give the OBJ that uses it"},
};

/* These formats are ZIP archives by design. */
static bool is_meant_as_zip(const char *path) {
    return is_one_of(path_extension(path), ".3mf .zae");
}

/* A USDZ is a ZIP archive that starts with a USD file. */
static const char *extension_of(const Reader *reader, Content file) {
    enum { NAME_LENGTH = 26, NAME = 30 };
    size_t length = file.size > NAME && starts_with(file.bytes, "PK\3\4")
                        ? (uint8_t)file.bytes[NAME_LENGTH]
                        : 0;
    bool is_usdz =
        length && length <= file.size - NAME && memmem(file.bytes + NAME, length, ".usd", 4);
    return is_usdz ? ".usdz" : path_extension(reader->path);
}

void refuse_other_kinds(Reader *reader, Content file) {
    if (starts_with(file.bytes, "PK\3\4") && is_meant_as_zip(reader->path)) return;
    const char *start = skip_byte_order_mark(file).bytes;
    while (is_blank(*start)) start++;
    for (size_t i = 0; *start != '<' && i < COUNT_OF(NAMED_KINDS); i++)
        if (is_one_of(extension_of(reader, file), NAMED_KINDS[i].extensions))
            give_up(reader, "it is %s", NAMED_KINDS[i].kind);
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (strncasecmp(start, KINDS[i].start, strlen(KINDS[i].start)) == 0)
            give_up(reader, "it is %s", KINDS[i].kind);
}

void refuse_lfs_pointer(Reader *reader, const char *path, Content file) {
    if (!starts_with(file.bytes, "version https://git-lfs")) return;
    if (path == reader->path) give_up(reader, "it is a Git LFS pointer: run git lfs pull");
    give_up(reader, "'%s' is a Git LFS pointer: run git lfs pull", path);
}
