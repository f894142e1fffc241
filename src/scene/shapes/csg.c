/* Constructive solid geometry: unions, intersections and differences of closed shapes. */
#include "scene/shapes/csg.h"
#include "base/error.h"
#include "scene/shapes/seal.h"
#include "scene/shapes/walk.h"

typedef struct {
    const RtShape *shape;
    uint64_t sum;    /* see seal.h */
    uint64_t budget; /* of faces and groups, so that a forest of instanced leaves is refused soon */
    bool is_closed;
} Edges;

static Step add_edges(void *context, const RtShape *shape, const Placement *placement) {
    Edges *edges = context;
    if (!(shape->contents & HAS_STRAY_FACES)) return WALK_ON;
    uint64_t work = shape->form == FORM_GROUP ? 1 : shape->primitives;
    if (work > edges->budget || shape->form == FORM_SOLID) return WALK_STOP;
    edges->budget -= work;
    if (shape->form == FORM_GROUP) return WALK_INTO;
    const Mesh *mesh = (const Mesh *)shape;
    Transform place = placement_at(placement, 1);
    for (size_t pair = 0; pair < shape->primitives; pair++) {
        RtVec3 corners[4];
        for (int i = 0; i < 4; i++)
            corners[i] = transform_point(
                &place, shape->form == FORM_PATCH ? ((const Patch *)shape)->corners[i]
                                                  : mesh->vertices[mesh->pairs[pair].corners[i]]);
        edges->sum += transform_stretch(&place) < 0 ? -edge_sum(corners) : edge_sum(corners);
    }
    return WALK_ON;
}

static void find_edges(void *context) {
    Edges *edges = context;
    edges->is_closed =
        shape_walk(edges->shape, (Placement[]){placement_none()}, add_edges, edges) &&
        edges->sum == 0;
}

/* Open parts may close one another, as the meshes of a model do that has one for each material. */
static bool is_closed(const RtShape *shape) {
    Edges edges = {.shape = shape, .budget = 1 << 24};
    shape_recurse(shape, find_edges, &edges);
    return edges.is_closed;
}

static bool check_operand(const char *side, const RtShape *shape, RtError *error) {
    if (shape->lamps_and_volumes)
        return FAIL(error, "the %s shape holds a %s: CSG takes only closed surfaces", side,
                    shape->contents & HAS_LAMP ? "lamp" : "volume");
    if (!is_closed(shape))
        return FAIL(error,
                    "the %s shape is not closed: it has a disk, a flat box, an edge with one face, "
                    "or faces that disagree on which side is out",
                    side);
    return true;
}

Finish shape_finish(const RtShape *shape) {
    Finish finish = {0};
    while (shape) {
        const Group *group = (const Group *)shape;
        if (!finish.material) finish.material = shape->material;
        if (!finish.tag && shape->form == FORM_TAGGED) finish.tag = ((const Tagged *)shape)->tag;
        if (shape->form == FORM_CSG) return finish_over(finish, ((const Csg *)shape)->finish);
        if (shape->form == FORM_GROUP)
            shape = group->count ? group->members[0] : NULL;
        else
            shape = shape->form > FORM_VOLUME ? ((const Wrapper *)shape)->inner : NULL;
    }
    return finish;
}

static bool is_endless(CsgOperation operation, const RtShape *left, const RtShape *right) {
    bool first = left->contents & HAS_PLANE, second = right->contents & HAS_PLANE;
    return operation == CSG_UNION ? first || second
                                  : first && (second || operation == CSG_DIFFERENCE);
}

/* The operands in a row that the same operation joins. */
static uint64_t terms_of(CsgOperation operation, const RtShape *shape) {
    const Csg *csg = (const Csg *)shape;
    return shape->form == FORM_CSG && csg->operation == operation ? csg->terms : 1;
}

static uint64_t uses_in(const RtShape *shape) {
    while (shape->form > FORM_VOLUME) shape = ((const Wrapper *)shape)->inner;
    return shape->form == FORM_CSG ? ((const Csg *)shape)->uses : 1;
}

