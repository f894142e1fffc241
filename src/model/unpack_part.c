/* Puts a part's mesh where a pose has it. */
#include "model/unpack.h"
#include "scene/shape.h"
#include <stdlib.h>

static double size_of(const Transform *t) {
    return rt_length(t->x) + rt_length(t->y) + rt_length(t->z);
}

/* No ray could be carried into what it places. That goes for NaN too. */
static bool is_flat(const Transform *place) {
    Transform cofactors = transform_cofactors(place);
    return !(fabs(rt_dot(place->x, cofactors.x)) > 1e-4 * size_of(place) * size_of(&cofactors));
}

/* A part that is being built. */
typedef struct {
    Unpacking *unpacking;
    const Look *look;
    Bytes arrays[MESH_ARRAYS];
    bool is_mirrored; /* by its joints */
    SharedMesh *shared;
} Building;

/* A mesh with one place is built there, so that a model's parts have the same coordinates. So is
 * one that is squashed flat. One that is shrunk to a line or a point is how a file hides it. */
static RtShape *build_at(const Building *building, const Transform *place) {
    Unpacking *unpacking = building->unpacking;
    SharedMesh *shared = building->shared;
    Transform cofactors = transform_cofactors(place), identity = transform_identity();
    if (!isfinite(size_of(place)) || !rt_finite(place->offset)) {
        error_set(unpacking->error, "a node's transform is NaN or infinite");
        return NULL;
    }
    if (size_of(&cofactors) == 0) return rt_group(NULL, 0, unpacking->error);
    if (shared->uses == 1 || is_flat(place))
        return build_mesh(unpacking, building->look, building->arrays, place,
                          building->is_mirrored);
    if (!shared->shape)
        shared->shape = build_mesh(unpacking, building->look, building->arrays, &identity,
                                   building->is_mirrored);
    unpacking->bytes += sizeof(Transformed);
    return shared->shape ? shape_transformed(shared->shape, *place, unpacking->error) : NULL;
}

static RtShape *build_instances(const Building *building, const Transform *place, Bytes instances) {
    RtError *error = building->unpacking->error;
    size_t count = instances.size / sizeof(Transform), built = 0;
    RtShape **copies = allocate(count, sizeof(RtShape *), error);
    if (!copies) return NULL;
    for (; built < count; built++) {
        Transform own = transform_compose(place, (const Transform *)instances.at + built);
        copies[built] = build_at(building, &own);
        if (!copies[built]) break;
    }
    RtShape *group = built == count ? rt_group(copies, count, error) : NULL;
    while (built > 0) rt_shape_release(copies[--built]);
    free(copies);
    return group;
}

static Transform place_of(const ModelFile *file, const PartHead *head, const Pose *pose) {
    return transform_compose(&file->upright, &pose->nodes[head->skin ? 0 : head->node].world);
}

RtShape *build_part(Unpacking *unpacking, size_t part, const Look *look, const Pose *pose) {
    const ModelFile *file = unpacking->file;
    const Bytes *record = record_of(file, RECORD_PART, part);
    const PartHead *head = (const PartHead *)record->at;
    Bytes instances = record[1 + PART_INSTANCES];
    bool bends = may_bend(file, part, look);
    SharedMesh own = {.uses = 1};
    Building building = {
        unpacking, look,
        .is_mirrored = head->skin && transform_stretch(&pose->nodes[head->node].world) < 0,
        .shared = unpacking->shared && !bends ? &unpacking->shared[look->mesh] : &own};
    building.shared->uses += instances.size / sizeof(Transform);
    memcpy(building.arrays, record_of(file, RECORD_MESH, look->mesh) + 1, sizeof building.arrays);
    void *bent = bends ? bend_part(file, part, pose, building.arrays, unpacking->error) : NULL;
    if (bends && !bent) return NULL;
    Transform place = place_of(file, head, pose);
    RtShape *shape = instances.size ? build_instances(&building, &place, instances)
                                    : build_at(&building, &place);
    rt_shape_release(own.shape);
    free(bent);
    return shape;
}

/* Takes over the shape, which may be NULL. */
static RtShape *in_look(const Unpacking *unpacking, RtShape *shape, const Look *own,
                        const Look *look) {
    if (!shape || look->material == own->material || !look->material) return shape;
    RtShape *dressed =
        rt_shape_with(shape, unpacking->file->materials[look->material], unpacking->error);
    rt_shape_release(shape);
    return dressed;
}

RtShape *pose_part(Unpacking *unpacking, size_t part, const Look *look, const Pose *pose,
                   bool *moves) {
    const ModelFile *file = unpacking->file;
    const PartHead *head = head_of(file, RECORD_PART, part);
    const Look *own = look_of(file, part, 0);
    bool is_bent = is_bent_by(file, part, look, pose);
    *moves = is_bent || pose->nodes[head->node].is_moved;
    if (is_bent || look->mesh != own->mesh) return build_part(unpacking, part, look, pose);
    if (!*moves) return in_look(unpacking, rt_shape_retain(file->resting[part]), own, look);
    Transform before = place_of(file, head, &file->rest), now = place_of(file, head, pose);
    if (is_flat(&before) || is_flat(&now)) return build_part(unpacking, part, look, pose);
    Transform back = transform_inverse(&before);
    unpacking->bytes += sizeof(Transformed);
    return in_look(
        unpacking,
        shape_transformed(file->resting[part], transform_compose(&now, &back), unpacking->error),
        own, look);
}
