/* What the parts of the model reader share. Its process ends with its one job, so a failure is
 * reported and ends it, and memory is not given back. */
#pragma once

#include "base/list.h"
#include "base/table.h"
#include "model/message.h"
#include <unistd.h>

typedef struct {
    char *bytes; /* followed by a zero */
    size_t size;
} Content;

/* The formats that need more than Assimp gives. */
typedef enum { FORMAT_OTHER, FORMAT_OBJ, FORMAT_PLY, FORMAT_STL } ModelFormat;

typedef struct {
    const char *path;
    FILE *message;
    bool wants_materials;
    ModelFormat format;
    size_t bytes_read, bytes_sent;
    uint32_t counts[RECORD_KINDS], image_count;
    Table names;          /* the number of each that has been sent */
    List omissions;       /* the text that names what is left out */
    Table omitted;        /* 1 for each of its items */
    Table images;         /* the number of each, plus 1, by its name */
    Table material_names; /* of an OBJ: the number of each material, by its name */
    List runs;     /* of an OBJ: a MaterialUse for each run of faces, which Assimp makes a mesh */
    RtError error; /* for calls whose result goes through must() */
} Reader;

/* records.c. Each of these returns the number of its record. A name is sent once, and an empty one
 * is 0. */
uint32_t send_record(Reader *reader, RecordKind kind, const void *bytes, size_t size);
uint32_t send_string(Reader *reader, RecordKind kind, const char *text);
uint32_t send_name(Reader *reader, const char *name);
uint32_t send_image_bytes(Reader *reader, const void *bytes, size_t size);

/* Notes something that the file has and that is not drawn. One warning then names it all. */
void leave_out(Reader *reader, const char *format, ...) PRINTF_LIKE(2);
void send_omissions(Reader *reader);

void send_text(Reader *reader, RecordKind kind, const char *format, ...) PRINTF_LIKE(3);
#define give_up(reader, ...) (send_text(reader, RECORD_ERROR, __VA_ARGS__), _exit(0))
void check_count(Reader *reader, double count, const char *of, int most);

static inline void *must(Reader *reader, void *allocated) {
    if (!allocated) give_up(reader, "out of memory");
    return allocated;
}

static inline void *zeros(Reader *reader, size_t count, size_t size) {
    return must(reader, allocate(count, size, &reader->error));
}

static inline void *extend(Reader *reader, List *list, size_t count, size_t size) {
    return must(reader, list_extend(list, count, size, &reader->error));
}

static inline uint64_t *entry(Reader *reader, Table *table, Digest key) {
    return must(reader, table_value(table, key, &reader->error));
}

/* files.c. The regular file that `name` stands for in the file `from`, or NULL. */
char *find_file(Reader *reader, const char *from, const char *name);
Content read_content(Reader *reader, const char *path);

/* The number of the image file that `name` stands for, or MISSING_IMAGE after a warning. */
uint32_t send_image_file(Reader *reader, const char *from, const char *name);

/* Each checks a file for what Assimp would miss, and returns it in a form that Assimp reads right.
 */
Content mend_obj(Reader *reader, Content file);
Content mend_fbx(Reader *reader, Content file);
Content mend_stl(Reader *reader, Content file);

/* gltf/document.c. Sends the whole model, unless it is of the first version, which Assimp reads. */
bool read_gltf(Reader *reader, Content file);

/* mtl.c. Sends the library's materials, and enters them in `material_names`. */
void read_mtl(Reader *reader, const char *path);

/* materials.c */
uint32_t send_material(Reader *reader, const MaterialRecord *record);
