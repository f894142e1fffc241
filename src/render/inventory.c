#include "render/inventory.h"
#include "scene/shapes/hull.h"
#include "scene/shapes/walk.h"

/* Of sizes and directions. It is well above what rounding to floats does. */
#define NEARLY 1e-4

static void add_face(Part *part, RtVec3 point, RtVec3 normal) {
    normal = rt_unit(normal);
    part->faces[part->face_count++] = (FacePlane){normal, rt_dot(normal, point)};
}

static void describe_solid(Part *part, const SolidShape *shape, const Transform *t) {
    Solid solid = shape->solid;
    Blob hull[MAX_HULL];
    for (int i = solid_hull(solid, shape->top, t, hull); i-- > 0;)
        part->extent = extent_union(part->extent, extent_of_blob(&hull[i]));
    if (solid == SOLID_PLANE) part->extent = extent_around(rt_splat(0), rt_splat(1e100));
    Transform inverse = transform_inverse(t);
    static const RtVec3 CENTERS[] = {{0, 0, 0},  {0, -1, 0}, {1, 0, 0},
                                     {-1, 0, 0}, {0, 0, 1},  {0, 0, -1}};
    static const int FACES[] = {
        [SOLID_BALL] = 0, [SOLID_CYLINDER] = 2, [SOLID_CONE] = 2,  [SOLID_BOX] = 6,
        [SOLID_DISK] = 1, [SOLID_PLANE] = 1,    [SOLID_FUNNEL] = 2};
    for (int i = 0; i < FACES[solid]; i++)
        add_face(part, transform_point(t, CENTERS[i]),
                 transform_transposed(&inverse, i ? CENTERS[i] : rt_vec3(0, 1, 0)));
}

static void describe_patch(Part *part, const Patch *patch, const Transform *t) {
    RtVec3 corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = transform_point(t, patch->corners[i]);
        part->extent = extent_union(part->extent, (Extent){corners[i], corners[i]});
    }
    RtVec3 across = rt_cross(rt_sub(corners[1], corners[0]), rt_sub(corners[3], corners[0]));
    add_face(part, corners[0], rt_scale(across, copysign(1, transform_stretch(t))));
}

/* It is taken for flat where its box has no thickness. */
static void note_if_flat(Part *part, const Mesh *mesh, RtVec3 sides, const Transform *t) {
    if (fmin(sides.x, fmin(sides.y, sides.z)) > NEARLY * rt_largest(sides)) return;
    Patch first;
    for (int i = 0; i < 4; i++) first.corners[i] = mesh->vertices[mesh->pairs->corners[i]];
    describe_patch(part, &first, t);
}

static void describe(Part *part, const Transform *t) {
    const RtShape *shape = part->shape;
    if (shape->form == FORM_PATCH) {
        describe_patch(part, (const Patch *)shape, t);
    } else if (shape->form == FORM_SOLID) {
        const SolidShape *solid = (const SolidShape *)shape;
        describe_solid(part, solid, (Transform[]){transform_compose(t, &solid->transform)});
    } else if (shape->form == FORM_SDF) {
        part->extent =
            extent_transformed(t, (Extent){((const Sdf *)shape)->low, ((const Sdf *)shape)->high});
    } else {
        RtBounds bounds = rt_shape_bounds((RtShape *)shape);
        part->extent = extent_transformed(t, (Extent){bounds.low, bounds.high});
        if (shape->form == FORM_MESH)
            note_if_flat(part, (const Mesh *)shape, rt_sub(bounds.high, bounds.low), t);
    }
}

static Step add_part(void *context, const RtShape *shape, const Placement *placement) {
    Inventory *inventory = context;
    if (shape->primitives == 0) return WALK_ON;
    if (shape->form == FORM_GROUP)
        return ((const Group *)shape)->count > MAX_PARTS ? WALK_STOP : WALK_INTO;
    if (inventory->count == MAX_PARTS) return WALK_STOP;
    const RtMaterial *material = placement->material ? placement->material : shape->material;
    Part *part = &inventory->parts[inventory->count++];
    *part = (Part){.shape = shape,
                   .material = material ? material : &DEFAULT_MATERIAL,
                   .extent = extent_empty()};
    describe(part, (Transform[]){placement_at(placement, 0)});
    return WALK_ON;
}

