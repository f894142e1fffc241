/* Any glTF, PLY or 3MF is an error, or a model that can be posed and taken apart. An input is such
 * a file, or a form that survives more mutations: XML that stands for each member of a 3MF, or else
 * the JSON of a GLB, a NUL and its buffer.
 *
 * The reader runs in this process, so that its coverage counts. It is written to end a process of
 * its own, so the linker sends its exit here, and its allocations, which are freed after it. */
#include "base/child.h"
#include "fuzz.h"
#include "model/reader/import.h"
#include "model/reader/inflate.h"
#include "model/reader/read.h"
#include "rtlua/rtlua.h"
#include <cJSON.h>
#include <expat.h>
#include <libdeflate.h>
#include <setjmp.h>
#include <string.h>

enum { MOST_BLOCKS = 1 << 16, LARGEST_BLOCK = 4 << 20 };

static struct {
    bool is_reading;
    jmp_buf way_out;
    FILE *message;
    void *blocks[MOST_BLOCKS];
    size_t count;
} run;

static bool has_room(size_t count, size_t size) {
    return !run.is_reading ||
           (run.count < MOST_BLOCKS && (double)count * (double)size < LARGEST_BLOCK);
}

static void *note(void *block) {
    if (run.is_reading && block) run.blocks[run.count++] = block;
    return block;
}

static void forget(const void *block) {
    for (size_t i = run.count; i-- > 0;)
        if (run.blocks[i] == block) {
            run.blocks[i] = run.blocks[--run.count];
            return;
        }
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

WRAP(void *, calloc, (size_t count, size_t size)) {
    return has_room(count, size) ? note(__real_calloc(count, size)) : NULL;
}

WRAP(void *, reallocarray, (void *old, size_t count, size_t size)) {
    if (!has_room(count, size)) return NULL;
    forget(old);
    return note(__real_reallocarray(old, count, size));
}

WRAP(void, free, (void *block)) {
    forget(block);
    __real_free(block);
}

WRAP(_Noreturn void, _exit, (int status)) {
    if (run.is_reading) longjmp(run.way_out, 1);
    __real__exit(status);
}

WRAP(FILE *, fdopen, (int file, const char *mode)) {
    return run.is_reading ? run.message : __real_fdopen(file, mode);
}

WRAP(void, confined_allow, (double seconds, size_t bytes)) { (void)seconds, (void)bytes; }
WRAP(int, child_wait, (pid_t id)) { return id * 0; }

/* It opens no other file, and Assimp is not what is tried here. */
WRAP(char *, find_file, (Reader * reader, const char *from, const char *name)) {
    (void)reader, (void)from, (void)name;
    return NULL;
}

WRAP(uint32_t, send_image_file, (Reader * reader, const char *from, const char *name)) {
    (void)reader, (void)from, (void)name;
    return MISSING_IMAGE;
}

WRAP(const AiScene *, import_scene, (Reader * reader, const char *name, Content file)) {
    (void)name, (void)file;
    give_up(reader, "it is for Assimp");
}

/* The other formats are told by their starts. */
WRAP(const char *, path_extension, (const char *path)) {
    return run.is_reading ? ".3mf" : __real_path_extension(path);
}

WRAP(Content, zip_member, (Reader * reader, Content zip, const char *name)) {
    if (*zip.bytes != '<') return __real_zip_member(reader, zip, name);
    return (Content){memcpy(zeros(reader, zip.size + 1, 1), zip.bytes, zip.size), zip.size};
}

static void *allocate_noted(size_t size) { return __wrap_calloc(1, size); }
static void *resize_noted(void *old, size_t size) { return __wrap_reallocarray(old, 1, size); }

WRAP(XML_Parser, XML_ParserCreate, (const char *encoding)) {
    static const XML_Memory_Handling_Suite noted = {allocate_noted, resize_noted, __wrap_free};
    return XML_ParserCreate_MM(encoding, &noted, NULL);
}

WRAP(bool, child_start, (const Launch *launch, pid_t *id, RtError *error)) {
    (void)error;
    *id = 1;
    run.message = fdopen(dup(launch->channel), "w");
    cJSON_InitHooks(&(cJSON_Hooks){allocate_noted, __wrap_free});
    libdeflate_set_memory_allocator(allocate_noted, __wrap_free);
    run.is_reading = true;
    if (!setjmp(run.way_out)) read_model(launch->words[1], launch->words[2]);
    run.is_reading = false;
    while (run.count) __real_free(run.blocks[--run.count]);
    return fclose(run.message) == 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void add_chunk(FILE *glb, const char *kind, const uint8_t *bytes, size_t size) {
    fwrite(&(uint32_t){(uint32_t)size}, 4, 1, glb);
    fwrite(kind, 4, 1, glb);
    fwrite(bytes, 1, size, glb);
}

static const char *glb_with(const uint8_t *bytes, size_t size) {
    const uint8_t *end = memchr(bytes, 0, size);
    size_t json = end ? (size_t)(end - bytes) : size, buffer = end ? size - json - 1 : 0, whole = 0;
    char *text = NULL;
    FILE *glb = open_memstream(&text, &whole);
    fwrite("glTF\2\0\0", 8, 1, glb);
    fwrite(&(uint32_t){(uint32_t)(28 + json + buffer)}, 4, 1, glb);
    add_chunk(glb, "JSON", bytes, json);
    add_chunk(glb, "BIN", bytes + size - buffer, buffer);
    fclose(glb);
    const char *path = file_with(text, whole);
    free(text);
    return path;
}

static const char *model_with(const uint8_t *bytes, size_t size) {
    static const char *const starts[] = {"glTF", "ply", "PK", "<"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (size >= strlen(starts[i]) && memcmp(bytes, starts[i], strlen(starts[i])) == 0)
            return file_with(bytes, size);
    return glb_with(bytes, size);
}

static void take_apart(RtShape *model, const RtModelContents *contents) {
    RtError error;
    RtCamera cameras[4];
    if (contents->cameras <= 4) rt_model_cameras(model, cameras, &error);
    rt_shape_release(rt_model_light(model, 0, &error));
    rt_shape_release(rt_model_part_shape(model, 0, &error));
    rt_material_release(rt_model_part_material(model, 0, &error));
    rt_shape_bounds(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    RtError error = {""};
    RtShape *model = rt_model(model_with(bytes, size), &(RtModelOptions){0}, NULL, &error);
    RtModelContents contents;
    const char *cause = strstr(error.message, "': ");
    if (!model &&
        (!cause || strcmp(cause, "': it is damaged: the reader made no sense of it") == 0))
        abort();
    if (!model) return 0;
    if (!rt_model_contents(model, &contents, &error)) abort();
    RtShape *posed =
        rt_model_pose(model, &(RtPose){contents.animations, 0.4, contents.variants}, NULL, &error);
    if (posed) take_apart(posed, &contents);
    rt_shape_release(posed);
    rt_shape_release(model);
    return 0;
}
