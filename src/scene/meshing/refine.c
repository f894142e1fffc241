/* Subdivision and displacement make a shape again, with new meshes in place of the old. A first
 * pass counts the faces, so that too many are refused before any work is done. */
#include "base/list.h"
#include "base/table.h"
#include "rtlua/meshing.h"
#include "scene/meshing/cage.h"
#include "scene/meshing/tessellate.h"
#include <stdlib.h>

/* Around a sphere or a solid that is about to be subdivided. */
enum { COARSE_STEPS = 32 };

/* Vertices whose normals differ by more than this are on a sharp edge, which stays one. */
enum { SAME_NORMAL_DEGREES = 5 };

typedef struct {
    int levels;
    bool smooth;
    RtDisplacement *displacement; /* or NULL, to subdivide */
    void *context;
    RtError *error;
    RtShape *shape, *result;
    /* Subdivision does not depend on where a part stands, so one with many uses is made once. */
    Table known; /* by a part's address: 1 once it is counted, and then 2 more than its place in
                    `made` */
    List made;
    double faces;
} Refining;

static RtShape *inner_of(const RtShape *wrapper) { return ((const Wrapper *)wrapper)->inner; }
static Digest key_of(const RtShape *shape) { return digest_bytes(0, &shape, sizeof(RtShape *)); }

static bool stays(const RtShape *shape) {
    return shape->primitives == 0 && !(shape->contents & HAS_VOLUME);
}

static int steps_of(const Refining *refining) {
    return refining->displacement ? MAX_TESSELLATION_STEPS : COARSE_STEPS;
}

/* The open mesh that a member of a group is, unless it is transformed. */
static RtShape *piece_in(RtShape *member) {
    while (member->form > FORM_MODEL && member->form < FORM_TRANSFORMED) member = inner_of(member);
    bool is_open = member->contents & HAS_STRAY_FACES && member->primitives > 0;
    return is_open && (member->form == FORM_MESH || member->form == FORM_PATCH) ? member : NULL;
}

static bool count_mesh(Refining *refining, RtShape *shape) {
    Faces faces;
    if (!count_tessellation(shape, steps_of(refining), &faces, refining->error)) return false;
    refining->faces += refining->displacement
                           ? (double)faces.count
                           : ldexp((double)faces.corner_count, 2 * refining->levels - 2);
    return refining->faces <= RT_MAX_MADE_FACES ||
           FAIL(refining->error, "it would have %.0f faces or more: the limit is %d",
                refining->faces, RT_MAX_MADE_FACES);
}

static bool count_faces(Refining *refining, RtShape *shape) {
    if (stays(shape)) return true;
    if (!refining->displacement) {
        uint64_t *known = table_value(&refining->known, key_of(shape), refining->error);
        if (!known || *known) return known != NULL;
        *known = 1;
    }
    if (shape->form > FORM_VOLUME) return count_faces(refining, inner_of(shape));
    if (shape->form != FORM_GROUP) return count_mesh(refining, shape);
    const Group *group = (const Group *)shape;
    for (size_t i = 0; i < group->count; i++) {
        RtShape *piece = piece_in(group->members[i]);
        if (!(piece ? count_mesh(refining, piece) : count_faces(refining, group->members[i])))
            return false;
    }
    return true;
}

/* The function sees the shape where it stands, and the move is carried back into the mesh's own
 * space, so that textures stay where they were. */
static bool move_points(const Refining *refining, const Cage *cage, const Transform *place,
                        const RtVec3 *normals, bool *is_moved) {
    Transform inverse = transform_inverse(place);
    RtVec3 *moved = cage->points.layers[MOVED];
    const RtVec3 *uvs = cage->vertices.layers[UVS];
    for (size_t i = 0; i < cage->faces.corner_count; i++) {
        uint32_t point = cage->points.corners[i];
        if (is_moved[point]) continue;
        is_moved[point] = true;
        RtVec3 *position = &cage->points.layers[POSITIONS][point],
               normal = rt_unit(transform_transposed(&inverse, normals[point])),
               uv = uvs ? uvs[cage->vertices.corners[i]] : rt_splat(0);
        double distance = 0;
        if (!refining->displacement(refining->context, transform_point(place, *position), normal,
                                    uv.x, uv.y, &distance, refining->error))
            return false;
        RtVec3 move = transform_direction(&inverse, rt_scale(normal, distance));
        *position = rt_add(*position, move);
        if (moved) moved[point] = rt_add(moved[point], move);
    }
    return true;
}

static bool displace(const Refining *refining, Cage *cage, const Transform *place) {
    RtVec3 *normals = cage_normal_sums(cage, &cage->points, refining->error);
    bool *is_moved = allocate(cage->points.count, sizeof *is_moved, refining->error);
    bool ok = normals && is_moved && move_points(refining, cage, place, normals, is_moved);
    free(normals);
    free(is_moved);
    return ok && cage_find_normals(cage, SAME_NORMAL_DEGREES, refining->error);
}

static void release_all(RtShape **shapes, size_t count) {
    for (size_t i = 0; shapes && i < count; i++) {
        rt_shape_release(shapes[i]);
        shapes[i] = NULL;
    }
}

