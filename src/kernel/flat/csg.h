/* Constructive solid geometry (CSG), as the kernel reads it.
 *
 * The operands are the ordinary records and instances of a geometry of their own, and this tree
 * says which parts of their surfaces are there. So a hit on CSG is a hit in an instance, and only
 * traversal can tell. The records of a cutter are inside out. */
#pragma once

#include "kernel/flat/geometry.h"

/* At each point a node has a count: the winding numbers of its pieces, plus the weights of its
 * children that hold the point. The root is node 0, and a parent comes before its children. */
typedef struct {
    uint32_t parent;
    int32_t weight; /* -1 for what is taken away from the parent, and else 1 */
    int32_t quorum; /* the count at which it holds the point; or 0 in a union, for any but 0 */
} CsgNode;

/* A primitive, a mesh or an instance, in a node that is a union. They are in the order written. */
typedef struct {
    uint32_t node;
    int32_t sense; /* -1 if it has been turned inside out to cut, and else 1 */
    Ref shape;     /* if it is one sphere or solid that stands still, and else NO_SHAPE */
} CsgPiece;

enum { MAX_CONVEX_PIECES = 32, MAX_CONVEX_NODES = 64 };

typedef struct FlatCsg {
    CsgNode *nodes;
    CsgPiece *pieces;
    uint32_t *piece_numbers[KIND_NODE]; /* one for each record */
    uint32_t node_count, piece_count;
    bool is_convex_pieces;   /* all have a `shape`, and they and the nodes are within the limits */
    bool has_whole_passages; /* no operand is a mesh or an sdf, whose faces are found one by one */
    float first_depth;       /* to which a ray is searched before it goes any further */
    FlatBox box;             /* around what is left */
    uint32_t levels;         /* of the instances among the operands */
    float coarseness;        /* see FlatWorld */
} FlatCsg;

/* Faces that a ray crosses this close together, as a share of their coordinates, are flush: they
 * count as one crossing, or as none. It is 512 roundings, since a slant stretches the error. */
#define FLUSH_SHARE 0x1p-15F

/* The depth of the solid behind a plane. */
#define HALF_SPACE_DEPTH 1e10F