/* What a cut counts as against RT_MAX_NESTING, since the walks over one take that much more stack.
 */
enum { NESTING_OF_CUT = 5 };

static bool include_operands(Csg *csg, RtError *error) {
    RtShape *shape = &csg->compound.base;
    int step = csg->operation == CSG_UNION ? 1 : NESTING_OF_CUT;
    for (int i = 0; i < 2; i++) {
        if (csg->operands[i]->nesting + step > RT_MAX_NESTING)
            return FAIL(
                error,
                "CSG is nested too deeply: the limit is %d cuts (collect the cutters in one list)",
                RT_MAX_NESTING / NESTING_OF_CUT);
        if (!shape_include(shape, csg->operands[i], error)) return false;
    }
    shape->nesting = (uint16_t)(shape->nesting + step - 1);
    return true;
}

static RtShape *csg_new(CsgOperation operation, RtShape *left, RtShape *right, RtError *error) {
    static const char *const NAMES[] = {"union", "intersection", "difference"};
    Csg *csg = shape_new(sizeof *csg, FORM_CSG, NAMES[operation], NULL, error);
    if (!csg) return NULL;
    RtShape *shape = &csg->compound.base;
    csg->operation = operation;
    csg->operands[0] = rt_shape_retain(left);
    csg->operands[1] = rt_shape_retain(right);
    csg->terms = terms_of(operation, left) + terms_of(operation, right);
    csg->uses = uses_in(left) + uses_in(right);
    csg->finish = shape_finish(left);
    if (operation == CSG_INTERSECTION) csg->finish = finish_over(csg->finish, shape_finish(right));
    if (!include_operands(csg, error)) {
        rt_shape_release(shape);
        return NULL;
    }
    shape->contents = (shape->contents | HAS_CSG) & ~(uint32_t)(HAS_PLANE | HAS_STRAY_FACES);
    if (is_endless(operation, left, right)) shape->contents |= HAS_PLANE;
    return shape;
}

/* A loop that joins one shape at a time would nest them as deeply as they are many. So the new one
 * joins the right operand for as long as that is the smaller, which keeps the tree balanced. And
 * (a - b) - c is a - (b | c). */
// NOLINTNEXTLINE(misc-no-recursion): each call is for at most half as many terms
static RtShape *join(CsgOperation operation, RtShape *left, RtShape *right, RtError *error) {
    if (terms_of(operation, left) == 1) return csg_new(operation, left, right, error);
    RtShape *const *old = ((const Csg *)left)->operands;
    if (operation != CSG_DIFFERENCE && terms_of(operation, old[1]) >= terms_of(operation, old[0]))
        return csg_new(operation, left, right, error);
    RtShape *rest = join(operation == CSG_DIFFERENCE ? CSG_UNION : operation, old[1], right, error);
    RtShape *whole = rest ? csg_new(operation, old[0], rest, error) : NULL;
    rt_shape_release(rest);
    return whole;
}

static RtShape *combine(CsgOperation operation, RtShape *left, RtShape *right, RtError *error) {
    if (!check_operand("left", left, error) || !check_operand("right", right, error)) return NULL;
    if (operation == CSG_DIFFERENCE && left->digest == right->digest)
        return rt_group(NULL, 0, error);
    if (left->primitives == 0) return rt_shape_retain(operation == CSG_UNION ? right : left);
    if (right->primitives == 0)
        return rt_shape_retain(operation == CSG_INTERSECTION ? right : left);
    return join(operation, left, right, error);
}

RtShape *rt_shape_union(RtShape *left, RtShape *right, RtError *error) {
    return combine(CSG_UNION, left, right, error);
}

RtShape *rt_shape_intersection(RtShape *left, RtShape *right, RtError *error) {
    return combine(CSG_INTERSECTION, left, right, error);
}

RtShape *rt_shape_difference(RtShape *left, RtShape *right, RtError *error) {
    return combine(CSG_DIFFERENCE, left, right, error);
}
