/* The random walk under a surface, after Chiang et al., "Practical and Controllable Subsurface
 * Scattering for Production Path Tracing". All walkers take each step together.
 *
 * Solids with subsurface scattering that overlap or touch are one, so a walker counts the surfaces
 * that it crosses. Opaque things in them are matte, and all else is not there. */
#pragma once

#include "kernel/subsurface/buried_lights.h"
#include <stdlib.h>

/* A white solid can keep a walker for ever. So after EXACT_STEPS its stride doubles every
 * DOUBLING_STEPS, and each collision absorbs as much as the many that it stands for. One that is
 * left after MOST_STEPS has got out by a hole, and emerges where it dived. */
enum { EXACT_STEPS = 256, DOUBLING_STEPS = 128, MOST_STEPS = EXACT_STEPS + 8 * DOUBLING_STEPS };

/* As a share of its path's roulette's threshold. */
#define FAINT_WALKER 2.0F

INLINE float stride_at(uint32_t step) {
    return step <= EXACT_STEPS ? 1 : exp2f((float)(step - EXACT_STEPS) / DOUBLING_STEPS);
}

static void draw_flights(const FlatWorld *world, float stride, WalkerQueue *queue) {
    for (uint32_t at = 0; at < queue->rays.count; at += LANES) {
        Walkers walkers = load_walkers(world, queue, at);
        Floats flight =
            stride * sample_optical_depth(draw_number(&walkers)) / walkers.drawn_extinction;
        store(&queue->rays.distance[at], choose(walkers.winding == 0, splat(INFINITY), flight));
        store_words(&queue->seed[at], walkers.seed);
    }
}

/* Sends the chosen walkers off a matte surface, or where `normal` is zero, any way. Returns those
 * that survive the roulette. */
INLINE Mask turn_walkers(Walkers *walkers, Vecs normal, Mask chosen) {
    Vecs turned = unit(add(normal, on_cap(draw_square(walkers), splat(2))));
    walkers->rays.direction = choose3(chosen, turned, walkers->rays.direction);
    Floats chance = choose(
        chosen,
        minimum(largest(walkers->throughput) / (FAINT_WALKER * ROULETTE_THROUGHPUT), splat(1)),
        splat(1));
    walkers->throughput = scale(walkers->throughput, 1 / chance);
    return chosen & (draw_number(walkers) < chance);
}

INLINE void emerge_in_lane(PathQueue *divers, const Walkers *walkers, uint32_t lane, bool moves) {
    for (size_t i = 0; i < 3; i++) {
        uint32_t at = walkers->diver[lane];
        divers->throughput[i][at] = component(walkers->throughput, i)[lane];
        if (!moves) continue;
        divers->rays.origin[i][at] = component(walkers->rays.origin, i)[lane];
        divers->rays.direction[i][at] = component(walkers->rays.direction, i)[lane];
    }
}

/* They emerge where they dived, unless each has a ray onto its `own` exit. */
INLINE void end_walks(Subsurface *under, const Walkers *walkers, Mask chosen, bool own) {
    for (uint32_t bits = bits_of(chosen); bits; bits &= bits - 1)
        emerge_in_lane(&under->divers, walkers, (uint32_t)__builtin_ctz(bits), own);
}

/* For walkers whose flights have been traced. Those that have met a surface are stopped. */
static void collide(const FlatWorld *world, float stride, bool is_last, Workspace *space) {
    Subsurface *under = &space->subsurface;
    WalkerQueue *queue = &under->walkers, *stopped = &under->stopped;
    uint32_t kept = stopped->rays.count = 0;
    for (uint32_t at = 0; at < queue->rays.count; at += LANES) {
        Walkers walkers = load_walkers(world, queue, at);
        Mask meets = hit_something_at(&queue->rays, at), collides = missed_at(&queue->rays, at),
             is_outside = walkers.winding == 0,
             is_lost = is_last ? collides | meets : collides & is_outside;
        end_walks(under, &walkers, is_lost, false);
        Floats distance = load(&queue->rays.distance[at]);
        Mask is_lit = (meets | collides) & ~is_outside & is_near_light(&world->lights, &walkers);
        if (any(is_lit)) light_flights(world, walkers, distance, stride, is_lit, space);
        weigh_flights(&walkers, zero_unless(~is_outside, distance / stride), collides);
        uint32_t bits = bits_of(meets & ~is_lost), to = stopped->rays.count;
        if (bits) {
            pack_floats(stopped->rays.distance, to, distance, bits);
            pack_floats(stopped->rays.runner_up, to, load(&queue->rays.runner_up[at]), bits);
            move_hits(world, &stopped->rays, to, &queue->rays, at, bits);
            stopped->rays.count = store_walkers(world, stopped, to, &walkers, bits);
        }
        walkers.rays.origin = add_scaled(walkers.rays.origin, distance, walkers.rays.direction);
        absorb_in_collision(&walkers, stride);
        Mask goes_on = turn_walkers(&walkers, grey(splat(0)), collides & ~is_lost);
        kept = store_walkers(world, queue, kept, &walkers, bits_of(goes_on));
    }
    queue->rays.count = kept;
}

/* What the surfaces in one place do to a walker. */
typedef struct {
    const FlatMaterial *wall; /* an opaque one, or NULL */
    int fronts, backs;        /* of those with subsurface scattering */
    bool has_twins;           /* a back is hidden behind each front */
} Obstacle;

