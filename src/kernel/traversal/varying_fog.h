/* Rays through fog whose density is a formula.
 *
 * The fog is topped up to a majorant, a bound on its density, with particles that do nothing, so
 * that the way from one particle to the next is as easy to draw as in even fog. At each, the
 * formula gives the chance that it is real. A path scatters with that chance (delta tracking), and
 * a shadow ray is dimmed by it (ratio tracking). Neither has a step size, and so neither has a
 * bias. */
#pragma once

#include "kernel/traversal/fog.h"
#include "kernel/traversal/majorants.h"

/* A shadow ray that is dimmer than this plays roulette. */
#define TRACKING_ROULETTE 0.125F

/* LANES of the rays in RayStream.trackers. Each is in one stretch of fog, and is at the particle
 * `passed` from its start. */
typedef struct {
    Words slot, seed;
    Vecs origin, direction; /* in the formula's coordinates */
    Floats from, length, passed;
    Floats most;     /* the greatest density, for each unit of the ray */
    Floats gain;     /* from the formula's value to a share of that */
    Floats majorant; /* at the particle, as such a share */
    Floats weight;   /* the light that has got through */
} Trackers;

_Static_assert(sizeof(Trackers) == TRACKER_ROWS * sizeof(Floats), "a row for each member");

INLINE Trackers load_trackers(const RayStream *stream, uint32_t at) {
    Trackers trackers;
    load_rows(&trackers, stream->trackers, TRACKER_ROWS, at);
    return trackers;
}

INLINE Floats next_uniform(Trackers *trackers) {
    trackers->seed += 0x9E3779B9U;
    return uniform_of(mix(trackers->seed));
}

/* Takes the chosen rays on to their next particle, and keeps from `at` on those that are still in
 * their stretch. Returns where they end. */
INLINE uint32_t to_next_particle(const Traversal *traversal, const FlatMajorants *grid,
                                 Trackers *trackers, Mask chosen, uint32_t at) {
    Floats way = sample_optical_depth(next_uniform(trackers)) / trackers->most;
    Flight flight = {trackers->passed + way, splat(1)};
    if (grid)
        flight = fly_through_majorants(grid, (Rays){trackers->origin, trackers->direction},
                                       trackers->passed, trackers->length, way, chosen);
    trackers->passed = flight.passed;
    trackers->majorant = flight.share;
    Mask within = trackers->passed < trackers->length;
    Mask dimmed = chosen & ~within & (trackers->weight < 1);
    if (any(dimmed)) {
        Floats depth = -logarithm(trackers->weight);
        for (uint32_t bits = bits_of(dimmed); bits; bits &= bits - 1) {
            int lane = __builtin_ctz(bits);
            traversal->queue
                ->optical_depth[traversal->first + trackers->slot[lane] % STREAM_RAYS] -=
                depth[lane];
        }
    }
    return pack_rows(traversal->stream->trackers, TRACKER_ROWS, at, trackers,
                     bits_of(chosen & within));
}

/* For up to LANES rays, each of which has a stretch ahead. */
INLINE Trackers new_trackers(const Traversal *traversal, const uint32_t *slots,
                             const Stretch *stretches, uint32_t count) {
    Trackers fresh = {.weight = splat(1)};
    Places object_spaces;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t i = lane < count ? lane : 0, slot = slots[i];
        const FlatFog *fog = fog_around(traversal, slot);
        object_spaces.at[lane] =
            traversal->stream->geometry[slot]->object_spaces; /* out of the boundary's space */
        fresh.slot[lane] = slot;
        fresh.seed[lane] = traversal->queue->seed[traversal->first + slot % STREAM_RAYS] +
                           traversal->stream->instance[slot] * 0x85EBCA6BU;
        fresh.from[lane] = stretches[i].from;
        fresh.length[lane] = stretches[i].to - stretches[i].from;
        fresh.most[lane] = fog->density;
        fresh.gain[lane] = fog->gain;
    }
    fresh.seed = mix(mix(fresh.seed) + (Words)fresh.from);
    /* Only the rounding of a very distant ray can make a stretch longer than this. */
    fresh.length = minimum(fresh.length, 2 * MAX_FOG_DEPTH / fresh.most);
    Rays rays = rays_in_slots(traversal->stream, fresh.slot);
    Vecs offset;
    Matrices way_back = gather_rows(&object_spaces, 0, &offset);
    fresh.origin =
        add(times(&way_back, add_scaled(rays.origin, fresh.from, rays.direction)), offset);
    fresh.direction = times(&way_back, rays.direction);
    return fresh;
}

