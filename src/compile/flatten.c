#include "compile/flatten.h"
#include "compile/csg.h"
#include "compile/records/records.h"
#include "compile/records/sphere_batch.h"
#include <stdlib.h>

/* A shape with fewer primitives than SMALL is cheaper to copy than to instance. One with LARGE
 * takes a millisecond to build. */
enum { SMALL = 4, LARGE = 4096 };

/* The smaller a part, the more of a ray's time in an instance of it goes to getting in and out. So
 * the copies of one with n primitives may add up to SMALL_COPIES / n, while the geometry has fewer
 * items than FULL, which take about half a gigabyte. Its instanced groups share that room, and
 * those that come too late for it are `lean`: they make few copies. */
enum { SMALL_COPIES = 1 << 26, FULL = 1 << 21 };

/* Motions nested deeper than this become instances of the parts, to keep the levels few. */
enum { MAX_MOTIONS_INSIDE = 2 };

typedef enum {
    AS_WORLD,
    AS_PART,
    AS_EMISSIVE_PART, /* for an instance in a light's material: all its shapes count as lights */
    AS_BOUNDARY,      /* of fog, or a part of that */
} Role;

static const RtMaterial EMITTER = {.kind = MATERIAL_LIGHT, .digest = 1};

/* What a geometry is built for. All that is in it gets the material, if any, and the hidden traits.
 */
typedef struct {
    Role role;
    bool is_lean;
    Anchor anchor;
    const RtMaterial *material;
    uint32_t hidden;
    bool is_csg;     /* it is to hold the operands of its shape, which is CSG */
    bool is_operand; /* that, or a part of an operand, which then has the `cut` */
    Cut cut;
} Purpose;

typedef struct {
    Builder builder;
    const RtShape *whole;
    Role role;
    Anchor anchor;
    bool is_lean, is_csg;
    Table copied; /* for each group and mesh, the work that its copies have been so far */
    Table shares; /* for each instanced group, the room that it was given */
    uint64_t shared;
} Flattening;

static const Geometry *geometry_for(Cache *cache, const RtShape *shape, Purpose purpose,
                                    RtError *error);

static bool has_room(const Flattening *flattening) {
    return !flattening->is_lean && flattening->builder.items.count + flattening->shared < FULL;
}

static bool share_room(Flattening *flattening, const RtShape *shape, bool *is_lean) {
    if (shape->form != FORM_GROUP) return true;
    uint64_t *share = table_value(&flattening->shares, shape->digest, flattening->builder.error);
    if (!share) return false;
    if (*share == 0 && has_room(flattening))
        flattening->shared += *share = shape->primitives < FULL ? shape->primitives : FULL;
    *is_lean = *share == 0;
    return true;
}

/* A mesh, a curve, a cloud, or a group in which no member stands out. Others may be a different
 * list in each frame, around members that stay the same. */
static bool has_even_members(const RtShape *shape) {
    return shape->form != FORM_GROUP || 8 * ((const Group *)shape)->largest < shape->primitives;
}

static bool is_model(const RtShape *shape) {
    return shape->form == FORM_GROUP && ((const Group *)shape)->is_model;
}

/* Whether a large shape is likely to come again in the next frame, though the rest may change. A
 * group that stays in place must be a good share of the whole, because many such could overlap. A
 * model is kept as a whole, and its meshes, which overlap, share one BVH while there is room. */
static bool is_worth_keeping(const Flattening *flattening, const RtShape *shape,
                             const Placement *placement) {
    if (shape->form != FORM_GROUP)
        return !is_model(flattening->whole) ||
               flattening->builder.items.count + shape->primitives > FULL;
    if (is_model(shape)) return true;
    if (placement->is_transformed) return flattening->role == AS_WORLD || has_even_members(shape);
    return has_even_members(shape) && 8 * shape->primitives >= flattening->whole->primitives;
}

/* In primitives. A large group's members are judged in their turn. A mesh may have far more
 * vertices than its faces use. */
static uint64_t work_of_copy(const RtShape *shape) {
    uint64_t work = shape->primitives;
    if (shape->form == FORM_GROUP && work >= LARGE) return ((const Group *)shape)->count;
    if (shape->form != FORM_MESH) return work;
    uint64_t by_vertices = ((const Mesh *)shape)->vertex_count / 4;
    return by_vertices > work ? by_vertices : work;
}

