#include "compile/records.h"
#include "compile/lights/glow.h"
#include "compile/links.h"
#include "compile/sdf/field.h"
#include "compile/tangents.h"
#include "math/floats.h"
#include "scene/shapes/hull.h"
#include <stdlib.h>
#include <string.h>

/* A shape on its way into a model. */
typedef struct {
    Builder *builder;
    const Placement *placement;
    Skin skin;
} Entering;

/* Through the placement first, so that a shape far from the script's origin keeps its digits. */
static RtVec3 place_point(const Entering *entering, RtVec3 point) {
    const Placement *placement = entering->placement;
    return space_point(&entering->builder->model->space,
                       placement->is_transformed ? transform_point(&placement->transform, point)
                                                 : point);
}

static Transform place_transform(const Entering *entering, const Transform *own) {
    Transform placed = transform_compose(&entering->placement->transform, own);
    return space_after(&entering->builder->model->space, &placed);
}

static bool out_of_scale(const Entering *entering) {
    return FAIL(entering->builder->error, "'world' spans too much: a shape is out of all scale "
                                          "with the rest, by its size or its distance");
}

static bool check_extent(const Entering *entering, Extent extent) {
    return (space_holds(extent.low) && space_holds(extent.high)) || out_of_scale(entering);
}

static bool write_solid(const Entering *entering, Solid solid, const Transform *placed,
                        Extent extent) {
    FlatSolid *record =
        builder_add(entering->builder, KIND_SOLID, entering->skin, box_of_extent(extent));
    Profile profile = PROFILES[solid];
    if (record)
        *record = (FlatSolid){record->skin,   affine_of(placed, rt_splat(0)),
                              profile.curve,  profile.girth,
                              profile.bottom, solid};
    return record != NULL;
}

static bool add_solid(const Entering *entering, Solid solid, const Transform *placed) {
    Blob hull[MAX_HULL];
    Extent extent = extent_empty();
    for (int i = solid_hull(solid, placed, hull); i-- > 0;)
        extent = extent_union(extent, extent_of_blob(&hull[i]));
    return check_extent(entering, extent) && write_solid(entering, solid, placed, extent);
}

/* Described from its point nearest to the origin, where rays are most precise. */
static bool add_plane(Entering *entering, const Transform *placed) {
    Transform inverse = transform_inverse(placed);
    RtVec3 normal = rt_unit(transform_transposed(&inverse, rt_vec3(0, 1, 0)));
    Transform plane = transform_alignment(normal);
    plane.offset = rt_scale(normal, rt_dot(normal, placed->offset));
    entering->skin.light = UNSAMPLED;
    return check_extent(entering, (Extent){plane.offset, plane.offset}) &&
           write_solid(entering, SOLID_PLANE, &plane,
                       extent_around(rt_splat(0), rt_splat(SPACE_LIMIT)));
}

/* Its surface passes much nearer to the origin than its centre does, as a ground's. Floats about
 * that centre would be too coarse for what stands on it, or for a camera above a lone planet. */
static bool is_vast(const Builder *builder, RtVec3 center, double radius) {
    return (radius > 64 || builder->is_sparse) && 8 * fabs(rt_length(center) - radius) < radius;
}

static bool add_vast_sphere(const Entering *entering, RtVec3 center, double radius) {
    Transform turn = transform_alignment(rt_scale(center, -1)),
              ball = blob_around(rt_vec3(0, radius, 0), radius);
    ball = transform_compose(&turn, &ball);
    ball.offset = rt_add(ball.offset, center);
    return add_solid(entering, SOLID_BALL, &ball);
}

/* A little more than the radius, which covers the rounding in the kernel's sphere test. */
static Box sphere_box(RtVec3 center, double radius) {
    Float4 reach = float4_of(rt_splat(radius * (1 + 0x1p-20)));
    return (Box){float4_of(center) - reach, float4_of(center) + reach};
}

