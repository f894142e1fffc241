/* Bounds take two walks: one for the box, and one for the radius about its centre. */
#include "base/memory.h"
#include "scene/shapes/balls.h"
#include "scene/shapes/csg.h"
#include "scene/shapes/csg_bounds.h"
#include "scene/shapes/hull.h"
#include "scene/shapes/point_tree.h"
#include "scene/shapes/walk.h"
#include <stdlib.h>

/* Past this many primitives, a group or mesh stands in for its parts by its own bounds. */
#define MOST_TO_VISIT 10000000

/* Likewise for CSG within CSG of this many operands. It is less, because balancing gives a union
 * that doubles itself many different parts of each size, and each is measured. */
#define MOST_OPERANDS_TO_VISIT 500000

/* The moments at which a spinning shape is measured: up to one turn, and beyond. */
enum { SPIN_MOMENTS = 32, WHIRL_MOMENTS = 256 };

typedef struct {
    const RtShape *whole;
    bool has_box;
    RtBounds bounds;
    double fog_primitives; /* met so far; the shape does not count them among its own */
    bool is_of_operand;
} Measure;

/* No point of the blob is farther. For a ball, a circle or a point, one is just so far. */
static double farthest(const Blob *blob, RtVec3 from) {
    RtVec3 away = rt_sub(blob->offset, from), ones = rt_splat(1);
    RtVec3 spreads = {rt_dot(rt_abs(transform_transposed(blob, blob->x)), ones),
                      rt_dot(rt_abs(transform_transposed(blob, blob->y)), ones),
                      rt_dot(rt_abs(transform_transposed(blob, blob->z)), ones)};
    return sqrt(rt_dot(away, away) + 2 * rt_length(transform_transposed(blob, away)) +
                rt_largest(spreads));
}

static void take_extent(Measure *measure, Extent extent) {
    measure->bounds.low = rt_min(measure->bounds.low, extent.low);
    measure->bounds.high = rt_max(measure->bounds.high, extent.high);
}

static bool is_within(RtVec3 point, const RtBounds *bounds) {
    return point.x >= bounds->low.x && point.y >= bounds->low.y && point.z >= bounds->low.z &&
           point.x <= bounds->high.x && point.y <= bounds->high.y && point.z <= bounds->high.z;
}

static inline void take_point(Measure *measure, RtVec3 point) {
    RtBounds *bounds = &measure->bounds;
    if (measure->has_box) {
        double distance = rt_length(rt_sub(point, rt_bounds_center(bounds)));
        if (distance > bounds->radius) bounds->radius = distance;
    } else if (!is_within(point, bounds)) {
        take_extent(measure, (Extent){point, point});
    }
}

static void take_blob(Measure *measure, const Transform *place, Blob blob) {
    RtBounds *bounds = &measure->bounds;
    blob = transform_compose(place, &blob);
    if (measure->has_box)
        bounds->radius = fmax(bounds->radius, farthest(&blob, rt_bounds_center(bounds)));
    else
        take_extent(measure, extent_of_blob(&blob));
}

typedef struct {
    Measure *measure;
    const Mesh *mesh;
    const PointTree *tree;
    const Transform *place;
    RtVec3 slack; /* more than a placed point can be out by rounding */
} Search;

/* How far a node's points may lie beyond what has been taken. */
static double excess_of(const Search *search, PointNode node) {
    const RtBounds *bounds = &search->measure->bounds;
    Extent box = extent_transformed(search->place, search->tree->boxes[node.number]);
    if (!search->measure->has_box)
        return rt_largest(rt_add(
            rt_max(rt_sub(bounds->low, box.low), rt_sub(box.high, bounds->high)), search->slack));
    RtVec3 center = rt_bounds_center(bounds);
    RtVec3 farthest_corner = rt_max(rt_sub(center, box.low), rt_sub(box.high, center));
    return rt_length(rt_add(farthest_corner, search->slack)) * (1 + 1e-12) - bounds->radius;
}

/* Branch and bound. The child that sticks out more goes first, and often spares the other. */
static void take_node(const Search *search, PointNode node) {
    if (node.count <= POINTS_IN_A_LEAF) {
        for (size_t i = node.first; i < node.first + node.count; i++)
            take_point(
                search->measure,
                transform_point(search->place, search->mesh->vertices[search->tree->points[i]]));
        return;
    }
    PointNode children[] = {point_node_child(node, false), point_node_child(node, true)};
    double excesses[] = {excess_of(search, children[0]), excess_of(search, children[1])};
    bool first = excesses[1] > excesses[0];
    if (excesses[first] >= 0) take_node(search, children[first]);
    if (excesses[!first] >= 0 && excess_of(search, children[!first]) >= 0)
        take_node(search, children[!first]);
}

