/* From a path to the whole message. */
#include "model/reader/read.h"
#include "base/path.h"
#include "model/reader/import.h"
#include "model/reader/kinds.h"
#include "model/reader/text.h"
#include <stdlib.h>
#include <strings.h>

typedef struct {
    const char *extension;
    ModelFormat format;
    Content (*mend)(Reader *reader, Content file);
} Mender;

static const Mender MENDERS[] = {
    {".ply", FORMAT_PLY, mend_ply}, {".obj", FORMAT_OBJ, mend_obj}, {".stl", FORMAT_STL, mend_stl}};

/* Where the start of a file tells its format, its name does not count. */
static const char *extension_of(const Reader *reader, Content file) {
    const char *start = skip_byte_order_mark(file).bytes, *named = path_extension(reader->path);
    if (starts_with(start, "glTF")) return ".glb";
    if (starts_with(start, "ply\n") || starts_with(start, "ply\r")) return ".ply";
    return named;
}

static void send_by_assimp(Reader *reader, Content file, const char *extension) {
    const char *name = path_name(reader->path);
    for (const Mender *mender = MENDERS; mender < MENDERS + COUNT_OF(MENDERS); mender++) {
        if (strcasecmp(extension, mender->extension) != 0) continue;
        refuse_other_kinds(reader, file);
        reader->format = mender->format;
        file = mender->mend(reader, file);
        name = must(reader, format_text(&reader->error, "model%s", mender->extension));
    }
    send_scene(reader, import_scene(reader, name, file));
}

static void send_model(Reader *reader) {
    Content file = read_content(reader, reader->path);
    if (file.size == 0) give_up(reader, "the file is empty");
    const char *extension = extension_of(reader, file);
    bool is_gltf = strcasecmp(extension, ".glb") == 0 || strcasecmp(extension, ".gltf") == 0;
    if (is_gltf) refuse_other_kinds(reader, file);
    if (!is_gltf || !read_gltf(reader, file)) send_by_assimp(reader, file, extension);
    send_omissions(reader);
    send_record(reader, RECORD_END, NULL, 0);
}

_Noreturn void read_model(const char *wanted, const char *path) {
    Reader reader = {path, fdopen(STDIN_FILENO, "w"),
                     .wants_materials = strcmp(wanted, WANT_MATERIALS) == 0};
    if (!reader.message) _exit(EXIT_FAILURE);
    send_model(&reader);
    _exit(EXIT_SUCCESS);
}
