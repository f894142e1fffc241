/* Models made of models: in another pose, or with parts changed. */
#include "model/loaded.h"
#include "model/unpack.h"
#include "scene/check.h"
#include <stdlib.h>

static const RtShape *inner_of(const RtShape *wrapper) { return ((const Wrapper *)wrapper)->inner; }

const Loaded *loaded_in(const RtShape *shape, RtError *error) {
    while (shape->form > FORM_MODEL) shape = inner_of(shape);
    if (shape->form == FORM_MODEL) return (const Loaded *)shape;
    error_set(error, "the shape is not a model from a file");
    return NULL;
}

RtShape *wrapped_like(const RtShape *outer, RtShape *inner, RtError *error) {
    if (!inner || outer->form == FORM_MODEL) return inner;
    const RtShape **layers = allocate(outer->nesting, sizeof(RtShape *), error);
    size_t count = 0;
    for (; layers && outer->form > FORM_MODEL; outer = inner_of(outer)) layers[count++] = outer;
    do {
        RtShape *wrapped = layers ? shape_wrap_like(layers[--count], inner, error) : NULL;
        rt_shape_release(inner);
        inner = wrapped;
    } while (inner && count > 0);
    free(layers);
    return inner;
}

/* What a script has put on the part, or on the whole model since. */
static RtMaterial *material_on(const RtShape *shape, const LoadedPart *part) {
    for (; shape->form > FORM_MODEL; shape = inner_of(shape))
        if (shape->form == FORM_WITH_MATERIAL) return shape->material;
    return part->material;
}

static RtShape *dressed(RtShape *shape, RtMaterial *material, RtError *error) {
    return material ? rt_shape_with(shape, material, error) : rt_shape_retain(shape);
}

/* A model that is being put together. Its parts hold no references. */
typedef struct {
    ModelFile *file;
    RtPose pose;
    LoadedPart *parts;
    size_t count;
} Draft;

typedef struct {
    const LoadedPart *part;
    uint32_t mesh;
} Member;

/* Stored digests have the uses of each mesh side by side. */
static int compare_members(const void *first, const void *second) {
    const Member *a = first, *b = second;
    if (a->part->moves != b->part->moves) return a->part->moves ? 1 : -1;
    if (a->mesh != b->mesh) return a->mesh > b->mesh ? 1 : -1;
    return (a->part > b->part) - (a->part < b->part);
}

static RtShape *group_as_one(RtShape *const *shapes, size_t count, RtError *error) {
    if (count == 1) return rt_shape_retain(shapes[0]);
    RtShape *group = rt_group(shapes, count, error);
    if (group) ((Group *)group)->is_model = true;
    return group;
}

/* The parts that stand still are a group of their own. It is the same in every frame, and so its
 * BVH is built once. */
static RtShape *group_members(RtShape **shapes, size_t still, size_t count, RtError *error) {
    RtShape *standing = group_as_one(shapes, still, error);
    if (!standing || still == count) return standing;
    shapes[count] = standing;
    RtShape *whole = rt_group(shapes + still, count + 1 - still, error);
    rt_shape_release(standing);
    return whole;
}

static RtShape *join_parts(const Draft *draft, Member *members, RtShape **shapes, RtError *error) {
    size_t count = 0, still = 0, made = 0;
    for (const LoadedPart *part = draft->parts; part < draft->parts + draft->count; part++) {
        if (part->shape->primitives == 0) continue;
        members[count++] = (Member){part, look_of(draft->file, part->number, 0)->mesh};
        still += !part->moves;
    }
    qsort(members, count, sizeof *members, compare_members);
    for (; made < count; made++) {
        shapes[made] = dressed(members[made].part->shape, members[made].part->material, error);
        if (!shapes[made]) break;
    }
    RtShape *whole = made == count ? group_members(shapes, still, count, error) : NULL;
    while (made > 0) rt_shape_release(shapes[--made]);
    return whole;
}

static void release_loaded(Model *model) {
    Loaded *loaded = (Loaded *)model;
    for (size_t i = 0; i < loaded->count; i++) {
        rt_shape_release(loaded->parts[i].shape);
        rt_material_release(loaded->parts[i].material);
    }
    file_release(loaded->file);
}

static RtShape *model_of(const Draft *draft, RtError *error) {
    Member *members = allocate(draft->count, sizeof *members, error);
    RtShape **shapes = allocate(draft->count + 1, sizeof(RtShape *), error);
    RtShape *whole = members && shapes ? join_parts(draft, members, shapes, error) : NULL;
    free(members);
    free(shapes);
    if (!whole) return NULL;
    Loaded *loaded = shape_wrap(sizeof *loaded + draft->count * sizeof(LoadedPart), FORM_MODEL,
                                "model", whole, NULL, error);
    rt_shape_release(whole);
    if (!loaded) return NULL;
    references_add(&draft->file->references);
    loaded->model.release = release_loaded;
    loaded->file = draft->file;
    loaded->pose = draft->pose;
    for (; loaded->count < draft->count; loaded->count++) {
        LoadedPart *part = &loaded->parts[loaded->count];
        *part = draft->parts[loaded->count];
        rt_shape_retain(part->shape);
        material_retain(part->material);
    }
    RtShape *shape = &loaded->model.wrapper.base;
    shape->digest = inner_of(shape)->digest;
    return shape;
}