/* Both ways give the same bits, on which a framed camera's fingerprint depends. */
static void take_mesh(Measure *measure, const Mesh *mesh, const Transform *place) {
    for (size_t i = 0; mesh->moved && i < 4 * mesh->compound.base.primitives; i++)
        take_point(measure, transform_point(place, mesh->moved[mesh->pairs[i / 4].corners[i % 4]]));
    const PointTree *tree = point_tree_of(mesh);
    if (!tree) {
        for (const Face *pair = mesh->pairs; pair < mesh->pairs + mesh->compound.base.primitives;
             pair++)
            for (int i = 0; i < 4; i++)
                take_point(measure, transform_point(place, mesh->vertices[pair->corners[i]]));
        return;
    }
    PointNode root = point_tree_root(tree);
    Extent box = tree->boxes[root.number];
    Transform gain = {rt_abs(place->x), rt_abs(place->y), rt_abs(place->z), rt_abs(place->offset)};
    RtVec3 largest = transform_point(&gain, rt_max(rt_abs(box.low), rt_abs(box.high)));
    take_node(&(Search){measure, mesh, tree, place, rt_scale(largest, 1e-12)}, root);
}

/* The circle in which a segment with flat ends starts at `from`. */
static Blob rim_around(Ball from, Ball to) {
    Blob rim = transform_alignment(rt_sub(to.center, from.center));
    return (Blob){rt_scale(rim.x, from.radius), rt_splat(0), rt_scale(rim.z, from.radius),
                  from.center};
}

/* Takes the rims of the segments that a flat end cuts, and returns how many balls they stand for.
 */
static size_t take_flat_end(Measure *measure, const Curve *curve, bool is_last,
                            const Transform *place) {
    const RtShape *shape = &curve->compound.base;
    size_t cut = curve_cut_by_end(curve, is_last), last = shape->primitives;
    for (size_t i = 0; i < cut; i++) {
        Ball outer = ball_at(shape, is_last ? last - i : i),
             inner = ball_at(shape, is_last ? last - i - 1 : i + 1);
        take_blob(measure, place, rim_around(outer, inner));
        take_blob(measure, place, rim_around(inner, outer));
    }
    return cut;
}

/* The segments of a curve lie between its balls. */
static void take_balls(Measure *measure, const RtShape *shape, const Transform *place) {
    if (shape->primitives == 0) return;
    size_t first = 0, end = count_balls(shape);
    if (shape->form == FORM_CURVE) {
        first += take_flat_end(measure, (const Curve *)shape, false, place);
        end -= take_flat_end(measure, (const Curve *)shape, true, place);
    }
    for (size_t i = first; i < end; i++) {
        Ball ball = ball_at(shape, i);
        take_blob(measure, place, blob_around(ball.center, ball.radius));
    }
}

static RtBounds bounds_of(RtShape *shape);

static void take_own_bounds(Measure *measure, const RtShape *shape, const Transform *place) {
    RtBounds own = bounds_of((RtShape *)shape);
    if (own.radius == 0) return;
    if (measure->has_box)
        take_blob(measure, place, blob_around(rt_bounds_center(&own), own.radius));
    else
        take_extent(measure, extent_transformed(place, (Extent){own.low, own.high}));
}

static bool stands_in(const Measure *measure, const RtShape *shape) {
    const RtShape *whole = measure->whole;
    if (shape == whole || !is_compound(shape)) return false;
    if (shape->form == FORM_CSG && whole->form == FORM_CSG &&
        ((const Csg *)whole)->uses > MOST_OPERANDS_TO_VISIT)
        return true;
    return (double)whole->primitives + measure->fog_primitives > MOST_TO_VISIT;
}

static void take_shape(Measure *measure, const RtShape *shape, const Transform *place) {
    const SolidShape *solid = (const SolidShape *)shape;
    Blob hull[MAX_HULL];
    if (stands_in(measure, shape)) {
        take_own_bounds(measure, shape, place);
    } else if (shape->form == FORM_SPHERE) {
        take_blob(measure, place,
                  blob_around(((const Sphere *)shape)->center, ((const Sphere *)shape)->radius));
    } else if (shape->form == FORM_PATCH) {
        for (int i = 0; i < 4; i++)
            take_point(measure, transform_point(place, ((const Patch *)shape)->corners[i]));
    } else if (shape->form == FORM_SOLID) {
        for (int i = solid_hull(solid->solid, solid->top, &solid->transform, hull); i-- > 0;)
            take_blob(measure, place, hull[i]);
    } else if (shape->form == FORM_SDF) {
        Extent box = {((const Sdf *)shape)->low, ((const Sdf *)shape)->high};
        for (int i = 0; i < 8; i++)
            take_point(measure, transform_point(place, extent_corner(box, i)));
    } else if (shape->form == FORM_MESH) {
        take_mesh(measure, (const Mesh *)shape, place);
    } else if (is_made_of_balls(shape)) {
        take_balls(measure, shape, place);
    }
}

static int moments_for(const Placement *placement) {
    double degrees = 0;
    for (const Spin *spin = placement->spin; spin; spin = spin->outer.spin)
        degrees += fabs(spin->degrees);
    return degrees > 360 ? WHIRL_MOMENTS : degrees > 0 ? SPIN_MOMENTS : placement_moves(placement);
}

