/* How photons leave a light. It works on lanes, and touches no queue. */
#pragma once

#include "kernel/lights/light.h"
#include "kernel/lights/sky.h"
#include "kernel/photons/cells.h"
#include "kernel/photons/partition.h"

/* The flux is for a unit of area of the source's square. */
typedef struct {
    Rays rays;
    Vecs flux;
} Emission;

/* A point that shines along `direction`, and the area that the light shows that way. */
INLINE LightPoints point_facing(const Lights *lights, Vecs direction, Square at, Floats *area) {
    Vecs from_afar = scale(direction, splat(1e15F)),
         normal = around(direction, cosine_weighted(at));
    LightPoints point = {scale(normal, length(lights->x)), normal};
    *area = PI * dot(lights->x, lights->x);
    if (any(is_flat(lights))) {
        point = choose_points(is_flat(lights), on_flat(lights, from_afar, at), point);
        *area = choose(is_flat(lights), flat_area(lights) * dot(point.normal, direction), *area);
    }
    if (any(is_solid(lights))) {
        point = choose_points(is_solid(lights), on_solid(lights, direction, at), point);
        *area = choose(is_solid(lights),
                       solid_area(lights, point.normal) * dot(point.normal, direction), *area);
    }
    return point;
}

/* For fog: a point that is well past the grid, on a line through it. */
APART void leave_grid(const Lights *lights, Vecs direction, Square at, Vecs *offset, Floats *area) {
    Mask chosen = is_gridded(lights);
    Floats far = 3 * (length(lights->x) + length(lights->y) + length(lights->z));
    Vecs outside = add_scaled(point_in_grid(lights, chosen, at), far, direction);
    Floats pdf = cross_grid(lights, chosen,
                            (Rays){add(lights->origin, outside), scale(direction, splat(-1))})
                     .across;
    *offset = choose3(chosen, outside, *offset);
    *area = choose(chosen, zero_unless(pdf > 0, 1 / pdf), *area);
}

/* The square has an area of 4, so a unit of it is a solid angle of pi. */
INLINE Emission emit_from_lights(const Lights *lights, Square place, Square at) {
    Vecs direction =
        scale(turned_by(0.5F * place.v), square_root(maximum(1 - place.u * place.u, splat(0))));
    direction.z = place.u;
    Floats area;
    LightPoints point = point_facing(lights, direction, at, &area);
    Floats error = 32 * ROUNDING * largest(extent_of_lights(lights));
    Mask is_spot = lights->kind == LIGHT_SPOT;
    Vecs offset =
        choose3(is_spot, scale(direction, error), add_scaled(point.offset, error, point.normal));
    if (any_gridded(lights)) leave_grid(lights, direction, at, &offset, &area);
    Floats share = choose(is_spot, falloff_of_spot(lights, direction), maximum(area, splat(0)));
    return (Emission){{add(lights->origin, offset), direction}, scale(lights->color, PI * share)};
}

/* How far along an axis of a sun's plane a coordinate is, and the derivative of that. */
INLINE Floats along_plane(const FlatSource *source, Floats coordinate, Floats *slope) {
    Floats growth = exponential(source->stretch * coordinate), half = splat(0.5F * source->scale);
    *slope = half * source->stretch * (growth + 1 / growth);
    return half * (growth - 1 / growth);
}

/* `irradiance` is on a plane that faces the sun. */
INLINE Emission emit_from_afar(const FlatSource *source, Square place, Vecs to_sun,
                               Vecs irradiance) {
    Matrices axes = axes_of(source->axes);
    Floats width, length, cosine = maximum(dot(to_sun, axes.z), splat(0));
    Vecs on_plane =
        add_scaled(add_scaled(splat3(source->center), along_plane(source, place.u, &width), axes.x),
                   along_plane(source, place.v, &length), axes.y);
    return (Emission){{add_scaled(on_plane, source->height / maximum(cosine, splat(0.1F)), to_sun),
                       scale(to_sun, splat(-1))},
                      scale(irradiance, width * length * cosine)};
}

INLINE Emission emit_from_sun(const FlatSource *source, const Lights *sun, Square place,
                              Square at) {
    return emit_from_afar(source, place, around(unit(sun->y), on_cap(at, sun->spread)),
                          scale(sun->color, 1 / sun_pdf(sun)));
}

/* Fills the queue with those of many draws from the sky that are in the batch's sun. The
 * contribution of each is an estimate of all that sun's irradiance. */
APART void draw_sky_sun(const FlatSky *sky, const PhotonBatch *batch, Registers *registers,
                        ShadowQueue *queue) {
    enum { DRAWS = 2048 };
    Words seed = mix(mix(splat_word(batch->seed)) + batch->first);
    uint32_t count = 0;
    for (uint32_t at = 0; at < DRAWS; at += LANES) {
        SkySample drawn = sky_lattice(sky, at, DRAWS, seed);
        uint32_t bits = bits_of(sky_sun_at(&batch->caustics->sky_suns, drawn.direction,
                                           drawn.pdf) == batch->source->sky_sun);
        Vecs radiance = sky->pixels ? sky_pixels(sky, drawn.cells) : grey(splat(1));
        pack_vecs(queue->rays.direction, count, drawn.direction, bits);
        pack_vecs(queue->contribution, count, scale(radiance, 1 / drawn.pdf), bits);
        count += count_bits(bits);
    }
    queue->rays.count = count;
    if (sky->tape) apply_formula(sky->tape, registers, queue);
    for (uint32_t at = 0; at < count; at += LANES)
        scale_contributions(queue, at, grey(splat((float)count / DRAWS)));
}

/* Along one of those `draws`, of which there is at least one. */
INLINE Emission emit_from_sky(const FlatSource *source, const ShadowQueue *draws, Square place,
                              Floats choice) {
    Words at = cell_among(choice * (float)draws->rays.count, draws->rays.count);
    return emit_from_afar(source, place, gather3(draws->rays.direction, at),
                          gather3(draws->contribution, at));
}
