/* The flat scene: all that the kernel reads, as arrays of floats and indices. compile/ writes it.
 *
 * Lengths are in the kernel's own space, which compile/ moves and scales so that floats are at
 * their most precise where the world's detail is. */
#pragma once

#include "math/float4.h"
#include <stdbool.h>
#include <stdint.h>

/* A Ref names an item in one of several arrays: its top bits say which, and the rest where. */
typedef uint32_t Ref;
enum { REF_INDEX_BITS = 28, REF_INDEX_MASK = (1 << REF_INDEX_BITS) - 1 };

static inline Ref ref_make(uint32_t kind, uint32_t index) { return kind << REF_INDEX_BITS | index; }
static inline uint32_t ref_kind(Ref ref) { return ref >> REF_INDEX_BITS; }
static inline uint32_t ref_index(Ref ref) { return ref & REF_INDEX_MASK; }

/* What a ray can hit. */
typedef enum { SHAPE_SPHERE, SHAPE_VAST_SPHERE, SHAPE_NONE } ShapeKind;

/* What a node's child can be. STEP_DONE fills the unused places. */
typedef enum { STEP_NODE, STEP_SPHERES, STEP_DONE } StepKind;

typedef enum {
    MATERIAL_LAMBERTIAN,
    MATERIAL_METAL,
    MATERIAL_DIELECTRIC,
    MATERIAL_HEMISPHERE,
    MATERIAL_NORMAL,
} MaterialKind;

typedef union {
    float number;
    uint32_t word;
} Cell;

/* Nodes and leaves are tables of Cells, with a column for each child or primitive and as many
 * columns as the kernel has lanes. One ray meets all the columns at once. These are the rows. */
enum {
    NODE_LOW_X,
    NODE_HIGH_X,
    NODE_LOW_Y,
    NODE_HIGH_Y,
    NODE_LOW_Z,
    NODE_HIGH_Z,
    NODE_CHILD, /* a Ref of a StepKind */
    NODE_ORDER, /* the columns from far to near: four bits for each octant of ray directions */
    NODE_ROWS
};

/* An unused column has a negative squared radius. */
enum { SPHERES_X, SPHERES_Y, SPHERES_Z, SPHERES_RADIUS_SQUARED, SPHERES_SHAPE, SPHERES_ROWS };

/* A sphere, such as the book's ground, whose centre is much farther off than its surface. It is
 * described from a point on that surface, because floats about its centre are too coarse. */
typedef struct {
    float anchor[3]; /* the point of the surface that is nearest to the origin */
    float spoke[3];  /* from the centre to the anchor */
    float radius;    /* negative if inside out */
    Ref material;
} VastSphere;

enum { MAX_VAST_SPHERES = 8 };

typedef struct {
    Cell *nodes, *sphere_leaves;
    Ref root;
    uint32_t stack_size; /* the most entries that a ray's stack can come to hold */
    bool outgrows_cache; /* so the nodes and leaves are worth prefetching */

    Float4 *spheres; /* centre and radius, which is negative if inside out */
    Ref *sphere_materials;

    VastSphere vast_spheres[MAX_VAST_SPHERES]; /* not in the tree: every ray is tested on them */
    uint32_t vast_sphere_count;

    Float4 *materials; /* colour, and then fuzz or index of refraction */
} FlatWorld;

/* A ray through the picture's point (x, y) runs along corner + x * right + y * down. */
typedef struct {
    float position[3];
    float corner[3], right[3], down[3]; /* on the plane one unit ahead */
    float lens_right[3], lens_up[3];    /* radii of the lens, as shares of the focus distance */
    float focus_distance;
    bool has_lens;
} FlatCamera;

typedef struct {
    float middle[3], slope[3]; /* the colour in a unit direction is middle + y * slope */
} FlatSky;

/* What can change from frame to frame without the world being compiled again. */
typedef struct {
    FlatCamera camera;
    FlatSky sky;
    uint32_t seed, max_depth;
    bool antialias;
} FlatView;

/* The kernel's unit of work: a run of samples for each pixel of a small rectangle. */
typedef struct {
    int x, y, width, height;
    int first_sample, samples;
} Batch;

enum { TILE_SIDE = 8, MAX_BATCH_SAMPLES = 64 };
enum { MAX_BATCH_PATHS = TILE_SIDE * TILE_SIDE * MAX_BATCH_SAMPLES };