RtShape *model_at_rest(ModelFile *file, RtError *error) {
    Draft draft = {.file = file, .count = count_of(file, RECORD_PART)};
    draft.parts = allocate(draft.count, sizeof *draft.parts, error);
    if (!draft.parts) return NULL;
    for (size_t i = 0; i < draft.count; i++)
        draft.parts[i] = (LoadedPart){.number = i + 1, .shape = file->resting[i + 1]};
    RtShape *model = model_of(&draft, error);
    free(draft.parts);
    return model;
}

static bool copy_draft(const RtShape *model, Draft *draft, RtError *error) {
    const Loaded *loaded = loaded_in(model, error);
    if (!loaded) return false;
    *draft = (Draft){loaded->file, loaded->pose, allocate(loaded->count, sizeof(LoadedPart), error),
                     loaded->count};
    for (size_t i = 0; draft->parts && i < draft->count; i++) {
        draft->parts[i] = loaded->parts[i];
        draft->parts[i].material = material_on(model, &loaded->parts[i]);
    }
    return draft->parts != NULL;
}

static bool check_pose(const ModelFile *file, const RtPose *pose, RtError *error) {
    return check_range("animation", (double)pose->animation, 0,
                       (double)count_of(file, RECORD_ANIMATION), error) &&
           check_range("variant", (double)pose->variant, 0, (double)count_of(file, RECORD_VARIANT),
                       error) &&
           check_finite("time", rt_splat(pose->time), error);
}

static RtShape *posed(Draft *draft, Unpacking *unpacking) {
    Pose nodes;
    if (!check_pose(draft->file, &draft->pose, unpacking->error) ||
        !find_pose(draft->file, draft->pose.animation, draft->pose.time, &nodes, unpacking->error))
        return NULL;
    size_t made = 0;
    for (; made < draft->count; made++) {
        LoadedPart *part = &draft->parts[made];
        part->shape = pose_part(unpacking, part->number,
                                look_of(draft->file, part->number, draft->pose.variant), &nodes,
                                &part->moves);
        if (!part->shape) break;
    }
    RtShape *model = made == draft->count ? model_of(draft, unpacking->error) : NULL;
    while (made > 0) rt_shape_release(draft->parts[--made].shape);
    free(nodes.nodes);
    return model;
}

RtShape *rt_model_pose(RtShape *model, const RtPose *pose, size_t *bytes, RtError *error) {
    Draft draft;
    if (!copy_draft(model, &draft, error)) return NULL;
    draft.pose = *pose;
    Unpacking unpacking = {.file = draft.file, .error = error};
    RtShape *result = posed(&draft, &unpacking);
    free(draft.parts);
    if (bytes) *bytes = unpacking.bytes + draft.count * sizeof(LoadedPart);
    return wrapped_like(model, result, error);
}

RtShape *rt_model_with(RtShape *model, const RtPartChange *changes, RtError *error) {
    Draft draft;
    if (!copy_draft(model, &draft, error)) return NULL;
    size_t kept = 0;
    for (size_t i = 0; i < draft.count; i++) {
        if (changes[i].material) draft.parts[i].material = changes[i].material;
        if (!changes[i].remove) draft.parts[kept++] = draft.parts[i];
    }
    draft.count = kept;
    RtShape *result = model_of(&draft, error);
    free(draft.parts);
    return wrapped_like(model, result, error);
}

static const LoadedPart *part_of(const RtShape *model, size_t index, RtError *error) {
    const Loaded *loaded = loaded_in(model, error);
    if (loaded && index >= loaded->count)
        error_set(error, "the model has only %zu parts", loaded->count);
    return loaded && index < loaded->count ? &loaded->parts[index] : NULL;
}

bool rt_model_part(const RtShape *model, size_t index, RtPart *part, RtError *error) {
    const LoadedPart *found = part_of(model, index, error);
    if (!found) return false;
    const Loaded *loaded = loaded_in(model, error);
    const PartHead *head = head_of(loaded->file, RECORD_PART, found->number);
    const Look *look = look_of(loaded->file, found->number, loaded->pose.variant);
    *part = (RtPart){name_of(loaded->file, RECORD_NAME, head->name),
                     name_of(loaded->file, RECORD_NAME, look->material_name)};
    return true;
}

/* A mesh without a material is grey, or has its vertex colours alone. */
RtMaterial *rt_model_part_material(const RtShape *model, size_t index, RtError *error) {
    const LoadedPart *part = part_of(model, index, error);
    if (!part) return NULL;
    const Loaded *loaded = loaded_in(model, error);
    RtMaterial *material = material_on(model, part);
    if (!material) material = loaded->file->given;
    if (!material)
        material =
            loaded->file
                ->materials[look_of(loaded->file, part->number, loaded->pose.variant)->material];
    if (material) return material_retain(material);
    return rt_lambertian(rt_amount(part->shape->contents & HAS_VERTEX_COLORS ? 1 : 0.5), error);
}

RtShape *rt_model_part_shape(const RtShape *model, size_t index, RtError *error) {
    const LoadedPart *part = part_of(model, index, error);
    return part ? wrapped_like(model, dressed(part->shape, material_on(model, part), error), error)
                : NULL;
}