/* Copies are quicker to trace, so a shape is copied until that has added up to much work. */
static bool wants_instance(Flattening *flattening, const RtShape *shape, const Placement *placement,
                           bool *wants) {
    bool is_large = shape->primitives >= LARGE;
    if (!records_can_add(shape, placement)) {
        *wants = shape->motions <= MAX_MOTIONS_INSIDE;
    } else if (shape->primitives < SMALL || shape == flattening->whole) {
        *wants = false;
    } else if (is_large && is_worth_keeping(flattening, shape, placement)) {
        *wants = true;
    } else {
        uint64_t *work = table_value(&flattening->copied, shape->digest, flattening->builder.error);
        if (!work) return false;
        uint64_t more = work_of_copy(shape);
        uint64_t most = !is_large && has_room(flattening) ? SMALL_COPIES / more : LARGE;
        *wants = *work > 0 && *work + more > most;
        *work += more;
    }
    return true;
}

/* Whether it reaches to the camera's subject, though its own origin is far from there. */
static bool is_coarse_at_anchor(Anchor anchor, const Geometry *geometry,
                                const Placement *placement) {
    if (anchor.reach == 0 || placement_moves(placement)) return false;
    Transform exit = space_exit(&geometry->space),
              placed = transform_compose(&placement->transform, &exit);
    Extent extent = extent_transformed(&placed, extent_of_box(geometry->box));
    RtVec3 nearest = rt_max(extent.low, rt_min(anchor.origin, extent.high));
    return rt_length(rt_sub(nearest, anchor.origin)) <= anchor.reach &&
           rt_length(rt_sub(placed.offset, anchor.origin)) > 4 * anchor.reach;
}

/* An instance's material has the same traits on all its shapes. Where theirs may differ, the
 * material goes into the geometry instead. */
static Purpose purpose_of_part(const Flattening *flattening, const RtShape *shape,
                               const Placement *placement) {
    if (flattening->role == AS_BOUNDARY) return (Purpose){.role = AS_BOUNDARY};
    const RtMaterial *material = placement->material;
    bool glows = material && is_lamp_kind(material->kind);
    if (!material || shape->contents & HAS_HIDDEN ||
        (glows && placement->hidden & TRAIT_HIDDEN_FROM_SHADOWS))
        return (Purpose){AS_PART, .material = material, .hidden = placement->hidden};
    return (Purpose){.role = glows ? AS_EMISSIVE_PART : AS_PART};
}

/* Those that a geometry must leave free for the instances that it will be in. */
static uint32_t levels_above(const Flattening *flattening) {
    return (uint32_t)(flattening->role != AS_WORLD) + flattening->is_csg;
}

static bool add_csg(Flattening *flattening, const RtShape *shape, const Placement *placement) {
    Builder *builder = &flattening->builder;
    Purpose purpose = purpose_of_part(flattening, shape, placement);
    purpose.is_csg = purpose.is_operand = true;
    const Geometry *geometry = geometry_for(builder->cache, shape, purpose, builder->error);
    return geometry && (csg_is_empty(geometry) ||
                        builder_add_instance(builder, geometry, placement,
                                             purpose.material ? NULL : placement->material));
}

static Step add_surfaces(void *context, const RtShape *shape, const Placement *placement) {
    Flattening *flattening = context;
    Builder *builder = &flattening->builder;
    bool wants = false;
    if (shape->primitives == 0) return WALK_ON;
    if (shape->form == FORM_CSG) return step_unless_failed(add_csg(flattening, shape, placement));
    if (!wants_instance(flattening, shape, placement, &wants)) return WALK_STOP;
    if (wants) {
        Purpose purpose = purpose_of_part(flattening, shape, placement);
        purpose.is_operand = builder->is_operand;
        purpose.cut = builder->cut;
        if (!share_room(flattening, shape, &purpose.is_lean)) return WALK_STOP;
        const Geometry *geometry = geometry_for(builder->cache, shape, purpose, builder->error);
        if (!geometry) return WALK_STOP;
        if (geometry->needs.levels + levels_above(flattening) < MAX_LEVELS &&
            !(records_can_add(shape, placement) &&
              is_coarse_at_anchor(flattening->anchor, geometry, placement)))
            return step_unless_failed(builder_add_instance(
                builder, geometry, placement, purpose.material ? NULL : placement->material));
    }
    if (shape->form != FORM_GROUP)
        return step_unless_failed(records_add(builder, shape, placement));
    if (((const Group *)shape)->count < LARGE || placement->is_transformed || placement->material ||
        placement->tag || placement->hidden || builder->is_operand)
        return WALK_INTO;
    return step_unless_failed(
        sphere_batch_add(builder, (const Group *)shape, add_surfaces, flattening));
}

static RtShape *surface_of_lamp(const Lamp *lamp, RtError *error) {
    if (lamp->kind == LAMP_BULB)
        return rt_sphere(lamp->position, lamp->radius, lamp->base.material, error);
    RtVec3 corner = rt_sub(lamp->position, rt_scale(rt_add(lamp->sides[0], lamp->sides[1]), 0.5));
    return rt_quad(corner, lamp->sides[0], lamp->sides[1], lamp->base.material, error);
}

