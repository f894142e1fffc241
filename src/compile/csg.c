#include "compile/csg.h"

/* Each use of CSG within CSG has nodes of its own. */
enum { MAX_NODES = 1 << 22 };

typedef struct {
    Builder *builder;
    Visitor *add;
    void *context;
    uint32_t node; /* the one that is being filled */
    Box box;       /* around what that holds so far */
} Tree;

static CsgNode *node_at(const Tree *tree, uint32_t number) {
    return (CsgNode *)tree->builder->geometry->csg_nodes.items + number;
}

static Box box_intersection(Box a, Box b) {
    Box box = {float4_max(a.low, b.low), float4_min(a.high, b.high)};
    for (int axis = 0; axis < 3; axis++)
        if (box.low[axis] > box.high[axis]) return box_empty();
    return box;
}

/* Gives the records that have no piece yet to a new one. */
static bool add_piece(Tree *tree) {
    Builder *builder = tree->builder;
    Geometry *geometry = builder->geometry;
    CsgPiece piece = {tree->node, builder->cut.is_inside_out ? -1 : 1, NO_SHAPE};
    size_t records = 0;
    for (int kind = 0; kind < KIND_NODE; kind++) {
        List *numbers = &geometry->piece_numbers[kind];
        size_t first = numbers->count, count = geometry->records[kind].count - first;
        if (count == 0) continue;
        uint32_t *added = list_extend(numbers, count, sizeof *added, builder->error);
        if (!added) return false;
        for (size_t i = 0; i < count; i++) added[i] = (uint32_t)geometry->csg_pieces.count;
        records += count;
        if (kind == KIND_SPHERE || kind == KIND_SOLID)
            piece.shape = shape_ref((Kind)kind, (uint32_t)first);
    }
    if (records > 1) piece.shape = NO_SHAPE;
    return records == 0 || list_add(&geometry->csg_pieces, &piece, sizeof piece, builder->error);
}

static bool add_node(Tree *tree, int32_t weight, const RtShape *shape, const Placement *placement);

/* Adds a shape to the union in hand. */
static Step add_member(void *context, const RtShape *shape, const Placement *placement) {
    Tree *tree = context;
    const Csg *csg = (const Csg *)shape;
    if (shape->form == FORM_CSG && csg->operation != CSG_UNION)
        return step_unless_failed(add_node(tree, 1, shape, placement));
    if (shape->contents & HAS_CSG) return WALK_INTO;
    Geometry *geometry = tree->builder->geometry;
    Box others = geometry->box;
    geometry->box = box_empty();
    Step step = tree->add(tree->context, shape, placement);
    tree->box = box_union(tree->box, geometry->box);
    geometry->box = box_union(others, geometry->box);
    return step == WALK_ON ? step_unless_failed(add_piece(tree)) : step;
}

/* A cut face takes what it lacks from the shape that it bounds. */
static bool add_operands(Tree *tree, const Csg *csg, const Placement *placement) {
    Cut *cut = &tree->builder->cut, outer = *cut;
    bool takes_away = csg->operation == CSG_DIFFERENCE;
    node_at(tree, tree->node)->quorum = takes_away ? 1 : 2;
    if (!takes_away) cut->finish = finish_over(csg->finish, outer.finish);
    bool ok = add_node(tree, 1, csg->operands[0], placement);
    Box left = tree->box;
    tree->box = box_empty();
    *cut = (Cut){finish_over(csg->finish, outer.finish), outer.is_inside_out ^ takes_away};
    ok = ok && add_node(tree, takes_away ? -1 : 1, csg->operands[1], placement);
    tree->box = takes_away ? left : box_intersection(left, tree->box);
    *cut = outer;
    return ok;
}

/* A child of the node in hand, whose box it adds to. */
static bool add_node(Tree *tree, int32_t weight, const RtShape *shape, const Placement *placement) {
    List *nodes = &tree->builder->geometry->csg_nodes;
    Tree child = {tree->builder, tree->add, tree->context, (uint32_t)nodes->count, box_empty()};
    if (nodes->count == MAX_NODES)
        return FAIL(tree->builder->error,
                    "one CSG shape has too many operands: the limit is %d, counting each use",
                    MAX_NODES);
    bool is_union = shape->form != FORM_CSG || ((const Csg *)shape)->operation == CSG_UNION;
    bool ok =
        list_add(nodes, &(CsgNode){tree->node, weight, 0}, sizeof(CsgNode), tree->builder->error) &&
        (is_union ? shape_walk(shape, placement, add_member, &child)
                  : add_operands(&child, (const Csg *)shape, placement));
    tree->box = box_union(tree->box, child.box);
    return ok;
}

bool csg_add_operands(Builder *builder, const Csg *csg, const Placement *placement, Visitor *add,
                      void *context) {
    Tree tree = {builder, add, context, 0, box_empty()};
    bool ok = add_node(&tree, 1, &csg->compound.base, placement);
    builder->geometry->csg.box = flat_box_of(tree.box);
    return ok;
}

void csg_seal(Geometry *geometry) {
    FlatCsg *csg = &geometry->csg;
    csg->nodes = geometry->csg_nodes.items;
    csg->node_count = (uint32_t)geometry->csg_nodes.count;
    csg->pieces = geometry->csg_pieces.items;
    csg->piece_count = (uint32_t)geometry->csg_pieces.count;
    for (int kind = 0; kind < KIND_NODE; kind++)
        csg->piece_numbers[kind] = geometry->piece_numbers[kind].items;
    csg->is_convex_pieces =
        csg->piece_count <= MAX_CONVEX_PIECES && csg->node_count <= MAX_CONVEX_NODES;
    for (uint32_t i = 0; i < csg->piece_count; i++)
        csg->is_convex_pieces &= csg->pieces[i].shape != NO_SHAPE;
    csg->levels = geometry->needs.levels;
    csg->coarseness = geometry->needs.coarseness;
    geometry->flat.csg = csg;
    geometry->needs.csg_nodes = csg->node_count;
    for (int axis = 0; axis < 3; axis++) {
        geometry->box.low[axis] = csg->box.low[axis];
        geometry->box.high[axis] = csg->box.high[axis];
    }
}
