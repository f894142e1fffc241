/* Where along a ray to look for the light that fog scatters from one lamp. Evenly by the angle that
 * the lamp sees, which undoes the inverse square, after Kulla and Fajardo, "Importance Sampling
 * Techniques for Path Tracing in Participating Media"; and only within a spot's cone. Evenly by
 * distance for a sun. It works on lanes, and touches no queue. */
#pragma once

#include "kernel/lights/next_event.h"

/* The angles are in turns, from the ray's point that is nearest to the lamp. */
typedef struct {
    Mask is_even;
    Floats from, to;      /* distances if `is_even`, and else angles */
    Floats nearest, miss; /* how far along the ray that point is, and how far from the lamp */
    Floats least_pdf;     /* below which it is not worth a sample */
} Shaft;

/* The part of each path's ray that is before its surface, and in the box around all fog. */
INLINE Span span_in_fog(const FlatWorld *world, const Paths *paths) {
    return span_in_volumes(world, paths->rays, paths->clear_distance);
}

/* The light is chosen for a random point of the span. Both ways of sampling take the same one. */
INLINE Receivers receivers_along(const Paths *paths, Span span, uint32_t depth) {
    Floats distance = mul_add(sample_1d(sampler_of(paths), depth, DIM_SHAFT_PROBE),
                              span.leave - span.enter, span.enter);
    return (Receivers){add_scaled(paths->rays.origin, distance, paths->rays.direction),
                       grey(splat(0))};
}

/* Behind a one-sided parallelogram there is no light. */
APART Span span_in_front(const Lights *lights, Rays rays, Span span) {
    Vecs normal = unit_of_any(cross(lights->x, lights->y));
    Floats rise = dot(normal, rays.direction),
           crossing = dot(normal, sub(lights->origin, rays.origin)) * safe_inverse(rise);
    Mask applies = is_one_sided(lights) & (lights->kind == LIGHT_QUAD);
    return (Span){choose(applies & (rise >= 0), maximum(span.enter, crossing), span.enter),
                  choose(applies & (rise < 0), minimum(span.leave, crossing), span.leave)};
}

/* `outward` is the unit direction from the lamp to the nearest point. */
INLINE void keep_to_cone(Shaft *shaft, const Lights *lights, Vecs outward, Vecs direction) {
    Mask has_cone = (lights->kind == LIGHT_SPOT) & (lights->spread < 1);
    if (!any(has_cone)) return;
    Vecs axis = unit(lights->y);
    Floats x = dot(axis, outward), y = dot(axis, direction), edge = 1 - lights->spread;
    Floats middle = turns_to(x, y),
           half = turns_to(edge, square_root(maximum(x * x + y * y - edge * edge, splat(0))));
    shaft->from = choose(has_cone, maximum(shaft->from, middle - half), shaft->from);
    shaft->to = choose(has_cone, minimum(shaft->to, middle + half), shaft->to);
}

/* It must rival at least the thinnest fog's own collisions. On a ray that has been scattered it
 * must also single out a small part of the span. */
INLINE Shaft even_shaft(const FlatWorld *world, const Paths *paths, Span span) {
    Floats least = maximum(zero_unless(paths->pdf > 0, 2 / (span.leave - span.enter)),
                           splat(0.5F * world->volumes.least_density));
    return (Shaft){~(Mask){0}, span.enter, span.leave, splat(0), splat(1), least};
}

/* A light with a size counts as being that much farther from the ray. */
INLINE Shaft shaft_of(const FlatWorld *world, const Paths *paths, Span span, const Lights *lights) {
    Shaft shaft = even_shaft(world, paths, span);
    Mask is_sun = lights->kind == LIGHT_SUN;
    if (!any(~is_sun)) return shaft;
    Rays rays = paths->rays;
    if (world->lights.facings) span = span_in_front(lights, rays, span);
    Vecs sides = add(lights->x, lights->y),
         toward = sub(add_scaled(lights->origin, zero_unless(is_flat(lights), splat(0.5F)), sides),
                      rays.origin);
    Floats nearest = dot(toward, rays.direction),
           size = zero_unless(lights->kind != LIGHT_SPOT, 0.25F * dot(sides, sides));
    Vecs outward = add_scaled(scale(toward, splat(-1)), nearest, rays.direction);
    Floats miss = square_root(dot(outward, outward) + size + 1e-12F * nearest * nearest);
    shaft = (Shaft){is_sun,
                    choose(is_sun, span.enter, turns_to(miss, span.enter - nearest)),
                    choose(is_sun, span.leave, turns_to(miss, span.leave - nearest)),
                    nearest,
                    miss,
                    shaft.least_pdf};
    keep_to_cone(&shaft, lights, unit(outward), rays.direction);
    return shaft;
}

