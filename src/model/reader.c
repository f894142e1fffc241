#include "base/path.h"
#include "model/import.h"
#include "model/text.h"
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static void send_bytes(const Reader *reader, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(reader->parcel, (const char *)bytes + done, size - done);
        if (written <= 0) _exit(EXIT_FAILURE);
        done += (size_t)written;
    }
}

/* Not buffered, so that the files that were read are known after a crash too. */
void send_record(Reader *reader, RecordKind kind, const void *bytes, size_t size) {
    static const char padding[RECORD_ALIGNMENT];
    send_bytes(reader, &(RecordHead){kind, size}, sizeof(RecordHead));
    send_bytes(reader, bytes, size);
    send_bytes(reader, padding, -size % RECORD_ALIGNMENT);
}

/* It allocates nothing, so that it can say that memory has run out. */
void send_text(Reader *reader, RecordKind kind, const char *format, ...) {
    char text[2 * PATH_MAX] = "";
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    send_record(reader, kind, text, strlen(text) + 1);
}

void check_count(Reader *reader, double count, const char *of, int most) {
    if (count > most)
        give_up(reader, "it is too large: it has %.0f %s, and the limit is %d", count, of, most);
}

typedef struct {
    const char *extension;
    ModelFormat format;
    Content (*mend)(Reader *reader, Content file);
} Mender;

static const Mender MENDERS[] = {{".ply", FORMAT_PLY, mend_ply},
                                 {".glb", FORMAT_GLTF, mend_gltf},
                                 {".gltf", FORMAT_GLTF, mend_gltf},
                                 {".obj", FORMAT_OBJ, mend_obj},
                                 {".stl", FORMAT_STL, mend_stl}};

/* Where the start of a file tells its format, its name does not count. */
static const char *extension_of(const Reader *reader, Content file) {
    const char *start = skip_byte_order_mark(file).bytes, *named = path_extension(reader->path);
    if (starts_with(start, "glTF")) return ".glb";
    if (starts_with(start, "ply\n") || starts_with(start, "ply\r")) return ".ply";
    return strcasecmp(named, ".glb") == 0 && start[0] == '{' ? ".gltf" : named;
}

void read_model(void *context) {
    Reader *reader = context;
    Content file = read_content(reader, reader->path);
    if (file.size == 0) give_up(reader, "the file is empty");
    const char *extension = extension_of(reader, file), *name = path_name(reader->path);
    for (const Mender *mender = MENDERS; mender < MENDERS + COUNT_OF(MENDERS); mender++) {
        if (strcasecmp(extension, mender->extension) != 0) continue;
        reader->format = mender->format;
        file = mender->mend(reader, file);
        name = must(reader, format_text(&reader->error, "model%s", mender->extension));
    }
    send_scene(reader, import_scene(reader, name, file));
    send_record(reader, RECORD_END, NULL, 0);
}