bool shapes_plain_sphere(const Builder *builder, const RtShape *shape, FlatSphere *record,
                         Box *box) {
    if (shape->form != FORM_SPHERE) return false;
    const Space *space = &builder->model->space;
    RtVec3 center = space_point(space, ((const Sphere *)shape)->center);
    double radius = ((const Sphere *)shape)->radius * space->scale;
    Ref material =
        shape->material ? (Ref)table_find(&builder->materials, shape->material->digest) : 0;
    if ((shape->material && !material) || is_lamp_kind(material_kind(material)) ||
        !space_holds(center) || !(radius > 0 && radius < SPACE_LIMIT) ||
        is_vast(builder, center, radius))
        return false;
    *record = (FlatSphere){
        {.material = material}, {(float)center.x, (float)center.y, (float)center.z}, (float)radius};
    *box = sphere_box(center, radius);
    return true;
}

static bool add_round_sphere(const Entering *entering, RtVec3 center, double radius,
                             RtVec3 velocity) {
    bool moves = placement_moves(entering->placement);
    if (!moves && is_vast(entering->builder, center, radius))
        return add_vast_sphere(entering, center, radius);
    if (!space_holds(center) || !space_holds(velocity) || !(radius < SPACE_LIMIT))
        return out_of_scale(entering);
    Box box = box_union(sphere_box(center, radius), sphere_box(rt_add(center, velocity), radius));
    FlatSphere *record = builder_add(entering->builder, moves ? KIND_MOVING_SPHERE : KIND_SPHERE,
                                     entering->skin, box);
    if (!record) return false;
    write_floats(record->center, center);
    record->radius = (float)radius;
    if (moves)
        memcpy(((FlatMovingSphere *)record)->velocity, (Float4[]){float4_of(velocity)},
               sizeof(Float4));
    entering->builder->model->needs.moves |= moves;
    return true;
}

static bool add_sphere(Entering *entering, const Sphere *sphere) {
    const Placement *placement = entering->placement;
    double radius = fabs(sphere->radius), scale = entering->builder->model->space.scale;
    entering->skin.frame += sphere->radius < 0;
    if (placement->is_transformed && !transform_is_even(&placement->transform)) {
        Transform ball = blob_around(rt_add(sphere->center, rt_vec3(0, radius, 0)), radius);
        ball = place_transform(entering, &ball);
        return add_solid(entering, SOLID_BALL, &ball);
    }
    if (placement->is_transformed) radius *= rt_length(placement->transform.x);
    return add_round_sphere(entering, place_point(entering, sphere->center), radius * scale,
                            rt_scale(placement->velocity, scale));
}

static bool add_pair(const Entering *entering, const Float4 *vertices, const Face *pair) {
    Box box = box_empty();
    for (int i = 0; i < 4; i++)
        box = box_union(box, (Box){vertices[pair->corners[i]], vertices[pair->corners[i]]});
    FlatPair *record = builder_add(entering->builder, KIND_PAIR, entering->skin, box);
    for (int i = 0; record && i < 4; i++)
        memcpy(record->corners[i], &vertices[pair->corners[i]], sizeof record->corners[i]);
    return record != NULL;
}

/* A mirror image's corners run the other way round, so it counts as inside out. */
static bool place_vertices(Entering *entering, const RtVec3 *vertices, size_t count,
                           Float4 *placed) {
    entering->skin.frame += transform_stretch(&entering->placement->transform) < 0;
    for (size_t i = 0; i < count; i++) {
        RtVec3 point = place_point(entering, vertices[i]);
        if (!space_holds(point)) return out_of_scale(entering);
        placed[i] = float4_of(point);
    }
    return true;
}

static bool add_patch(Entering *entering, const Patch *patch) {
    Float4 corners[4];
    return place_vertices(entering, patch->corners, 4, corners) &&
           add_pair(entering, corners, &(Face){{0, 1, 2, 3}});
}

static bool add_details(const Entering *entering, const Mesh *mesh) {
    Model *model = entering->builder->model;
    uint32_t first = (uint32_t)model->vertices.count;
    size_t pairs = mesh->compound.base.primitives;
    Vertex *vertices = list_extend(&model->vertices, mesh->vertex_count, sizeof *vertices,
                                   entering->builder->error);
    Face *faces = list_extend(&model->faces, pairs, sizeof *faces, entering->builder->error);
    if (!vertices || !faces) return false;
    Transform inverse = transform_inverse(&entering->placement->transform);
    /* The same factor for all, so that they blend as they would in an instance. */
    double stretch = fabs(transform_stretch(&entering->placement->transform));
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vertices[i] = mesh->details[i];
        write_floats(
            vertices[i].normal,
            rt_scale(transform_transposed(&inverse, read_floats(vertices[i].normal)), stretch));
    }
    for (size_t i = 0; i < 4 * pairs; i++)
        faces[i / 4].corners[i % 4] = first + mesh->pairs[i / 4].corners[i % 4];
    const FlatMaterial *materials = model->materials.items;
    const FlatPrincipled *own = materials[material_index(entering->skin.material)].principled;
    return !own || !own->maps[FIELD_NORMAL] || add_tangents(model, mesh, entering->builder->error);
}