INLINE Floats sample_shaft(const Shaft *shaft, Floats u) {
    Floats place = mul_add(u, shaft->to - shaft->from, shaft->from);
    Vecs turned = turned_by(place);
    return choose(shaft->is_even, place, mul_add(shaft->miss, turned.y / turned.x, shaft->nearest));
}

INLINE Floats shaft_pdf(const Shaft *shaft, Floats distance) {
    Floats along = distance - shaft->nearest,
           place = choose(shaft->is_even, distance, turns_to(shaft->miss, along)),
           slope =
               choose(shaft->is_even, splat(1),
                      shaft->miss / (2 * PI * mul_add(along, along, shaft->miss * shaft->miss))),
           pdf = slope / (shaft->to - shaft->from);
    return zero_unless((place > shaft->from) & (place < shaft->to) & (pdf > shaft->least_pdf), pdf);
}

/* Of the fog that each of the chosen rays at `at` has hit. */
INLINE Floats density_of_hits(const FlatWorld *world, const RayQueue *rays, uint32_t at,
                              Mask chosen) {
    Floats density = splat(1);
    for (uint32_t bits = bits_of(chosen); bits; bits &= bits - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(bits);
        density[lane] =
            ((const FlatFog *)shape_record(world->fog, rays->shape[at + lane]))->density;
    }
    return density;
}

/* For paths at `at` that have hit fog, and have made this choice of a light there: how much more
 * likely a shaft's sample is to come to the same place and light. The fog on the way is left out,
 * which makes the weights below no less sure to add up to 1. */
APART Floats odds_of_shaft(const FlatWorld *world, const PathQueue *queue, uint32_t at, Mask in_fog,
                           Choice choice, uint32_t depth) {
    Paths paths = load_paths(world, queue, at);
    Span span = span_in_fog(world, &paths);
    Lights lights;
    gather_lights(&lights, &world->lights, choice.light, paths.time);
    Shaft shaft = shaft_of(world, &paths, span, &lights);
    Floats pdf = shaft_pdf(&shaft, load(&queue->rays.distance[at]));
    if (world->lights.count > 1) {
        Receivers receivers = receivers_along(&paths, span, depth);
        pdf *= chance_of_leaf(&world->lights, lights.node, &receivers) / choice.chance;
    }
    return zero_unless(in_fog, pdf / density_of_hits(world, &queue->rays, at, in_fog));
}

/* The same for the light that photons have brought, which is looked for evenly. */
APART Floats odds_of_caustic_shaft(const FlatWorld *world, const PathQueue *queue, uint32_t at,
                                   Mask in_fog) {
    Paths paths = load_paths(world, queue, at);
    Shaft shaft = even_shaft(world, &paths, span_in_fog(world, &paths));
    return zero_unless(in_fog, shaft_pdf(&shaft, load(&queue->rays.distance[at])) /
                                   density_of_hits(world, &queue->rays, at, in_fog));
}

/* The MIS weight of a shaft's sample. Unlike the power heuristic it reaches 0 and 1, so the worse
 * way adds no noise at all. */
INLINE Floats weight_of_shaft(Floats odds) { return clamp(odds - 0.5F, splat(0), splat(1)); }

/* Whether a path has scattered in fog, on a ray along which shafts were sampled. */
INLINE Mask is_in_shaft(const Paths *paths, const Bsdf *bsdf) {
    return (bsdf->materials->kind == MATERIAL_FOG) & (paths->clear_distance > 0);
}
