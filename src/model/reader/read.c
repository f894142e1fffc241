/* From a path to the whole message. */
#include "model/reader/read.h"
#include "base/path.h"
#include "model/reader/import.h"
#include "model/reader/kinds.h"
#include "model/reader/text.h"
#include <stdlib.h>
#include <strings.h>

/* The formats that Assimp is not simply given. Each has one of the two functions. */
typedef struct {
    const char *extension;
    ModelFormat format;
    Content (*mend)(Reader *reader, Content file);
    const AiScene *(*read)(Reader *reader, Content file);
} Handler;

static const Handler HANDLERS[] = {{".ply", FORMAT_PLY, .read = read_ply},
                                   {".3mf", FORMAT_OTHER, .read = read_3mf},
                                   {".obj", FORMAT_OBJ, .mend = mend_obj},
                                   {".stl", FORMAT_STL, .mend = mend_stl},
                                   {".fbx", FORMAT_OTHER, .mend = mend_fbx}};

/* Where the start of a file tells its format, its name does not count. */
static const char *extension_of(const Reader *reader, Content file) {
    const char *start = skip_byte_order_mark(file).bytes, *named = path_extension(reader->path);
    if (starts_with(start, "glTF")) return ".glb";
    if (starts_with(start, "ply\n") || starts_with(start, "ply\r")) return ".ply";
    return named;
}

static const AiScene *read_scene(Reader *reader, Content file, const char *extension) {
    for (const Handler *handler = HANDLERS; handler < HANDLERS + COUNT_OF(HANDLERS); handler++) {
        if (strcasecmp(extension, handler->extension) != 0) continue;
        refuse_other_kinds(reader, file);
        reader->format = handler->format;
        if (handler->read) return handler->read(reader, file);
        char *name = must(reader, format_text(&reader->error, "model%s", handler->extension));
        return import_scene(reader, name, handler->mend(reader, file));
    }
    return import_scene(reader, path_name(reader->path), file);
}

static void send_as_scene(Reader *reader, Content file, const char *extension) {
    const AiScene *scene = read_scene(reader, file, extension);
    send_up(reader, scene);
    send_scene(reader, scene);
    leave_out_of_scene(reader, scene);
}

static void send_model(Reader *reader) {
    Content file = read_content(reader, reader->path);
    if (file.size == 0) give_up(reader, "the file is empty");
    const char *extension = extension_of(reader, file);
    bool is_gltf = strcasecmp(extension, ".glb") == 0 || strcasecmp(extension, ".gltf") == 0;
    if (is_gltf) refuse_other_kinds(reader, file);
    if (!is_gltf || !read_gltf(reader, file)) send_as_scene(reader, file, extension);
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