/* Paths still meet the light of a face that is not aimed at, so a wrong guess only adds noise. */
static bool is_worth_aiming_at(const RtTexture *glow, const Mesh *mesh, uint32_t face) {
    enum { FEW_FACES = 64, ALL_PLACES = 1 << 20 };
    double faces = (double)mesh->compound.base.primitives;
    int side = (int)fmin(2 + sqrt(ALL_PLACES / faces), 64);
    return faces <= FEW_FACES ||
           glow_of_face(glow, mesh->details, &mesh->pairs[face], side) > 0.01 * glow->brightness;
}

static bool add_mesh(Entering *entering, const Mesh *mesh) {
    uint32_t first_face = (uint32_t)entering->builder->model->faces.count;
    Float4 *vertices =
        allocate_aligned(mesh->vertex_count, sizeof *vertices, entering->builder->error);
    bool ok = vertices && place_vertices(entering, mesh->vertices, mesh->vertex_count, vertices) &&
              (!mesh->details || add_details(entering, mesh));
    const FlatMaterial *materials = entering->builder->model->materials.items;
    const RtTexture *glow =
        mesh->details ? glow_image(&materials[material_index(entering->skin.material)]) : NULL;
    for (uint32_t i = 0; ok && i < mesh->compound.base.primitives; i++) {
        if (glow) entering->skin.light = is_worth_aiming_at(glow, mesh, i) ? 0 : UNSAMPLED;
        if (mesh->details) entering->skin.face = first_face + i;
        ok = add_pair(entering, vertices, &mesh->pairs[i]);
    }
    free(vertices);
    return ok;
}

/* It is not aimed at as a light, since there is no way to draw a point of its surface. */
static bool add_sdf(Entering *entering, const Sdf *sdf) {
    Builder *builder = entering->builder;
    const Model *surveyed = field_for(builder->cache, sdf, builder->error);
    if (!surveyed || !list_add(&builder->model->fields, &surveyed, sizeof(Model *), builder->error))
        return false;
    const FlatField *field = &surveyed->field;
    if (field_is_empty(field)) return true;
    Transform own = field_exit(field);
    own.offset = rt_add(own.offset, sdf->origin);
    Transform placed = place_transform(entering, &own);
    Extent extent =
        extent_transformed(&placed, (Extent){read_floats(field->low), read_floats(field->high)});
    entering->skin.light = UNSAMPLED;
    if (!check_extent(entering, extent)) return false;
    FlatSdf *record = builder_add(builder, KIND_SDF, entering->skin, box_of_extent(extent));
    if (record) *record = (FlatSdf){record->skin, affine_of(&placed, rt_splat(0)), field};
    return record != NULL;
}

bool shapes_can_add(const RtShape *shape, const Placement *placement) {
    return !placement_moves(placement) || (shape->form == FORM_SPHERE && !placement->spin &&
                                           transform_is_even(&placement->transform));
}

bool shapes_add(Builder *builder, const RtShape *shape, const Placement *placement) {
    Entering entering = {.builder = builder, .placement = placement};
    if (!builder_skin(builder, shape->material, placement, &entering.skin)) return false;
    if (shape->form == FORM_SPHERE) return add_sphere(&entering, (const Sphere *)shape);
    if (shape->form == FORM_PATCH) return add_patch(&entering, (const Patch *)shape);
    if (shape->form == FORM_SDF) return add_sdf(&entering, (const Sdf *)shape);
    if (shape->form == FORM_MESH) return add_mesh(&entering, (const Mesh *)shape);
    const SolidShape *solid = (const SolidShape *)shape;
    Transform placed = place_transform(&entering, &solid->transform);
    return solid->solid == SOLID_PLANE ? add_plane(&entering, &placed)
                                       : add_solid(&entering, solid->solid, &placed);
}
