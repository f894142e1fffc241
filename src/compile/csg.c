#include "compile/csg.h"
#include "scene/shapes/csg.h"
#include <stdlib.h>

/* Of nodes and pieces together. Each use of CSG within CSG has its own. */
enum { MAX_TREE_SIZE = 4000000 };

typedef struct {
    Builder *builder;
    Visitor *add;
    void *context;
    uint32_t node; /* the one that is being filled */
    Box box;       /* around what that holds so far */
} Tree;

static Box box_intersection(Box a, Box b) {
    Box box = {float4_max(a.low, b.low), float4_min(a.high, b.high)};
    for (int axis = 0; axis < 3; axis++)
        if (box.low[axis] > box.high[axis]) return box_empty();
    return box;
}

static bool has_room(const Builder *builder) {
    const Geometry *geometry = builder->geometry;
    return geometry->csg_nodes.count + geometry->csg_pieces.count < MAX_TREE_SIZE ||
           FAIL(builder->error,
                "one CSG shape has too many operands: the limit is %d, counting each use, and each "
                "cut as three",
                MAX_TREE_SIZE);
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
    return records == 0 || (has_room(builder) &&
                            list_add(&geometry->csg_pieces, &piece, sizeof piece, builder->error));
}

/* Returns the tree of the new node in `child`. */
static bool add_node(const Tree *parent, int32_t weight, int32_t quorum, Tree *child) {
    Builder *builder = parent->builder;
    List *nodes = &builder->geometry->csg_nodes;
    *child = (Tree){builder, parent->add, parent->context, (uint32_t)nodes->count, box_empty()};
    return has_room(builder) && list_add(nodes, &(CsgNode){parent->node, weight, quorum},
                                         sizeof(CsgNode), builder->error);
}

static bool add_cut(Tree *tree, const Csg *csg, const Placement *placement);

/* Adds a shape to the union in hand. */
static Step add_member(void *context, const RtShape *shape, const Placement *placement) {
    Tree *tree = context;
    if (shape->form == FORM_CSG && !is_union(shape))
        return step_unless_failed(add_cut(tree, (const Csg *)shape, placement));
    if (shape->contents & HAS_CSG) return WALK_INTO;
    Geometry *geometry = tree->builder->geometry;
    Box others = geometry->box;
    geometry->box = box_empty();
    Step step = tree->add(tree->context, shape, placement);
    tree->box = box_union(tree->box, geometry->box);
    geometry->box = box_union(others, geometry->box);
    return step == WALK_ON ? step_unless_failed(add_piece(tree)) : step;
}

/* A cutter without a material takes that of what it cuts, but a record has only one. So what it
 * cuts is divided into sections by material, and each gets a copy of the cutter. */
typedef struct {
    Finish finish;
    Tree cut, parts; /* the second is the first operand of the first */
} Section;

typedef struct {
    const Tree *tree;
    int32_t quorum;
    List sections;
    size_t most; /* further materials go with the last */
    size_t last; /* the one that was last added to */
} Division;

/* A sphere that is inside out hollows the shape before it, and so must stay with that. */
static Section *section_for(Division *division, const RtShape *shape, Finish finish) {
    Section *all = division->sections.items;
    size_t count = division->sections.count;
    if (count && shape->form == FORM_SPHERE && ((const Sphere *)shape)->radius < 0)
        return &all[division->last];
    for (size_t i = 0; i < count; i++)
        if (material_digest(all[i].finish.material) == material_digest(finish.material) &&
            all[i].finish.tag == finish.tag)
            return &all[division->last = i];
    if (count == division->most) return &all[division->last];
    division->last = count;
    Section *section =
        list_extend(&division->sections, 1, sizeof *section, division->tree->builder->error);
    if (!section) return NULL;
    section->finish = finish;
    bool ok = add_node(division->tree, 1, division->quorum, &section->cut) &&
              add_node(&section->cut, 1, 0, &section->parts);
    return ok ? section : NULL;
}

