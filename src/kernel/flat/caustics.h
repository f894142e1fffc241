/* What the kernel reads and writes to find caustics from the light's side. */
#pragma once

#include "kernel/flat/lights.h"
#include "kernel/flat/work.h"
#include <stdatomic.h>

/* Cubic cells that grow with the distance from a centre, as in a clipmap. They double in size each
 * time that the distance does, from two units on. */
typedef struct {
    float center[3], axes[3][3]; /* the second are unit, and square to each other */
    float unit;
    float cells; /* along one unit. It is whole, so that no cell lies in two levels */
} CellGrid;

/* The photons that have landed in one cell. Integers add up alike in any order. The witness is one
 * of the photons, drawn by its share of their light; photons/photon_map.h packs it. */
typedef struct {
    _Atomic uint64_t key; /* 0 while it is free; its low half is its hash */
    _Atomic uint64_t irradiance[3], witness[2];
} PhotonCell;

/* A hash table of cells. Where a cell lies in it depends on the threads, but not what it holds. */
typedef struct {
    CellGrid grid;
    PhotonCell *cells;
    _Atomic uint32_t *filter; /* FILTER_BITS for each cell: a clear bit says that a key is absent */
    uint32_t capacity, room;  /* powers of two; the first may grow to the second */
    _Atomic uint32_t *used;
} PhotonMap;

enum { FILTER_BITS = 8 };

/* Then it should grow. */
static inline bool is_overfull(const PhotonMap *map) {
    return atomic_load_explicit(map->used, memory_order_relaxed) > map->capacity / 10 * 7;
}

/* Then photons are dropped, and the map must be made again. */
static inline bool is_crammed(const PhotonMap *map) {
    return atomic_load_explicit(map->used, memory_order_relaxed) > map->capacity / 10 * 9;
}

static inline uint32_t home_of(const PhotonMap *map, uint32_t hash) {
    return hash / FILTER_BITS & (map->capacity - 1);
}

static inline void add_to_filter(const PhotonMap *map, uint32_t hash) {
    uint32_t bit = hash & (map->capacity * FILTER_BITS - 1);
    atomic_fetch_or_explicit(&map->filter[bit / 32], 1U << bit % 32, memory_order_relaxed);
}

/* The fine map is for what the camera sees, also in mirrors and through glass. The coarse one is
 * for paths that have been scattered. Both are for surfaces. */
enum { FINE_MAP, COARSE_MAP, FOG_MAP, PHOTON_MAPS };

/* See photons/fog_cells.h. The side of a coarse cell is so many fine ones, and the grid's `cells`
 * are a multiple of that. */
enum { COARSE_FOG_CELL = 4 };
typedef struct {
    float track_rate;      /* see open_tracks */
    float cell_depth;      /* the greatest optical depth along a cell's side */
    float collisions_kept; /* as a share of them all */
} FogPhotons;

/* Each is the directions near one, that the sky's table draws with a high enough pdf. */
enum { MOST_SKY_SUNS = 16 };
#define SKY_SUN_COSINE 0.98F
typedef struct {
    uint32_t count;
    float toward[MOST_SKY_SUNS][3];
    float least_pdf;
} SkySuns;

/* Radiance and irradiance are of red, green and blue together. */
typedef struct {
    PhotonMap maps[PHOTON_MAPS];
    float quantum;        /* the irradiance that counts as 1 in a cell */
    float faint;          /* the irradiance below which scattered paths play roulette */
    float least_radiance; /* of a light that shoots photons */
    uint32_t moments;     /* the parts of the shutter's time that have cells of their own */
    FogPhotons fog;
    SkySuns sky_suns;
} FlatCaustics;

/* These are for a FlatLight, and for lanes of them. An sdf has no points to start from. */
#define HAS_KNOWN_POINTS(light)                                                                    \
    ((((light)->flags & (LIGHT_COVERED | LIGHT_GRIDDED)) == 0) |                                   \
     (((light)->flags & LIGHT_GLOWING) != 0))
#define HAS_NO_SIZE(light)                                                                         \
    (((light)->kind == LIGHT_SPOT) | (((light)->kind == LIGHT_SUN) & ((light)->spread == 0)))
#define SHOOTS_PHOTONS(light, radiance, least)                                                     \
    (HAS_KNOWN_POINTS(light) & (HAS_NO_SIZE(light) | ((radiance) >= (least))))

/* How often the camera's paths have looked at a place, each by its throughput in FULL_LOOKs. */
enum { IMPORTANCE_CELLS = 1 << 16, FULL_LOOK = 256 };
typedef struct {
    _Atomic uint32_t looks[2];             /* by the map that they would read on a surface */
    _Atomic bool has_photons, has_lit_fog; /* the second only within the view */
} ImportanceCell;

typedef struct {
    CellGrid grid;
    float sparseness;                       /* see importance_in */
    ImportanceCell cells[IMPORTANCE_CELLS]; /* those that collide are one */
} ImportanceMap;

/* Where a batch's paths have been. */
enum { MAX_SIGHTS = MAX_BATCH_PATHS };
typedef struct {
    uint32_t count;
    float points[MAX_SIGHTS][3];
} Sights;

enum { SKY_DRAWS = 256 };
typedef struct {
    uint32_t number;
    float direction[3], pdf;
} SkyDraw;

typedef struct {
    Sights seen;            /* the first receiver of each */
    Sights casters;         /* mirrors and glass */
    SkyDraw sky[SKY_DRAWS]; /* only if it has suns */
} ViewSurvey;

/* Where photons come from: a sun, or lights that are close together. A photon starts from a point
 * of the square from -1 to 1. For a sun that stands for a place on the plane through `center`, at
 * `scale` * sinh(`stretch` * coordinate) along each of two axes. For the others it is a direction:
 * its z, and its angle about z in half turns. */
typedef struct {
    bool is_sun, is_sky; /* the second is a sun that is a part of the sky */
    uint32_t sky_sun;    /* and this is its number */
    float center[3];
    float axes[3][3]; /* the third points at the sun */
    float scale, stretch;
    float height; /* above the plane, at which a sun's photons start */
} FlatSource;

typedef struct {
    const FlatSource *source;
    const SampleTables *tables;
    uint32_t seed, first, count; /* `first` is the number of the first among the source's photons */
    float u[MAX_BATCH_PATHS], v[MAX_BATCH_PATHS];
    float area[MAX_BATCH_PATHS]; /* of the square, that each stands for; over its light's chance */
    uint32_t light[MAX_BATCH_PATHS];

    /* With `importance`, photons go into no map. Each gets a score instead, for where it lands. */
    const FlatCaustics *caustics;
    ImportanceMap *importance;
    float score[MAX_BATCH_PATHS];
    float fog_score;     /* the part of their sum that is for fog */
    uint32_t collisions; /* with fog, after a caster */
} PhotonBatch;

/* Small, bright lights, each as a ball. A sun's `place` is its direction, and its radius an angle.
 */
enum { MOST_GLINT_LIGHTS = 16 };
typedef struct {
    uint32_t count;
    struct {
        float place[3], radius;
        bool is_sun;
    } lights[MOST_GLINT_LIGHTS];
} GlintLights;
