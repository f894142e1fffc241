/* A slab is proved empty by cutting it into cells, until each lies clear of the result. Spheres and
 * solids can tell that exactly. Of other shapes only the box is known. */
#include "scene/shapes/csg_bounds.h"
#include "scene/shapes/csg.h"

/* The operands that may be asked about cells, and the halvings by which each side is found. */
enum { MOST_QUESTIONS = 1000000, HALVINGS = 20 };

/* In an operand's inner space, a cell that is this little past a face counts as not past it. */
#define SLACK 1e-9

/* In this order a union takes the greatest, and an intersection the least. */
typedef enum { OUTSIDE, ACROSS, INSIDE } Side;

typedef struct {
    Extent cell;
    double *questions; /* that are left */
    Side side;
    bool has_hollow; /* a sphere that is inside out takes from the others in its group */
} Question;

static Side lesser(Side a, Side b) { return a < b ? a : b; }

/* A cell is the cube from -1 to 1 under a transform. */
static double reach_along(const Transform *cell, RtVec3 direction) {
    return rt_dot(rt_abs(transform_transposed(cell, direction)), rt_splat(1));
}

static Side side_of_half_space(const Transform *cell, RtVec3 normal, double height) {
    double above = rt_dot(cell->offset, normal) - height, reach = reach_along(cell, normal);
    return above - reach >= -SLACK ? OUTSIDE : above + reach <= SLACK ? INSIDE : ACROSS;
}

/* Of the points whose `axes` have a length of at most radius + slope * y. That region is convex. */
static Side side_of_round(const Transform *cell, RtVec3 axes, double radius, double slope) {
    RtVec3 outward = rt_sub(rt_unit(rt_mul(cell->offset, axes)), rt_vec3(0, slope, 0));
    if (side_of_half_space(cell, outward, radius) == OUTSIDE) return OUTSIDE;
    for (int i = 0; i < 8; i++) {
        RtVec3 corner =
            transform_point(cell, extent_corner(extent_around(rt_splat(0), rt_splat(1)), i));
        if (rt_length(rt_mul(corner, axes)) > radius + slope * corner.y + SLACK) return ACROSS;
    }
    return INSIDE;
}

static Side side_of_slab(const Transform *cell, RtVec3 axis, double low, double high) {
    return lesser(side_of_half_space(cell, axis, high),
                  side_of_half_space(cell, rt_scale(axis, -1), -low));
}

/* In its inner space; see Profile. */
static Side side_of_solid(const Transform *cell, const SolidShape *shape) {
    const RtVec3 up = {0, 1, 0}, level = {1, 0, 1};
    if (shape->solid == SOLID_PLANE) return side_of_half_space(cell, up, 0);
    Side side = side_of_slab(cell, up, -1, 0);
    if (shape->solid == SOLID_BOX)
        return lesser(side, lesser(side_of_slab(cell, rt_vec3(1, 0, 0), -1, 1),
                                   side_of_slab(cell, rt_vec3(0, 0, 1), -1, 1)));
    double top = shape->solid == SOLID_CYLINDER ? 1 : (double)shape->top;
    return lesser(side, side_of_round(cell, level, top, top - 1));
}

static Side side_of_box(Extent cell, Extent box) {
    RtVec3 gaps = rt_max(rt_sub(cell.low, box.high), rt_sub(box.low, cell.high));
    return rt_largest(gaps) >= 0 ? OUTSIDE : ACROSS;
}

static Side side_of_primitive(Extent cell, const RtShape *shape, const Transform *place) {
    const Sphere *sphere = (const Sphere *)shape;
    const SolidShape *solid = (const SolidShape *)shape;
    if (shape->form != FORM_SPHERE && shape->form != FORM_SOLID) {
        RtBounds own = rt_shape_bounds((RtShape *)shape);
        return side_of_box(cell, extent_transformed(place, (Extent){own.low, own.high}));
    }
    Transform own = shape->form == FORM_SOLID ? solid->transform
                                              : blob_around(sphere->center, sphere->radius),
              placed = transform_compose(place, &own), inward = transform_inverse(&placed),
              inner = transform_scaling(extent_reach(cell));
    inner.offset = extent_center(cell);
    inner = transform_compose(&inward, &inner);
    return shape->form == FORM_SOLID ? side_of_solid(&inner, solid)
                                     : side_of_round(&inner, rt_splat(1), 1, 0);
}