/* Open parts stay together, since they close one another. */
static Step add_to_section(void *context, const RtShape *shape, const Placement *placement) {
    Division *division = context;
    if (division->most > 1 && !placement->material && is_union(shape) &&
        !(shape->contents & HAS_STRAY_FACES))
        return WALK_INTO;
    Section *section = section_for(
        division, shape,
        finish_over((Finish){placement->material, placement->tag}, shape_finish(shape)));
    return step_unless_failed(section && shape_walk(shape, placement, add_member, &section->parts));
}

/* To divide a shape is to give up the instances of its groups, so a huge one is left whole. */
static size_t most_sections(const RtShape *stock, const RtShape *cutter) {
    enum { MOST = 32, MOST_TO_DIVIDE = 1 << 22, MOST_COPIES = 1 << 20 };
    bool can_afford =
        stock->primitives <= MOST_TO_DIVIDE && cutter->primitives <= MOST_COPIES / MOST;
    return can_afford && !shape_finish(cutter).material ? MOST : 1;
}

/* An intersection or a difference. Either operand of the first may count as the cutter. */
static bool add_cut(Tree *tree, const Csg *csg, const Placement *placement) {
    bool takes_away = csg->operation == CSG_DIFFERENCE,
         swaps = !takes_away && !shape_finish(csg->operands[0]).material && csg->finish.material;
    const RtShape *stock = csg->operands[swaps], *cutter = csg->operands[!swaps];
    Cut *cut = &tree->builder->cut, outer = *cut;
    Division division = {tree, takes_away ? 1 : 2, .most = most_sections(stock, cutter)};
    if (!takes_away) cut->finish = finish_over(csg->finish, outer.finish);
    bool ok = shape_walk(stock, placement, add_to_section, &division);
    Finish bare = cut->finish;
    for (size_t i = 0; ok && i < division.sections.count; i++) {
        const Section *section = (const Section *)division.sections.items + i;
        Tree copy;
        *cut = (Cut){finish_over(section->finish, bare), outer.is_inside_out != takes_away};
        ok = add_node(&section->cut, takes_away ? -1 : 1, 0, &copy) &&
             shape_walk(cutter, placement, add_member, &copy);
        Box left = section->parts.box;
        tree->box = box_union(tree->box, takes_away ? left : box_intersection(left, copy.box));
    }
    *cut = outer;
    free(division.sections.items);
    return ok;
}

bool csg_add_operands(Builder *builder, const Csg *csg, const Placement *placement, Visitor *add,
                      void *context) {
    Tree root;
    bool ok = add_node(&(Tree){.builder = builder, .add = add, .context = context}, 1, 0, &root) &&
              shape_walk(&csg->compound.base, placement, add_member, &root);
    builder->geometry->csg.box = flat_box_of(root.box);
    return ok;
}

/* A few times the way from one record to the next, were they spread evenly. Never 0, since the
 * search multiplies it until it is through the box. */
static float first_depth_in(const Geometry *geometry) {
    const FlatBox *box = &geometry->csg.box;
    size_t records = 0;
    for (int kind = 0; kind < KIND_NODE; kind++) records += geometry->records[kind].count;
    float side = 0;
    for (int axis = 0; axis < 3; axis++) side = fmaxf(side, box->high[axis] - box->low[axis]);
    float depth = 3 * side / cbrtf((float)records);
    return depth > 0 ? depth : INFINITY;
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
    csg->has_whole_passages =
        !(geometry->needs.kinds & (1U << KIND_PAIR | 1U << KIND_MOVING_PAIR | 1U << KIND_SDF));
    csg->first_depth = csg->has_whole_passages ? first_depth_in(geometry) : INFINITY;
    csg->levels = geometry->needs.levels;
    csg->coarseness = geometry->needs.coarseness;
    geometry->flat.csg = csg;
    geometry->needs.csg_nodes = csg->node_count;
    for (int axis = 0; axis < 3; axis++) {
        geometry->box.low[axis] = csg->box.low[axis];
        geometry->box.high[axis] = csg->box.high[axis];
    }
}