/* A point light with a radius is a glowing sphere, and an area light a quad. No outer material
 * covers them. */
static Step add_bulbs(void *context, const RtShape *shape, const Placement *placement) {
    const Lamp *lamp = (const Lamp *)shape;
    if (shape->form != FORM_LAMP) return shape->contents & HAS_LAMP ? WALK_INTO : WALK_ON;
    if (!shape->material) return WALK_ON;
    RtShape *bulb = surface_of_lamp(lamp, ((Flattening *)context)->builder.error);
    Placement bare = *placement;
    bare.material = NULL;
    if (lamp->kind == LAMP_AREA)
        bare.hidden = (bare.hidden & HIDDEN_FROM_VIEW) | TRAIT_HIDDEN_FROM_CAMERA | TRAIT_SHEER;
    Step step = bulb ? add_surfaces(context, bulb, &bare) : WALK_STOP;
    rt_shape_release(bulb);
    return step;
}

static Geometry *build(Cache *cache, const RtShape *shape, Purpose purpose, RtError *error) {
    Role role = purpose.role;
    Anchor anchor = purpose.anchor;
    Flattening flattening = {.whole = shape,
                             .role = role,
                             .anchor = anchor,
                             .is_lean = purpose.is_lean,
                             .is_csg = purpose.is_csg};
    Placement placement = placement_none();
    placement.material = role == AS_EMISSIVE_PART ? &EMITTER : purpose.material;
    placement.hidden = purpose.hidden;
    Space space = space_for(shape);
    if (anchor.reach > 0) space.origin = anchor.origin;
    bool ok = builder_open(&flattening.builder, space, cache, error);
    flattening.builder.is_sparse = shape->primitives <= SMALL;
    flattening.builder.is_boundary = role == AS_BOUNDARY;
    flattening.builder.is_operand = purpose.is_operand;
    flattening.builder.cut = purpose.cut;
    ok = ok &&
         (purpose.is_csg ? csg_add_operands(&flattening.builder, (const Csg *)shape, &placement,
                                            add_surfaces, &flattening)
                         : shape_walk(shape, &placement, add_surfaces, &flattening)) &&
         (role != AS_WORLD || shape_walk(shape, &placement, add_bulbs, &flattening));
    free(flattening.copied.entries);
    free(flattening.shares.entries);
    Geometry *geometry = builder_close(&flattening.builder, ok);
    if (geometry && purpose.is_csg) csg_seal(geometry);
    return geometry;
}

static const Geometry *geometry_for(Cache *cache, const RtShape *shape, Purpose purpose,
                                    RtError *error) {
    Digest key =
        digest_anchor(shape->digest + 2 * (Digest)purpose.role + purpose.is_lean + purpose.hidden,
                      purpose.anchor);
    if (purpose.material) key = digest_pair(key, material_key(purpose.material));
    const Finish *finish = &purpose.cut.finish;
    if (purpose.is_operand)
        key = DIGEST_NUMBERS(key, purpose.is_csg, purpose.cut.is_inside_out, finish->tag);
    if (finish->material) key = digest_pair(key, material_key(finish->material));
    Geometry *geometry = NULL;
    if (!cache_find(cache, key, &geometry, error) || geometry) return geometry;
    geometry = build(cache, shape_drawn(shape), purpose, error);
    return geometry && cache_add(cache, key, geometry, error) ? geometry : NULL;
}

/* A shape that is also drawn, as glass around fog is, can mostly share its geometry. */
const Geometry *flatten_boundary(Cache *cache, const RtShape *shape, RtError *error) {
    const Geometry *part = geometry_for(cache, shape, (Purpose){.role = AS_PART}, error);
    if (!part || !part->needs.has_pieces) return part;
    return geometry_for(cache, shape, (Purpose){.role = AS_BOUNDARY}, error);
}

/* A world that is all one large shape shares its geometry with later frames that move that shape.
 */
const Geometry *flatten_world(Cache *cache, const RtShape *shape, Anchor anchor, RtError *error) {
    for (shape = shape_drawn(shape);
         shape->form == FORM_GROUP && ((const Group *)shape)->count == 1;)
        shape = shape_drawn(((const Group *)shape)->members[0]);
    bool is_one = shape->form == FORM_MESH || is_made_of_balls(shape) || is_model(shape) ||
                  (shape->form == FORM_GROUP && ((const Group *)shape)->count >= LARGE &&
                   has_even_members(shape));
    Role role = is_one && !(shape->contents & HAS_LAMP) ? AS_PART : AS_WORLD;
    return geometry_for(cache, shape, (Purpose){role, .anchor = anchor}, error);
}