void inventory_take(Inventory *inventory, const RtShape *world) {
    inventory->count = 0;
    inventory->is_whole = shape_walk(world, (Placement[]){placement_none()}, add_part, inventory);
}

static Step add_catcher(void *context, const RtShape *shape, const Placement *placement) {
    uint32_t contents = placement->material ? placement->material->contents : shape->contents;
    if (!(contents & HAS_CATCHER)) return WALK_ON;
    return shape->form == FORM_GROUP ? WALK_INTO : add_part(context, shape, placement);
}

void inventory_take_catchers(Inventory *inventory, const RtShape *world) {
    inventory->count = 0;
    inventory->is_whole =
        shape_walk(world, (Placement[]){placement_none()}, add_catcher, inventory);
}

double part_size(const Part *part) {
    return rt_largest(rt_sub(part->extent.high, part->extent.low));
}
static double slack_of(const Part *a, const Part *b) {
    return NEARLY * fmin(fmin(part_size(a), part_size(b)), 1e3);
}

/* Of the box that they have in common. One is negative if there is none. */
static RtVec3 common_sides(const Part *a, const Part *b) {
    return rt_sub(rt_min(a->extent.high, b->extent.high), rt_max(a->extent.low, b->extent.low));
}

/* An endless plane has no box to go by. */
static bool is_clear_of_plane(const Part *part, const Part *plane) {
    if (!(plane->shape->contents & HAS_PLANE)) return false;
    double height =
        rt_dot(plane->faces->normal, extent_center(part->extent)) - plane->faces->height;
    return fabs(height) >
           rt_dot(rt_abs(plane->faces->normal), extent_reach(part->extent)) + slack_of(part, plane);
}

bool parts_touch(const Part *a, const Part *b) {
    return rt_largest(rt_scale(common_sides(a, b), -1)) <= slack_of(a, b) &&
           !is_clear_of_plane(a, b) && !is_clear_of_plane(b, a);
}

static bool share_a_plane(const Part *a, const Part *b, bool back_to_back_too) {
    for (const FacePlane *p = a->faces; p < a->faces + a->face_count; p++)
        for (const FacePlane *q = b->faces; q < b->faces + b->face_count; q++) {
            double sense = copysign(1, rt_dot(p->normal, q->normal));
            if ((sense > 0 || back_to_back_too) &&
                rt_length(rt_sub(p->normal, rt_scale(q->normal, sense))) < NEARLY &&
                fabs(p->height - sense * q->height) <= slack_of(a, b))
                return true;
        }
    return false;
}

/* Its faces are not listed. */
static bool is_free_form(const Part *part) {
    return part->face_count == 0 &&
           (part->shape->form == FORM_MESH || part->shape->form == FORM_SDF);
}

bool parts_may_coincide(const Part *a, const Part *b) {
    RtVec3 sides = common_sides(a, b);
    double slack = slack_of(a, b);
    if (!parts_touch(a, b) || (sides.x > slack) + (sides.y > slack) + (sides.z > slack) < 2)
        return false;
    if (rt_length(rt_sub(a->extent.low, b->extent.low)) +
                rt_length(rt_sub(a->extent.high, b->extent.high)) <=
            slack &&
        part_size(a) < 1e99)
        return true;
    uint32_t clear = part_has(a, TRAIT_CATCHER) || part_has(b, TRAIT_CATCHER)
                         ? TRAIT_TRANSMISSIVE
                         : TRAIT_TRANSMISSIVE | TRAIT_CUTOUT;
    bool is_clear = part_has(a, clear) || part_has(b, clear);
    if (!is_free_form(a) && !is_free_form(b))
        return share_a_plane(a, b, is_clear || !(part_is_closed(a) || part_is_closed(b)));
    if (a->shape->form == FORM_SPHERE || b->shape->form == FORM_SPHERE) return false;
    return is_clear || (a->shape->form == FORM_MESH && b->shape->form == FORM_MESH);
}
