/* The random walk under a surface, after Chiang et al., "Practical and Controllable Subsurface
 * Scattering for Production Path Tracing". All walkers take each step together. */
#pragma once

#include "kernel/subsurface/buried_lights.h"
#include "kernel/subsurface/obstacles.h"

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

/* Walls are matte, in their own colour. They shine on walkers that no shadow ray would serve. */
APART void meet_walls(const FlatWorld *world, const Shading *hit, Mask chosen, Walkers *walkers,
                      Workspace *space) {
    const Materials *materials = &hit->materials;
    Mask emits = chosen & material_emits(materials);
    if (any(emits)) {
        Words number = light_of(materials, &hit->surface);
        Mask is_sampled = emits & (number < world->lights.shape_count);
        if (any(is_sampled))
            emits &= ~is_sampled |
                     is_met_by_walkers(&world->lights, number & (Words)is_sampled, walkers);
        add_light(space, gather_words(space->subsurface.divers.slot, walkers->diver & (Words)emits),
                  emits, mul(walkers->throughput, material_emission(materials, &hit->surface)));
    }
    Vecs color = choose3(material_only_emits(materials), grey(splat(0)), materials->color);
    walkers->throughput = choose3(chosen, mul(walkers->throughput, color), walkers->throughput);
}

/* For the vector of stopped walkers at `at`. */
INLINE void meet_surfaces(const FlatWorld *world, uint32_t at, const Shading *hit,
                          const Obstacle obstacles[LANES], Workspace *space) {
    Subsurface *under = &space->subsurface;
    Walkers walkers = load_walkers(world, &under->stopped, at);
    const Surface *surface = &hit->surface;
    Mask live = lanes_in_use(at, under->stopped.rays.count), enters = live & (walkers.winding == 0),
         reflects = {0};
    for (uint32_t lane = 0; lane < LANES && live[lane]; lane++) {
        reflects[lane] = -(obstacles[lane].wall && !enters[lane]);
        if (reflects[lane]) continue;
        cross_obstacle(&walkers, lane, &obstacles[lane]);
        if (has_media(world)) carry_media(world, &obstacles[lane], walkers.diver[lane], space);
    }
    Mask leaves = live & (walkers.winding == 0), turns = enters | reflects;
    Vecs onward = scale(surface->normal, choose(reflects, splat(1), splat(-1)));
    Walkers leaving = walkers;
    leaving.rays = ray_onto(surface->point, onward, surface->ray_offset);
    end_walks(under, &leaving, leaves, true);
    walkers.rays.origin = point_beside(surface, ~reflects);
    if (any(reflects)) meet_walls(world, hit, reflects, &walkers, space);
    Mask is_lit = turns & is_near_light(&world->lights, &walkers);
    if (any(is_lit)) light_walls(world, walkers, onward, is_lit, space);
    Mask goes_on = turn_walkers(&walkers, onward, turns) | (live & ~turns);
    under->walkers.rays.count = store_walkers(world, &under->walkers, under->walkers.rays.count,
                                              &walkers, bits_of(goes_on & ~leaves));
}

/* For the block of stopped walkers from `first` on. A walker at a joint gets the wall there, if
 * there is one, as its hit. Returns those that are at joints. */
static Points find_obstacles(const FlatWorld *world, uint32_t first,
                             const Shading hits[TAPE_VECTORS], JointSurface alone[TAPE_POINTS],
                             Obstacle obstacles[TAPE_POINTS], Workspace *space) {
    RayQueue *rays = &space->subsurface.stopped.rays;
    uint32_t count = block_points(first, rays->count);
    Points tied = 0;
    for (uint32_t v = 0; v * LANES < count; v++)
        tied |= points_of(tied_at(world, rays, first + v * LANES), v);
    if (tied) find_joints(world, &space->tracer, rays, first, tied, hits, STOP_BY_HALF);
    const Joint *joint = space->tracer.joints;
    for (uint32_t i = 0; i < count; i++) {
        if (tied >> i & 1) {
            obstacles[i] = obstacle_of(joint->surfaces, joint->count, joint->has_twins);
            if (obstacles[i].wall) set_hit(world, rays, first + i, &obstacles[i].wall->hit);
            joint++;
            continue;
        }
        const Surface *surface = &hits[i / LANES].surface;
        alone[i].hit = hit_at(world, rays, first + i);
        alone[i].material = material_of_hit(world, &alone[i].hit);
        alone[i].normal = lane_of(surface->normal, i % LANES);
        alone[i].front = surface->front[i % LANES];
        obstacles[i] = obstacle_of(&alone[i], 1, false);
    }
    return tied;
}

static void meet_block(const FlatWorld *world, uint32_t first, Workspace *space) {
    WalkerQueue *stopped = &space->subsurface.stopped;
    uint32_t count = block_points(first, stopped->rays.count);
    Shading hits[TAPE_VECTORS];
    JointSurface alone[TAPE_POINTS];
    Obstacle obstacles[TAPE_POINTS];
    shade_block(world, &stopped->rays, first, 0, registers_of(&space->tracer), hits);
    Points tied = find_obstacles(world, first, hits, alone, obstacles, space);
    bool has_walls = false;
    for (uint32_t i = 0; i < count; i++) has_walls |= obstacles[i].wall != NULL;
    for (uint32_t at = first; has_walls && at < first + count; at += LANES)
        store(&stopped->rays.mix_draw[at], uniform_of(mix(load_words(&stopped->seed[at]) + 1)));
    if (has_walls)
        shade_block(world, &stopped->rays, first, COLOR_MAPS, registers_of(&space->tracer), hits);
    for (const Joint *joint = space->tracer.joints; tied; tied &= tied - 1) {
        uint32_t i = (uint32_t)__builtin_ctzll(tied);
        move_to_joint(&hits[i / LANES].surface, i % LANES, joint++);
    }
    for (uint32_t i = 0; i < count; i += LANES)
        meet_surfaces(world, first + i, &hits[i / LANES], &obstacles[i], space);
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