static Side side_of(const Question *outer, const RtShape *shape, const Placement *placement);

static Side side_of_csg(const Question *question, const Csg *csg, const Placement *placement) {
    Side left = side_of(question, csg->operands[0], placement);
    if (left == OUTSIDE) return OUTSIDE;
    Side right = side_of(question, csg->operands[1], placement);
    return lesser(left, csg->operation == CSG_DIFFERENCE ? (Side)(INSIDE - right) : right);
}

static Step ask(void *context, const RtShape *shape, const Placement *placement) {
    Question *question = context;
    const Csg *csg = (const Csg *)shape;
    if (--*question->questions < 0) return WALK_STOP;
    if (is_union(shape) && !(shape->contents & HAS_STRAY_FACES)) return WALK_INTO;
    Side side = placement_moves(placement) ? ACROSS
                : shape->form == FORM_CSG
                    ? side_of_csg(question, csg, placement)
                    : side_of_primitive(question->cell, shape, &placement->transform);
    if (side > question->side) question->side = side;
    question->has_hollow |=
        side != OUTSIDE && shape->form == FORM_SPHERE && ((const Sphere *)shape)->radius < 0;
    return WALK_ON;
}

static Side side_of(const Question *outer, const RtShape *shape, const Placement *placement) {
    Question question = {outer->cell, outer->questions, OUTSIDE, false};
    bool is_answered = shape_walk(shape, placement, ask, &question);
    return is_answered && !question.has_hollow ? question.side : ACROSS;
}

typedef struct {
    const Csg *csg;
    const Placement *placement;
    double least_side;           /* of a cell */
    double allowance, questions; /* for each slab, and what is left of that */
} Proof;

static double *coordinate(RtVec3 *v, int axis) {
    return axis == 0 ? &v->x : axis == 1 ? &v->y : &v->z;
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves a side, down to the least
static bool is_cell_empty(Proof *proof, Extent cell) {
    Side side = side_of_csg(&(Question){.cell = cell, .questions = &proof->questions}, proof->csg,
                            proof->placement);
    RtVec3 sides = rt_sub(cell.high, cell.low), center = extent_center(cell);
    double longest = rt_largest(sides);
    if (side != ACROSS || proof->questions < 0 || longest < proof->least_side)
        return side == OUTSIDE;
    int axis = sides.x == longest ? 0 : sides.y == longest ? 1 : 2;
    Extent lower = cell, upper = cell;
    *coordinate(&lower.high, axis) = *coordinate(&upper.low, axis) = *coordinate(&center, axis);
    return is_cell_empty(proof, lower) && is_cell_empty(proof, upper);
}

/* The part of `extent` between two places on an axis. */
static bool is_slab_empty(Proof *proof, Extent extent, int axis, double from, double to) {
    *coordinate(&extent.low, axis) = fmin(from, to);
    *coordinate(&extent.high, axis) = fmax(from, to);
    proof->questions = proof->allowance;
    return is_cell_empty(proof, extent);
}

/* Most sides are where they belong already, which a thin slab shows at once. */
static void shrink_side(Proof *proof, Extent *extent, int axis, double *side, double opposite) {
    if (!is_slab_empty(proof, *extent, axis, *side, *side + (opposite - *side) / 4096)) return;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (*side + opposite) / 2;
        *(is_slab_empty(proof, *extent, axis, *side, middle) ? side : &opposite) = middle;
    }
}

bool csg_shrink(const Csg *csg, const Placement *placement, double share, Extent *extent) {
    Proof proof = {csg, placement, ldexp(rt_largest(rt_sub(extent->high, extent->low)), -HALVINGS),
                   share * MOST_QUESTIONS / (6 * HALVINGS), 0};
    if (is_slab_empty(&proof, *extent, 0, extent->low.x, extent->high.x)) return false;
    for (int axis = 0; axis < 3; axis++) {
        double *low = coordinate(&extent->low, axis), *high = coordinate(&extent->high, axis);
        shrink_side(&proof, extent, axis, low, *high);
        shrink_side(&proof, extent, axis, high, *low);
    }
    return true;
}