INLINE void add_to_obstacle(Obstacle *obstacle, const FlatMaterial *material, bool front) {
    if (material->traits & TRAIT_SUBSURFACE)
        ++*(front ? &obstacle->fronts : &obstacle->backs);
    else if (!(material->traits & (TRAIT_CUTOUT | TRAIT_TRANSMISSIVE | UNSEEN_TRAITS[SIGHT_MATTE])))
        obstacle->wall = material;
}

INLINE Obstacle obstacle_in(const Joint *joint) {
    Obstacle obstacle = {.has_twins = joint->has_twins};
    for (uint32_t i = 0; i < joint->count; i++)
        add_to_obstacle(&obstacle, joint->surfaces[i].material, joint->surfaces[i].front);
    return obstacle;
}

INLINE Float4 albedo_of_wall(const FlatMaterial *wall) {
    bool is_lamp = (wall->traits & (TRAIT_EMITTING | TRAIT_PRINCIPLED)) == TRAIT_EMITTING;
    return is_lamp ? (Float4){0} : (Float4){wall->color[0], wall->color[1], wall->color[2], 0};
}

/* Twins are where two solids touch, and change nothing, unless all the faces of this one are. */
INLINE void cross_obstacle(Walkers *walkers, uint32_t lane, Obstacle obstacle) {
    int winding = (int)walkers->winding[lane], net = obstacle.fronts - obstacle.backs;
    if (winding == 0) {
        walkers->flags[lane] =
            (net < 0 ? WALKS_INSIDE_OUT : 0U) | (obstacle.has_twins ? WALKS_DOUBLED : 0U);
        winding = net ? abs(net) : 1;
    } else if (obstacle.has_twins && obstacle.fronts) {
        winding -= (walkers->flags[lane] & WALKS_DOUBLED) != 0;
    } else {
        winding += walkers->flags[lane] & WALKS_INSIDE_OUT ? -net : net;
    }
    walkers->winding[lane] = winding > 0 ? (uint32_t)winding : 0;
}

/* For the vector of stopped walkers at `at`. Each of the `tied` takes the next joint. */
INLINE void meet_surfaces(const FlatWorld *world, uint32_t at, Shading *hit, uint32_t tied,
                          const Joint **joint, Workspace *space) {
    Subsurface *under = &space->subsurface;
    Walkers walkers = load_walkers(world, &under->stopped, at);
    Surface *surface = &hit->surface;
    Mask live = lanes_in_use(at, under->stopped.rays.count), enters = live & (walkers.winding == 0),
         reflects = {0};
    Vecs color = grey(splat(1));
    for (uint32_t lane = 0; lane < LANES && live[lane]; lane++) {
        Obstacle obstacle = {0};
        if (tied >> lane & 1) {
            move_to_joint(surface, lane, *joint);
            obstacle = obstacle_in((*joint)++);
        } else {
            add_to_obstacle(&obstacle, hit->records.at[lane], surface->front[lane]);
        }
        reflects[lane] = -(obstacle.wall && !enters[lane]);
        if (reflects[lane])
            set_lane(&color, lane, albedo_of_wall(obstacle.wall));
        else
            cross_obstacle(&walkers, lane, obstacle);
    }
    Mask leaves = live & (walkers.winding == 0), turns = enters | reflects;
    Vecs onward = scale(surface->normal, choose(reflects, splat(1), splat(-1)));
    Walkers leaving = walkers;
    leaving.rays = ray_onto(surface->point, onward, surface->ray_offset);
    end_walks(under, &leaving, leaves, true);
    walkers.rays.origin = point_beside(surface, ~reflects);
    walkers.throughput = mul(walkers.throughput, color);
    Mask is_lit = turns & is_near_light(&world->lights, &walkers);
    if (any(is_lit)) light_walls(world, walkers, onward, is_lit, space);
    Mask goes_on = turn_walkers(&walkers, onward, turns) | (live & ~turns);
    under->walkers.rays.count = store_walkers(world, &under->walkers, under->walkers.rays.count,
                                              &walkers, bits_of(goes_on & ~leaves));
}

static void meet_block(const FlatWorld *world, uint32_t first, Workspace *space) {
    const RayQueue *rays = &space->subsurface.stopped.rays;
    Shading hits[TAPE_VECTORS];
    shade_block(world, rays, first, 0, registers_of(&space->tracer), hits);
    uint32_t vectors = (block_points(first, rays->count) + LANES - 1) / LANES;
    Points tied = 0;
    for (uint32_t v = 0; v < vectors; v++)
        tied |= points_of(tied_at(world, rays, first + v * LANES), v);
    if (tied) find_joints(world, &space->tracer, rays, first, tied, hits, STOP_BY_HALF);
    const Joint *joint = space->tracer.joints;
    for (uint32_t v = 0; v < vectors; v++)
        meet_surfaces(world, first + v * LANES, &hits[v], lanes_of(tied, v), &joint, space);
}

/* The two halves of a step, of which each may queue a shadow ray for every walker. `step` counts
 * those before it. */
APART void fly_walkers(const FlatWorld *world, uint32_t step, Workspace *space) {
    WalkerQueue *walkers = &space->subsurface.walkers;
    draw_flights(world, stride_at(step), walkers);
    search_world(world, stream_of(&space->tracer), &walkers->rays, (Search){.bounded = true});
    collide(world, stride_at(step), step == MOST_STEPS, space);
}

APART void release_stopped_walkers(const FlatWorld *world, Workspace *space) {
    for (uint32_t first = 0; first < space->subsurface.stopped.rays.count; first += TAPE_POINTS)
        meet_block(world, first, space);
}
