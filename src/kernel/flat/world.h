/* All that the kernel is given: a world, a view of it, and a batch of work. Lengths are in the
 * space of the world's top model. */
#pragma once

#include "kernel/flat/model.h"
#include "kernel/flat/sky.h"
#include "math/float4.h"

typedef enum {
    LIGHT_QUAD, /* a parallelogram with the sides x and y */
    LIGHT_PAIR, /* x, y and z lead from the corner a to b, d and c */
    LIGHT_SPHERE,
    LIGHT_ELLIPSOID, /* this and the next four are solids, with their centre at the origin */
    LIGHT_CYLINDER,
    LIGHT_CONE,
    LIGHT_DISK,
    LIGHT_BOX,
    LIGHT_SPOT, /* shines along y; a point light is a spot with no edge */
    LIGHT_SUN,  /* lies along y */
} LightKind;

/* `spread` is the share of a solid's samples that go to its cap, or 1 less the cosine at the edge
 * of a spot or a sun. `core` is the same for the angle within which a spot is at its full. */
typedef struct {
    float origin[3];
    uint32_t kind;
    float x[3], spread, y[3], core, z[3];
    uint32_t node;                   /* its leaf of the light tree */
    float color[3];                  /* radiance; for what has no size, irradiance at one unit */
    bool varies;                     /* `color` is white, and the surface has the real one */
    float mean;                      /* of that real one, roughly; else 1 */
    uint32_t first_link, link_count; /* if it moves: these lead from its own space to the world's */
} FlatLight;

/* A node of the light tree. The root is node 0, and the children 2k + 1 and 2k + 2 are siblings. */
typedef struct {
    float center[3], power, half_size[3];
    uint32_t below; /* the first child, or LIGHT_LEAF plus the number of a light */
} LightNode;

enum { LIGHT_LEAF = 1 << 30 };

typedef struct {
    FlatLight *lights; /* the emitting shapes, as their models number them, and then the lamps */
    uint32_t count, shape_count;
    uint32_t *suns, sun_count; /* those that have a size, and so can be seen */
    LightNode *nodes;
    uint32_t *parents;
    Link *links;
    bool any_varies;
} FlatLights;

typedef struct {
    const FlatModel *top;
    const FlatModel *fog; /* an instance for each volume's boundary, or NULL */
    FlatLights lights;

    /* What the two models need, with all that is inside them. */
    uint32_t kinds; /* a bit for each Kind in the trees */
    uint32_t levels, stack_size;
    bool moves;
    bool catches;        /* some surface may be a shadow catcher */
    bool outgrows_cache; /* so the nodes and leaves are worth prefetching */
} FlatWorld;

typedef enum { PROJECT_PERSPECTIVE, PROJECT_PARALLEL, PROJECT_PANORAMA } Projection;

/* The picture's point (x, y) is (x + corner[0]) * step[0] along `right`, and likewise along `up`:
 * one unit ahead, on the plane that parallel rays leave, or in turns for a panorama. */
typedef struct {
    Projection projection;
    float position[3], right[3], up[3], forward[3];
    float corner[2], step[2];
    float aperture; /* the radius of the lens, as a share of the focus distance */
    float focus_distance;
} FlatCamera;

/* What a picture is of. */
typedef enum {
    PASS_DEPTH,
    PASS_NORMAL,
    PASS_ALBEDO,
    PASS_ID,
    PASS_GUIDE_NORMAL, /* these two are for the denoiser, and look through mirrors and glass */
    PASS_GUIDE_ALBEDO,
    PASS_LIGHT,
} Pass;

/* Once a pixel, because a mean over an edge would be of neither side. */
static inline bool is_taken_at_center(Pass pass) { return pass == PASS_DEPTH || pass == PASS_ID; }

/* What can change from frame to frame without the world being compiled again. */
typedef struct {
    FlatCamera camera;
    FlatSky sky, backdrop; /* the second is what the camera's own rays see, and has no table */
    uint32_t seed, max_depth;
    bool antialias;
    bool transparent; /* the camera's own rays get no light from the background */
    Pass pass;
    float unit; /* one unit of the world's space, in the script's */
} FlatView;

enum { MAX_ROUND_SAMPLES = 64, MAX_BATCH_PATHS = 4096 };

/* The choices that go with one ray of a path, each made with a point of the unit square. The first
 * two are made for the camera's ray only, and so is the choice of a time. */
typedef enum {
    FOR_PIXEL,
    FOR_LENS,
    FOR_SCATTER,
    FOR_LIGHT,
    FOR_LIGHT_AND_ROULETTE,
    FOR_FOG_AND_TIME,
    DECISIONS
} Decision;

enum { DECK_DEPTHS = 8 }; /* deeper rays take the same decks again, with other flips */

/* The points for one round of samples: 16 bits of u, and then 16 of v. */
typedef struct {
    uint32_t seed, first_sample;
    uint32_t points[DECK_DEPTHS][DECISIONS][MAX_ROUND_SAMPLES];
} Decks;

/* The kernel's unit of work: a round's samples for each of some pixels. */
typedef struct {
    const Decks *decks;
    uint32_t samples, pixel_count;
    uint32_t pixels[MAX_BATCH_PATHS]; /* y << 16 | x */
} Batch;

/* One ray on its own, at the moment when the shutter opens, and the surface that it meets. */
typedef struct {
    float origin[3], direction[3];
    float distance; /* infinite for a miss */
    float point[3], normal[3];
    bool front;
} Cast;