/* Over many turns the moments are uneven, or they could all catch the shape at the same angle. */
static double time_of(int moment, int moments) {
    if (moment == 0 || moment == moments) return moment > 0;
    double shift = moments == WHIRL_MOMENTS ? fmod(M_SQRT2 * moment * moment, 1) : 0;
    return (moment + shift) / moments;
}

static Step visit(void *context, const RtShape *shape, const Placement *placement);

/* In the same pass as `measure`. */
static RtBounds measure_operand(const Measure *measure, const RtShape *operand,
                                const Placement *placement) {
    Measure part = *measure;
    part.is_of_operand = true;
    part.bounds = (RtBounds){rt_splat(HUGE_VAL), rt_splat(-HUGE_VAL), 0};
    if (measure->has_box) part.bounds = (RtBounds){measure->bounds.low, measure->bounds.high, 0};
    shape_walk(operand, placement, visit, &part);
    return part.bounds;
}

/* An intersection is within each operand that has an end, and a difference within its first. */
static RtBounds measure_operands(const Measure *measure, const Csg *csg,
                                 const Placement *placement) {
    RtShape *const *operands = csg->operands;
    if (csg->operation == CSG_DIFFERENCE || operands[1]->contents & HAS_PLANE)
        return measure_operand(measure, operands[0], placement);
    RtBounds right = measure_operand(measure, operands[1], placement);
    if (operands[0]->contents & HAS_PLANE) return right;
    RtBounds left = measure_operand(measure, operands[0], placement);
    return (RtBounds){rt_max(left.low, right.low), rt_min(left.high, right.high),
                      fmin(left.radius, right.radius)};
}

/* `share` is its part of the work that the whole may take. */
static void take_csg(Measure *measure, const Csg *csg, const Transform *place, double share) {
    Placement placement = {.transform = *place, .is_transformed = true};
    if (measure->has_box && measure->is_of_operand) {
        measure->bounds.radius =
            fmax(measure->bounds.radius, measure_operands(measure, csg, &placement).radius);
        return;
    }
    Measure boxes = *measure;
    boxes.has_box = false;
    RtBounds loose = measure_operands(&boxes, csg, &placement);
    Extent extent = {loose.low, loose.high};
    if (!(rt_largest(rt_sub(extent.low, extent.high)) < 0)) return;
    if (!measure->is_of_operand && !csg_shrink(csg, &placement, share, &extent)) return;
    if (!measure->has_box) {
        take_extent(measure, extent);
        return;
    }
    RtVec3 center = rt_bounds_center(&measure->bounds);
    double to_corner = rt_length(rt_max(rt_sub(center, extent.low), rt_sub(extent.high, center)));
    measure->bounds.radius = fmax(
        measure->bounds.radius, fmin(to_corner, measure_operands(measure, csg, &placement).radius));
}

static void take_over_time(Measure *measure, const RtShape *shape, const Placement *placement) {
    int moments = moments_for(placement);
    for (int i = 0; i <= moments; i++) {
        Transform place = placement_at(placement, time_of(i, moments));
        if (shape->form == FORM_CSG && !stands_in(measure, shape))
            take_csg(measure, (const Csg *)shape, &place,
                     (double)shape->primitives /
                         ((double)measure->whole->primitives + measure->fog_primitives) /
                         (moments + 1));
        else
            take_shape(measure, shape, &place);
    }
}

static Step visit(void *context, const RtShape *shape, const Placement *placement) {
    Measure *measure = context;
    if (is_union(shape) && !stands_in(measure, shape)) return WALK_INTO;
    if (shape->form != FORM_VOLUME) {
        take_over_time(measure, shape, placement);
        return WALK_ON;
    }
    measure->fog_primitives += (double)((const Wrapper *)shape)->inner->primitives;
    return WALK_INTO;
}

static RtBounds measure_whole(const RtShape *shape) {
    Measure measure = {.whole = shape, .bounds = {rt_splat(HUGE_VAL), rt_splat(-HUGE_VAL), 0}};
    Placement placement = placement_none();
    shape_walk(shape, &placement, visit, &measure);
    measure.has_box = true;
    shape_walk(shape, &placement, visit, &measure);
    return measure.bounds;
}

/* A group or mesh remembers its bounds, because a moving camera may ask in every frame. */
static RtBounds bounds_of(RtShape *shape) {
    if (shape->form == FORM_MODEL) shape = ((Wrapper *)shape)->inner;
    if (!is_compound(shape)) return measure_whole(shape);
    Compound *compound = (Compound *)shape;
    RtBounds *known = compound->bounds;
    if (known) return *known;
    RtBounds bounds = measure_whole(shape), *copy = allocate(1, sizeof *copy, &(RtError){{0}});
    if (copy) *copy = bounds;
    if (!atomic_compare_exchange_strong(&compound->bounds, &known, copy)) free(copy);
    return bounds;
}

typedef struct {
    RtShape *shape;
    RtBounds bounds;
} BoundsCall;

static void find_bounds(void *context) {
    BoundsCall *call = context;
    call->bounds = bounds_of(call->shape);
}

RtBounds rt_shape_bounds(RtShape *shape) {
    BoundsCall call = {.shape = shape};
    shape_recurse(shape, find_bounds, &call);
    return call.bounds;
}
