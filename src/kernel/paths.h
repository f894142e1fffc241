/* The paths of a batch that are still going. */
#pragma once

#include "kernel/rays.h"
#include "kernel/sampler.h"

/* What a path has beside its ray; see queue.h. */
#define PATH_FIELDS(X)                                                                             \
    /* The share of the light along the ray that reaches the camera. */                            \
    X(Vecs, throughput, true, 1)                                                                   \
    /* Where its light is added up. Paths move in the queue, and slots do not. */                  \
    X(Words, slot, true, 0)                                                                        \
    /* Its Sampler. */                                                                             \
    X(Words, pixel_key, true, 0)                                                                   \
    X(Words, sample, true, 0)                                                                      \
    /* Of its last bounce, for MIS: the pdf, which is 0 for a delta, the normal, and how far */    \
    /* behind the ray's origin that was, if it has since gone straight through thin glass. */      \
    X(Floats, pdf, queue->samples_lights, 0)                                                       \
    X(Vecs, normal, world->lights.count > 1, 0)                                                    \
    X(Floats, straight_run, has_thin_dielectrics(world), 0)                                        \
    /* A History; see photons/partition.h. */                                                      \
    X(Words, history, queue->has_history, 0)                                                       \
    /* Times its throughput, its chance to survive the roulette. */                                \
    X(Floats, worth, queue->has_history, 1 / ROULETTE_THROUGHPUT)                                  \
    /* Of the region in which the camera saw it. */                                                \
    X(Floats, dimness, queue->has_history, 1)                                                      \
    /* How often it has scattered in fog. */                                                       \
    X(Floats, fog_bounces, world->fog, 0)                                                          \
    /* How far its ray goes if no fog stops it, where a shaft was sampled along that; else 0. */   \
    X(Floats, clear_distance, world->fog, 0)                                                       \
    /* The share of its throughput that has had no matte bounce, and so is a view of things. */    \
    /* Unlike its sight this is not drawn, and adds no noise to the rest of its light. */          \
    X(Floats, view_share, tells_views_apart(world), 1)                                             \
    /* The clear solids that it is in, as media/stacks.h keeps them, and what those add up to. */  \
    X(Words, media, has_media(world), 0)                                                           \
    X(Floats, ior, has_immersed_gloss(world), 1)                                                   \
    X(Vecs, absorption, has_absorption(world), 0)                                                  \
    /* Its place in the spectrum, and how much it has of that colour; see dispersion.h. */         \
    X(Floats, spectrum, has_dispersion(world), 0.3F)                                               \
    X(Floats, saturation, has_dispersion(world), 0)                                                \
    /* Its ray only finds the place where it comes from under a surface. */                        \
    X(Words, emerges, has_subsurface(world), 0)

typedef struct {
    RayQueue rays;
    PATH_FIELDS(DECLARE_ROW)
    const SampleTables *tables;
    bool samples_lights; /* or the sky */
    bool has_history;
} PathQueue;

/* Says which of their fields the paths will need. */
INLINE void open_paths(PathQueue *queue, const SampleTables *tables, bool samples_lights,
                       bool has_history) {
    queue->tables = tables;
    queue->samples_lights = samples_lights;
    queue->has_history = has_history;
}

/* LANES paths, out of the queue and in registers. */
typedef struct {
    Rays rays;
    Floats time;
    Words sight;
    PATH_FIELDS(DECLARE_LANES)
    const SampleTables *tables;
} Paths;

INLINE Paths new_paths(const SampleTables *tables) {
    return (Paths){.tables = tables, PATH_FIELDS(DEFAULT_FIELD)};
}

INLINE Sampler sampler_of(const Paths *paths) {
    return (Sampler){paths->tables, paths->pixel_key, paths->sample};
}

INLINE Sampler load_sampler(const PathQueue *queue, uint32_t at) {
    return (Sampler){queue->tables, load_words(&queue->pixel_key[at]),
                     load_words(&queue->sample[at])};
}

INLINE Paths load_paths(const FlatWorld *world, const PathQueue *queue, uint32_t at) {
    return (Paths){.rays = load_rays(&queue->rays, at),
                   .time = load_time(world, &queue->rays, at),
                   .sight = load_sight(world, &queue->rays, at),
                   .tables = queue->tables,
                   PATH_FIELDS(LOAD_FIELD)};
}

INLINE Paths gather_paths(const FlatWorld *world, const PathQueue *queue, Words at) {
    const RayQueue *rays = &queue->rays;
    return (Paths){.rays = {gather3(rays->origin, at), gather3(rays->direction, at)},
                   .time = world->moves ? gather_floats(rays->time, at) : splat(0),
                   .sight =
                       has_hidden(world) ? gather_words(rays->sight, at) : splat_word(SIGHT_MATTE),
                   .tables = queue->tables,
                   PATH_FIELDS(GATHER_FIELD)};
}

/* Both write the chosen paths side by side from `at` on, and return where they end. */
INLINE uint32_t store_paths(const FlatWorld *world, PathQueue *queue, uint32_t at,
                            const Paths *lanes, uint32_t bits) {
    store_rays(world, &queue->rays, at, lanes->rays, lanes->time, bits);
    if (has_hidden(world)) pack_words(queue->rays.sight, at, lanes->sight, bits);
    PATH_FIELDS(PACK_FIELD)
    return at + count_bits(bits);
}

/* With their hits. */
INLINE uint32_t move_paths(const FlatWorld *world, PathQueue *queue, uint32_t at, uint32_t from,
                           uint32_t bits) {
    if (at == from && bits == ALL_LANES) return at + LANES;
    move_rays(world, &queue->rays, at, &queue->rays, from, bits);
    move_hits(world, &queue->rays, at, &queue->rays, from, bits);
    if (has_mixes(world))
        pack_floats(queue->rays.mix_draw, at, load(&queue->rays.mix_draw[from]), bits);
    PATH_FIELDS(MOVE_FIELD)
    return at + count_bits(bits);
}
