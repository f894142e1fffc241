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

static bool list_images(Unpacking *unpacking, Bytes message) {
    uint64_t kind = 0;
    for (Bytes content; take_record(&message, &kind, &content);) {
        MessageImage image = {.path = kind == RECORD_IMAGE_PATH ? text_of(content) : NULL,
                              .bytes = content};
        if ((kind == RECORD_IMAGE_PATH || kind == RECORD_IMAGE_BYTES) &&
            !list_add(&unpacking->images, &image, sizeof image, unpacking->error))
            return false;
    }
    return true;
}

static bool build_at_rest(Unpacking *unpacking, ModelFile *file) {
    size_t parts = count_of(file, RECORD_PART), materials = count_of(file, RECORD_MATERIAL);
    RtError *error = unpacking->error;
    file->materials = allocate(1 + materials, sizeof(RtMaterial *), error);
    file->resting = allocate(1 + parts, sizeof(RtShape *), error);
    unpacking->shared = allocate(1 + count_of(file, RECORD_MESH), sizeof(SharedMesh), error);
    if (!file->materials || !file->resting || !unpacking->shared ||
        !find_pose(file, 0, 0, &file->rest, error))
        return false;
    for (size_t i = 1; i <= parts; i++) unpacking->shared[look_of(file, i, 0)->mesh].uses++;
    for (size_t i = 1; i <= parts; i++) {
        file->resting[i] = build_part(unpacking, i, look_of(file, i, 0), &file->rest);
        if (!file->resting[i]) return false;
    }
    /* Those of variants, and of parts that only an animation shows. */
    bool has_more = count_of(file, RECORD_VARIANT) || count_of(file, RECORD_CHANNEL);
    for (uint32_t i = 1; has_more && i <= materials; i++)
        if (!unpack_material(unpacking, i, 1, &(RtMaterial *){NULL})) return false;
    return !unpacking->lacks_memory || FAIL(error, "out of memory for its textures");
}

/* Without an `up`, as the file declares. */
static void stand_upright(ModelFile *file, RtVec3 up) {
    if (rt_equal(up, rt_splat(0)) && count_of(file, RECORD_UP))
        up = *(const RtVec3 *)record_of(file, RECORD_UP, 1)->at;
    Transform turn = transform_alignment(rt_equal(up, rt_splat(0)) ? rt_vec3(0, 1, 0) : up);
    file->upright = transform_inverse(&turn);
}

static RtShape *unpack(Unpacking *unpacking, ModelFile *file, Bytes message) {
    if (!file_index(file, message, unpacking->error)) return NULL;
    stand_upright(file, unpacking->options->up);
    if (!list_images(unpacking, message) || !build_at_rest(unpacking, file) ||
        !file_detach(file, unpacking->error))
        return NULL;
    RtShape *whole = model_at_rest(file, unpacking->error);
    bool may_grow = count_of(file, RECORD_PART) && count_of(file, RECORD_CHANNEL);
    if (!whole || whole->primitives > 0 || may_grow) return whole;
    rt_shape_release(whole);
    error_set(unpacking->error, "it has no faces");
    return NULL;
}

static void release_unpacking(Unpacking *unpacking) {
    for (size_t i = 1; unpacking->shared && i <= count_of(unpacking->file, RECORD_MESH); i++)
        rt_shape_release(unpacking->shared[i].shape);
    for (size_t i = 0; i < unpacking->images.count; i++)
        rt_texture_release(((MessageImage *)unpacking->images.items)[i].texture);
    free(unpacking->shared);
    free(unpacking->images.items);
}

static ModelFile *file_new(const RtModelOptions *options, RtError *error) {
    ModelFile *file = allocate(1, sizeof *file, error);
    if (!file) return NULL;
    *file = (ModelFile){.references = 1, .given = material_retain(options->material)};
    return file;
}

static RtShape *load(Unpacking *unpacking, Bytes message) {
    ModelFile *file = file_new(unpacking->options, unpacking->error);
    unpacking->file = file;
    RtShape *shape = file ? unpack(unpacking, file, message) : NULL;
    release_unpacking(unpacking);
    file_release(file);
    return shape;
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
    RtShape *shape = report(unpacking, message) ? load(unpacking, message) : NULL;
    munmap(bytes, size);
    return shape;
}

RtShape *rt_model(const char *path, const RtModelOptions *options, size_t *bytes, RtError *error) {
    if (!check_finite("up", options->up, error)) return NULL;
    RtError cause;
    Unpacking unpacking = {.path = path, .options = options, .error = &cause};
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
