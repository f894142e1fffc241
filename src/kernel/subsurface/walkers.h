/* The paths that are under a surface. Each waits whole among the divers, while a walker with just
 * the fields that it needs there takes its steps. */
#pragma once

#include "kernel/paths.h"
#include "kernel/visibility/visibility.h"

enum {
    WALKS_INSIDE_OUT = 1, /* it went in by a back face, so those lead inward */
    WALKS_DOUBLED = 2,    /* it went in by a face that is there twice, wound both ways */
};

/* See queue.h. */
#define WALKER_FIELDS(X)                                                                           \
    /* Its path's place among the divers. */                                                       \
    X(Words, diver, true, 0)                                                                       \
    X(Vecs, throughput, true, 1)                                                                   \
    /* For each unit of the world's space. */                                                      \
    X(Vecs, extinction, true, 0)                                                                   \
    /* That of the one colour by which its flights are drawn, and how likely each is to be it. */  \
    X(Floats, drawn_extinction, true, 0)                                                           \
    X(Vecs, odds, true, 0)                                                                         \
    /* Of the share of the light that one collision leaves. */                                     \
    X(Vecs, log_albedo, true, 0)                                                                   \
    /* How many solids it is in. It starts just outside. */                                        \
    X(Words, winding, true, 0)                                                                     \
    X(Words, flags, true, 0)                                                                       \
    X(Words, seed, true, 0)

typedef struct {
    RayQueue rays;
    WALKER_FIELDS(DECLARE_ROW)
} WalkerQueue;

typedef struct {
    Rays rays;
    Floats time;
    WALKER_FIELDS(DECLARE_LANES)
} Walkers;

typedef struct {
    PathQueue divers; /* each with the ray and throughput with which it comes out again */
    WalkerQueue walkers, stopped; /* the second have met a surface */
} Subsurface;

INLINE Walkers load_walkers(const FlatWorld *world, const WalkerQueue *queue, uint32_t at) {
    return (Walkers){.rays = load_rays(&queue->rays, at),
                     .time = load_time(world, &queue->rays, at),
                     WALKER_FIELDS(LOAD_FIELD)};
}

/* Writes the chosen ones side by side from `at` on, and returns where they end. */
INLINE uint32_t store_walkers(const FlatWorld *world, WalkerQueue *queue, uint32_t at,
                              const Walkers *lanes, uint32_t bits) {
    store_rays(world, &queue->rays, at, lanes->rays, lanes->time, bits);
    WALKER_FIELDS(PACK_FIELD)
    return at + count_bits(bits);
}

INLINE Floats draw_number(Walkers *walkers) {
    walkers->seed += 0x9E3779B9U;
    return uniform_of(mix(walkers->seed));
}

INLINE Square draw_square(Walkers *walkers) {
    Floats u = draw_number(walkers);
    return (Square){u, draw_number(walkers)};
}

/* Each colour's pdf of the whole walk, over the mean of the three: MIS by the balance heuristic. */
INLINE void weigh_flights(Walkers *walkers, Floats distance, Mask collides) {
    Vecs pdf = transmittance_through(walkers->extinction, distance);
    pdf = choose3(collides, mul(pdf, walkers->extinction), pdf);
    Vecs ratio = scale(pdf, 1 / maximum(dot(walkers->odds, pdf), splat(1e-30F)));
    walkers->throughput = mul(walkers->throughput, ratio);
    walkers->odds = mul(walkers->odds, ratio);
}

INLINE void absorb_in_collision(Walkers *walkers, float stride) {
    walkers->throughput = mul(walkers->throughput,
                              transmittance_through(walkers->log_albedo, splat(-stride * stride)));
}

/* A ray that meets the surface again at once, from the side that `normal` points to. */
INLINE Rays ray_onto(Vecs point, Vecs normal, Floats ray_offset) {
    return (Rays){add_scaled(point, 2 * ray_offset, normal), scale(normal, splat(-1))};
}