INLINE Vecs share_of_greatest(const FlatTape *tape, Registers *registers, uint32_t vector,
                              const Trackers *trackers) {
    return clamp_color(scale(tape_result(tape, registers, vector), trackers->gain), splat(1));
}

/* For those of `count` new trackers whose stretches end their rays. */
INLINE void note_varying_fog_at_ends(const Traversal *traversal, const FlatTape *tape,
                                     const Trackers *trackers, const Stretch *stretches,
                                     uint32_t count) {
    Registers *registers = &traversal->stream->registers;
    set_inputs(registers, RT_INPUT_X, 0,
               add_scaled(trackers->origin, trackers->length, trackers->direction));
    run_tape_at_points(tape, registers, LANES);
    Floats share = largest(share_of_greatest(tape, registers, 0, trackers));
    for (uint32_t lane = 0; lane < LANES && lane < count; lane++)
        if (ends_ray(traversal, trackers->slot[lane], stretches[lane]))
            note_fog_at_end(traversal, trackers->slot[lane], share[lane]);
}

/* Returns the rays that the particles stop. `real` is the chance that each is real. */
INLINE Mask meet_particles(const Traversal *traversal, Trackers *trackers, Floats real) {
    Floats draw = next_uniform(trackers);
    if (traversal->goal == FIND_FOG_HIT) return draw < real;
    Floats weight = trackers->weight * (1 - real);
    trackers->weight = maximum(weight, splat(TRACKING_ROULETTE));
    return draw * TRACKING_ROULETTE >= weight;
}

/* The same, with a chance for each channel. The odds of a path's way go by the particles that were
 * not real to its leading channel. Those are as good as any others that are drawn so, and need not
 * be the ones that it met. */
APART Mask meet_colored_particles(const Traversal *traversal, Trackers *trackers, Mask live,
                                  Vecs real) {
    FogColors *colors = &traversal->stream->colors;
    Words rays = traversal->first + ((Words)live & trackers->slot % STREAM_RAYS);
    Floats leader = leading(traversal->goal, real, gather_words(colors->channel, rays));
    if (traversal->goal == FIND_FOG_HIT) return meet_particles(traversal, trackers, leader);
    bool is_for_odds = traversal->goal == FIND_FOG_ODDS;
    if (is_for_odds) live &= next_uniform(trackers) >= leader;
    live &= (largest(real) > least_of(real)) & (leader < 1);
    Vecs excess = depths_for(scale(sub(grey(splat(1)), real), 1 / (1 - leader)));
    for (uint32_t bits = bits_of(live); bits; bits &= bits - 1)
        add_excess(colors, rays[__builtin_ctz(bits)], excess, __builtin_ctz(bits));
    return is_for_odds ? (Mask){0} : meet_particles(traversal, trackers, leader);
}

INLINE void stop_trackers(const Traversal *traversal, const Trackers *trackers, Mask chosen) {
    for (uint32_t bits = bits_of(chosen); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        uint32_t slot = trackers->slot[lane];
        size_t ray = traversal->first + slot % STREAM_RAYS;
        skip_rest_of_volume(traversal, slot);
        if (traversal->goal == FIND_FOG_HIT) {
            traversal->queue->distance[ray] = trackers->from[lane] + trackers->passed[lane];
            traversal->queue->shape[ray] = shape_ref(KIND_FOG, traversal->stream->instance[slot]);
        } else {
            traversal->queue->optical_depth[ray] = -INFINITY;
            traversal->queue->distance[ray] = 0;
        }
    }
}