/* As one surface. The caller releases `results`, which start as NULL, even if it fails. */
static bool refine_together(const Refining *refining, RtShape *const *shapes, size_t count,
                            const Transform *place, RtShape **results) {
    RtError *error = refining->error;
    Cage cage = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        results[i] = tessellate(shapes[i], steps_of(refining), error);
        ok = results[i] != NULL;
    }
    ok = ok && cage_of_meshes(&cage, results, count, error);
    release_all(results, count);
    ok = ok &&
         (refining->displacement
              ? displace(refining, &cage, place)
              : cage_subdivide(&cage, refining->levels, refining->smooth, error)) &&
         cage_to_meshes(&cage, results, error);
    cage_free(&cage);
    return ok;
}

/* Takes over `inner`, which may be NULL. */
static RtShape *wrapped(const RtShape *wrapper, RtShape *inner, RtError *error) {
    if (!inner) return NULL;
    RtShape *result = wrapper->form == FORM_WITH_MATERIAL
                          ? rt_shape_with(inner, wrapper->material, error)
                          : shape_wrap_like(wrapper, inner, error);
    rt_shape_release(inner);
    return result;
}

static RtShape *with_piece(RtShape *member, RtShape *piece, RtError *error) {
    if (member->form < FORM_VOLUME) return rt_shape_retain(piece);
    return wrapped(member, with_piece(inner_of(member), piece, error), error);
}

static RtShape *refined(Refining *refining, RtShape *shape, const Transform *place);

/* `members` has room for three times the group's. */
static bool refine_members(Refining *refining, const Group *group, const Transform *place,
                           RtShape **members) {
    RtShape **new_pieces = members + group->count, **pieces = new_pieces + group->count;
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++) {
        pieces[count] = piece_in(group->members[i]);
        count += pieces[count] != NULL;
    }
    if (count && !refine_together(refining, pieces, count, place, new_pieces)) return false;
    for (size_t i = 0; i < group->count; i++) {
        RtShape *member = group->members[i];
        members[i] = piece_in(member) ? with_piece(member, *new_pieces++, refining->error)
                                      : refined(refining, member, place);
        if (!members[i]) return false;
    }
    return true;
}

static RtShape *refined_group(Refining *refining, const Group *group, const Transform *place) {
    RtShape **members = allocate(3 * group->count, sizeof(RtShape *), refining->error),
            *result = NULL;
    if (members && refine_members(refining, group, place, members))
        result = rt_group(members, group->count, refining->error);
    if (result) ((Group *)result)->is_model = group->is_model;
    release_all(members, 2 * group->count);
    free(members);
    return result;
}

static RtShape *refined_afresh(Refining *refining, RtShape *shape, const Transform *place) {
    if (shape->form == FORM_GROUP) return refined_group(refining, (const Group *)shape, place);
    if (shape->form > FORM_VOLUME) {
        Transform inner = shape->form == FORM_TRANSFORMED
                              ? transform_compose(place, &((const Transformed *)shape)->transform)
                              : *place;
        return wrapped(shape, refined(refining, inner_of(shape), &inner), refining->error);
    }
    RtShape *result = NULL;
    if (!refine_together(refining, &shape, 1, place, &result)) release_all(&result, 1);
    return result;
}

static RtShape *refined(Refining *refining, RtShape *shape, const Transform *place) {
    if (stays(shape)) return rt_shape_retain(shape);
    uint64_t known = table_find(&refining->known, key_of(shape));
    if (known > 1) return rt_shape_retain(((RtShape **)refining->made.items)[known - 2]);
    RtShape *result = refined_afresh(refining, shape, place);
    if (!result || !known) return result;
    uint64_t *entry = table_value(&refining->known, key_of(shape), refining->error);
    if (!entry || !list_add(&refining->made, &result, sizeof(RtShape *), refining->error)) {
        rt_shape_release(result);
        return NULL;
    }
    *entry = refining->made.count + 1;
    return rt_shape_retain(result);
}

static void refine_whole(void *context) {
    Refining *refining = context;
    if (count_faces(refining, refining->shape))
        refining->result = refined(refining, refining->shape, (Transform[]){transform_identity()});
    release_all(refining->made.items, refining->made.count);
    free(refining->made.items);
    free(refining->known.entries);
}

static RtShape *refine(Refining *refining, size_t *faces) {
    if (refining->displacement || refining->levels > 0)
        shape_recurse(refining->shape, refine_whole, refining);
    else
        refining->result = rt_shape_retain(refining->shape);
    if (faces) *faces = (size_t)refining->faces;
    return refining->result;
}

RtShape *rt_shape_subdivide(RtShape *shape, int levels, bool smooth, size_t *faces,
                            RtError *error) {
    if (!check_range("levels", levels, 0, RT_MAX_SUBDIVISIONS, error)) return NULL;
    Refining refining = {.levels = levels, .smooth = smooth, .error = error, .shape = shape};
    return refine(&refining, faces);
}

RtShape *rt_shape_displace(RtShape *shape, RtDisplacement *displacement, void *context,
                           size_t *faces, RtError *error) {
    Refining refining = {
        .displacement = displacement, .context = context, .error = error, .shape = shape};
    return refine(&refining, faces);
}
