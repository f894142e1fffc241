/* Has a child process read the file into a message, and goes through that. */
#include "base/child.h"
#include "base/confined.h"
#include "model/unpack.h"
#include "scene/check.h"
#include "scene/shape.h"
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void warn_of(const Unpacking *unpacking, const char *problem) {
    const RtModelOptions *options = unpacking->options;
    RtError warning;
    error_set(&warning, "in '%s', %s", unpacking->path, problem);
    error_blank_controls(&warning);
    if (options->on_warning) options->on_warning(options->context, warning.message);
}

static bool take_record(Bytes *message, uint64_t *kind, Bytes *content) {
    const RecordHead *head = (const RecordHead *)bytes_take(message, sizeof *head);
    if (!head) return false;
    *kind = head->kind;
    *content = (Bytes){bytes_take(message, head->size), head->size};
    return content->at && bytes_take(message, -head->size % RECORD_ALIGNMENT);
}

static const char *text_of(Bytes content) {
    return content.size && !content.at[content.size - 1] ? (const char *)content.at : "";
}

/* Passes on all that the child has to tell. False, with its error if it has one, unless it got to
 * the end. */
static bool report(const Unpacking *unpacking, Bytes message) {
    const RtModelOptions *options = unpacking->options;
    uint64_t kind = RECORD_FOUND;
    for (Bytes content; take_record(&message, &kind, &content);) {
        if (kind <= RECORD_MISSED && options->on_file)
            options->on_file(options->context, text_of(content), kind == RECORD_FOUND);
        if (kind == RECORD_WARNING) warn_of(unpacking, text_of(content));
        if (kind == RECORD_ERROR) error_set(unpacking->error, "%s", text_of(content));
    }
    return kind == RECORD_END;
}

static bool take_mesh(Unpacking *unpacking, Bytes head, Bytes *message) {
    Bytes arrays[MESH_ARRAYS];
    uint64_t kind = 0;
    for (int i = 0; i < MESH_ARRAYS; i++)
        if (!take_record(message, &kind, &arrays[i]) || kind != RECORD_ARRAY)
            return bad_message(unpacking);
    if (head.size != sizeof(MeshHead)) return bad_message(unpacking);
    return unpack_mesh(unpacking, (const MeshHead *)head.at, arrays);
}

static bool take_part(Unpacking *unpacking, uint64_t kind, Bytes content, Bytes *message) {
    if (kind == RECORD_MESH) return take_mesh(unpacking, content, message);
    if (kind == RECORD_NO_PROFILES) unpacking->ignores_profiles = true;
    if (kind == RECORD_MATERIAL) {
        MessageMaterial material = {.record = (const MaterialRecord *)content.at};
        if (content.size != sizeof(MaterialRecord)) return bad_message(unpacking);
        return list_add(&unpacking->materials, &material, sizeof material, unpacking->error);
    }
    if (kind != RECORD_IMAGE_PATH && kind != RECORD_IMAGE_BYTES) return true;
    MessageImage image = {.path = kind == RECORD_IMAGE_PATH ? text_of(content) : NULL,
                          .bytes = content};
    return list_add(&unpacking->images, &image, sizeof image, unpacking->error);
}

static RtShape *unpack(Unpacking *unpacking, Bytes message) {
    uint64_t kind = 0;
    for (Bytes content; take_record(&message, &kind, &content);)
        if (!take_part(unpacking, kind, content, &message)) return NULL;
    if (unpacking->lacks_memory) {
        error_set(unpacking->error, "out of memory for its textures");
        return NULL;
    }
    RtShape **shapes = unpacking->shapes.items;
    size_t count = unpacking->shapes.count;
    RtShape *whole =
        count == 1 ? rt_shape_retain(shapes[0]) : rt_group(shapes, count, unpacking->error);
    if (whole && count != 1) ((Group *)whole)->is_model = true;
    if (!whole || whole->primitives > 0) return whole;
    rt_shape_release(whole);
    error_set(unpacking->error, "it has no faces");
    return NULL;
}

static void release_parts(Unpacking *unpacking) {
    for (size_t i = 0; i < unpacking->shapes.count; i++)
        rt_shape_release(((RtShape **)unpacking->shapes.items)[i]);
    for (size_t i = 0; i < unpacking->materials.count; i++)
        rt_material_release(((MessageMaterial *)unpacking->materials.items)[i].material);
    for (size_t i = 0; i < unpacking->images.count; i++)
        rt_texture_release(((MessageImage *)unpacking->images.items)[i].texture);
    free(unpacking->shapes.items);
    free(unpacking->materials.items);
    free(unpacking->images.items);
}

/* Sets the error that holds if the message turns out to be cut short. */
static void run_reader(const Unpacking *unpacking, int message, int log) {
    const char *wanted = unpacking->options->material ? WANT_SHAPES : WANT_MATERIALS;
    const char *words[] = {MODEL_READER->name, wanted, unpacking->path, NULL};
    pid_t reader = 0;
    if (!child_start(&(Launch){words, MODEL_READER, message, log}, &reader, unpacking->error))
        return;
    int status = child_wait(reader);
    RtError end = {"failed"};
    child_succeeded(status, log, &end);
    if (confined_fate(status))
        error_set(unpacking->error, "it may be damaged: the reader %s", confined_fate(status));
    else
        error_set(unpacking->error, "the reader %s", end.message);
}

static RtShape *read_through(Unpacking *unpacking, int file, int log) {
    run_reader(unpacking, file, log);
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    if (bytes == MAP_FAILED) return NULL;
    Bytes message = {bytes, size};
    RtShape *shape = report(unpacking, message) ? unpack(unpacking, message) : NULL;
    release_parts(unpacking);
    munmap(bytes, size);
    return shape;
}

RtShape *rt_model(const char *path, const RtModelOptions *options, size_t *bytes, RtError *error) {
    if (!check_finite("up", options->up, error)) return NULL;
    RtError cause;
    Unpacking unpacking = {
        .path = path, .options = options, .upright = transform_identity(), .error = &cause};
    if (!rt_equal(options->up, rt_splat(0))) {
        Transform turn = transform_alignment(options->up);
        unpacking.upright = transform_inverse(&turn);
    }
    int file = memory_file("message"), log = file < 0 ? -1 : memory_file("log");
    if (log < 0) error_set(&cause, "%s", strerror(errno));
    RtShape *shape = log < 0 ? NULL : read_through(&unpacking, file, log);
    if (log >= 0) close(log);
    if (file >= 0) close(file);
    if (bytes) *bytes = unpacking.bytes;
    if (shape) return shape;
    error_set(error, "cannot read '%s': %s", path, cause.message);
    error_blank_controls(error);
    return NULL;
}