/* One particle for each of `count` trackers. Returns how many go on. */
INLINE uint32_t track_round(const Traversal *traversal, const FlatFog *fog, uint32_t count) {
    const FlatTape *tape = fog->tape;
    Registers *registers = &traversal->stream->registers;
    uint32_t kept = 0;
    for (uint32_t first = 0; first < count; first += TAPE_POINTS) {
        uint32_t points = block_points(first, count);
        uint32_t vectors = (points + LANES - 1) / LANES;
        for (uint32_t i = 0; i < vectors; i++) {
            Trackers trackers = load_trackers(traversal->stream, first + i * LANES);
            set_inputs(registers, RT_INPUT_X, i,
                       add_scaled(trackers.origin, trackers.passed, trackers.direction));
        }
        run_tape_at_points(tape, registers, points);
        for (uint32_t i = 0; i < vectors; i++) {
            Trackers trackers = load_trackers(traversal->stream, first + i * LANES);
            Mask live = lanes_in_use(first + i * LANES, count);
            Vecs share = share_of_greatest(tape, registers, i, &trackers);
            Floats real = minimum(share.x / trackers.majorant, splat(1));
            Mask stopped =
                live &
                (fog->is_colored ? meet_colored_particles(
                                       traversal, &trackers, live,
                                       clamp_color(scale(share, 1 / trackers.majorant), splat(1)))
                                 : meet_particles(traversal, &trackers, real));
            stop_trackers(traversal, &trackers, stopped);
            kept = to_next_particle(traversal, fog->majorants, &trackers, live & ~stopped, kept);
        }
    }
    return kept;
}

/* The rays take their first stretches together, then their second, and so on. Their volumes all
 * have the same tape and majorants. */
INLINE void track_alike(const Traversal *traversal, const uint32_t *all, uint32_t total) {
    const FlatFog *fog = fog_around(traversal, all[0]);
    for (uint32_t count = 1; count > 0;) {
        uint32_t slots[STREAM_RAYS], going = count = 0;
        Stretch stretches[STREAM_RAYS];
        for (uint32_t i = 0; i < total; i++) {
            slots[count] = all[i];
            count +=
                next_stretch(traversal, all[i], fog_around(traversal, all[i]), &stretches[count]);
        }
        for (uint32_t at = 0; at < count; at += LANES) {
            Trackers fresh = new_trackers(traversal, slots + at, stretches + at, count - at);
            if (traversal->goal == FIND_FOG_AT_END)
                note_varying_fog_at_ends(traversal, fog->tape, &fresh, stretches + at, count - at);
            going =
                to_next_particle(traversal, fog->majorants, &fresh, lanes_in_use(at, count), going);
        }
        while (going > 0) going = track_round(traversal, fog, going);
    }
}

/* The steps of rays that have found all the crossings of such a volume. Their next slot still has
 * them in its boundary's space. */
APART void track_through_fog(const Traversal *traversal) {
    Steps *steps = &traversal->stream->waiting[KIND_FOG];
    const void *keys[STREAM_RAYS];
    for (uint32_t i = 0; i < steps->count; i++) {
        const FlatFog *fog = fog_around(traversal, steps->slot[i] += STREAM_RAYS);
        keys[i] = fog->majorants ? (const void *)fog->majorants : fog->tape;
    }
    for (uint32_t first = 0, end; first < steps->count; first = end) {
        end = gather_alike(steps, keys, first);
        track_alike(traversal, steps->slot + first, end - first);
    }
    for (uint32_t i = 0; i < steps->count; i++) {
        leave_volume(traversal, steps->slot[i]);
        steps->slot[i] -= STREAM_RAYS;
    }
}
