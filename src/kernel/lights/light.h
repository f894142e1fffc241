/* Directions toward a light, and their pdf over solid angle.
 *
 * A closed light is not sampled from inside: there every ray meets it anyway. */
#pragma once

#include "kernel/lights/light_grid.h"
#include "kernel/shapes/transform_stack.h"
#include <math.h>

typedef struct {
    Vecs direction;
    Floats reach;  /* for the shadow ray, which stops just short of the light; 0 if gridded */
    Floats pdf;    /* 0 for no sample */
    Mask is_delta; /* no ray can meet it by chance, and `pdf` only says how much it is dimmed */
} LightSample;

APART void move_lights(const FlatLights *all, const Places *records, Floats time, Lights *lights) {
    TransformStacks stacks;
    for (int lane = 0; lane < LANES; lane++) {
        const FlatLight *light = records->at[lane];
        stacks.first[lane] = all->transforms + light->first_transform;
        stacks.count[lane] = light->transform_count;
    }
    for (uint32_t number = tallest_stack(&stacks); number-- > 0;) {
        Transforms transforms = transforms_at(&stacks, number, time);
        lights->origin = point_outward(&transforms, lights->origin);
        lights->x = direction_outward(&transforms, lights->x);
        lights->y = direction_outward(&transforms, lights->y);
        lights->z = direction_outward(&transforms, lights->z);
    }
}

/* With one light in the world, all lanes read the same. */
INLINE Floats4 light_field(const FlatLights *all, const Places *records, size_t offset) {
    if (all->count > 1) return gather4(records, offset);
    Float4 four = read4(records, 0, offset);
    return (Floats4){splat(four[0]), splat(four[1]), splat(four[2]), splat(four[3])};
}

/* It writes in place, as bsdf_open does. */
INLINE void gather_lights(Lights *lights, const FlatLights *all, Words number, Floats time) {
    Places records = places_in(all->lights, sizeof(FlatLight), number);
    Floats4 origin = light_field(all, &records, offsetof(FlatLight, origin)),
            x = light_field(all, &records, offsetof(FlatLight, x));
    Floats4 y = light_field(all, &records, offsetof(FlatLight, y)),
            z = light_field(all, &records, offsetof(FlatLight, z));
    Floats4 color = light_field(all, &records, offsetof(FlatLight, color));
    *lights = (Lights){(Words)origin.w,
                       (Words)z.w,
                       (Words)color.w,
                       first_three(origin),
                       first_three(x),
                       first_three(y),
                       first_three(z),
                       first_three(color),
                       x.w,
                       y.w,
                       all->grids};
    if (all->transforms) move_lights(all, &records, time, lights);
}

/* 1 less the cosine at the rim of a sphere, without the subtraction. NaN from inside. */
INLINE Floats cap_height(const Lights *lights, Vecs to_center) {
    Floats sine_squared = dot(lights->x, lights->x) / dot(to_center, to_center);
    return sine_squared / (1 + square_root(1 - sine_squared));
}

/* Of the samples that go to the point `distance` away, where the light faces back with `normal`. */
INLINE Floats light_pdf(const Lights *lights, Vecs from, Vecs direction, Floats distance,
                        Vecs normal) {
    Floats area = splat(INFINITY);
    if (any(is_flat(lights))) area = choose(is_flat(lights), flat_area(lights), area);
    if (any(is_solid(lights))) {
        Vecs from_center = add_scaled(sub(from, lights->origin), distance, direction);
        Mask outside = (dot(from_center, normal) > 0) | (lights->kind == LIGHT_DISK);
        area = choose(is_solid(lights) & outside, solid_area(lights, normal), area);
    }
    Floats pdf = distance * distance / (area * -dot(direction, normal));
    Mask sphere = lights->kind == LIGHT_SPHERE;
    if (any(sphere))
        pdf = choose(sphere, 1 / (2 * PI * cap_height(lights, sub(lights->origin, from))), pdf);
    if (any_gridded(lights))
        pdf = choose(is_gridded(lights),
                     cross_grid(lights, is_gridded(lights), (Rays){from, direction}).pdf, pdf);
    if (lights->grids) /* a sample finds only an sdf's first surface, and others may show through */
        pdf = zero_unless(~is_gridded(lights) | ((lights->flags & LIGHT_COVERED) == 0), pdf);
    return zero_unless(pdf > 0, minimum(pdf, splat(1e30F)));
}

/* Uniform over the disc that the sphere shows. */
INLINE LightPoints on_sphere(const Lights *lights, Vecs to_receiver, Square at) {
    Floats distance = length(to_receiver), radius = length(lights->x);
    Vecs toward = on_cap(at, cap_height(lights, to_receiver));
    /* The sine, at the light, of the angle between the normal and the way back. */
    Vecs aside = scale((Vecs){toward.x, toward.y, splat(0)}, distance / radius);
    Floats cosine = square_root(maximum(1 - dot(aside, aside), splat(0)));
    Vecs normal = add_scaled(scale(aside, toward.z), -cosine, (Vecs){toward.x, toward.y, splat(0)});
    normal.z = cosine * toward.z + dot(aside, toward);
    normal = around(scale(to_receiver, 1 / distance), normal);
    return (LightPoints){scale(normal, radius), normal};
}

INLINE LightPoints choose_points(Mask mask, LightPoints yes, LightPoints no) {
    return (LightPoints){choose3(mask, yes.offset, no.offset),
                         choose3(mask, yes.normal, no.normal)};
}

/* No coordinate of a light's points is much greater. */
INLINE Vecs extent_of_lights(const Lights *lights) {
    return add(add(magnitudes(lights->x), magnitudes(lights->y)),
               add(magnitudes(lights->z), magnitudes(lights->origin)));
}

INLINE LightSample sample_shape(const Lights *lights, Vecs from, Square at) {
    Vecs to_receiver = sub(from, lights->origin);
    LightPoints point = {0};
    Mask sphere = lights->kind == LIGHT_SPHERE;
    if (any_gridded(lights)) point.offset = point_in_grid(lights, is_gridded(lights), at);
    if (any(is_flat(lights)))
        point = choose_points(is_flat(lights), on_flat(lights, to_receiver, at), point);
    if (any(sphere)) point = choose_points(sphere, on_sphere(lights, to_receiver, at), point);
    if (any(is_solid(lights)))
        point = choose_points(is_solid(lights), on_solid(lights, to_receiver, at), point);
    Vecs toward = sub(point.offset, to_receiver);
    Floats distance = length(toward);
    Vecs direction = scale(toward, 1 / distance);
    /* Rounding across the surface moves the hit along the ray, and the more so at a slant. */
    Vecs size = extent_of_lights(lights);
    Floats error = 32 * ROUNDING *
                   (dot(size, magnitudes(point.normal)) + 2 * distance + largest_magnitude(from));
    Floats slant = choose((Ints)lights->kind < LIGHT_GRID,
                          maximum(-dot(direction, point.normal), splat(1e-3F)), splat(1));
    return (LightSample){direction,
                         distance - error / slant,
                         light_pdf(lights, from, direction, distance, point.normal),
                         {0}};
}

/* 1 less the cosine between a direction and the light's axis. Near the axis, the cosine itself
 * would be too coarse. */
INLINE Floats off_axis(const Lights *lights, Vecs direction) {
    Vecs chord = sub(direction, unit(lights->y));
    return 0.5F * dot(chord, chord);
}

INLINE Floats falloff_of_spot(const Lights *lights, Vecs direction) {
    Floats inward = (lights->spread - off_axis(lights, direction)) /
                    maximum(lights->spread - lights->core, splat(1e-30F));
    return smooth_step(clamp(inward, splat(0), splat(1)));
}

/* `pdf` of a spot's sample. */
INLINE Floats dimming_of_spot(const Lights *lights, Vecs from) {
    Vecs outward = sub(from, lights->origin);
    Floats falloff = falloff_of_spot(lights, unit(outward));
    return zero_unless(falloff > 0, dot(outward, outward) / falloff);
}

INLINE Floats sun_pdf(const Lights *lights) {
    return choose(lights->spread > 0, 1 / (2 * PI * lights->spread), splat(1));
}

INLINE Mask sun_covers(const Lights *lights, Vecs direction) {
    return off_axis(lights, direction) <= lights->spread;
}

INLINE LightSample sample_light(const Lights *lights, Vecs from, Square at) {
    LightSample sample = sample_shape(lights, from, at);
    Mask spot = lights->kind == LIGHT_SPOT, sun = lights->kind == LIGHT_SUN;
    if (any(spot)) sample.pdf = choose(spot, dimming_of_spot(lights, from), sample.pdf);
    if (any(sun)) {
        sample.direction =
            choose3(sun, around(unit(lights->y), on_cap(at, lights->spread)), sample.direction);
        sample.reach = choose(sun, splat(INFINITY), sample.reach);
        sample.pdf = choose(sun, sun_pdf(lights), sample.pdf);
    }
    if (lights->grids) sample.reach = zero_unless(~is_gridded(lights), sample.reach);
    sample.is_delta = spot | (sun & (lights->spread == 0));
    return sample;
}

/* Where a guess at a gridded light will do. Its sample gets the pdf that makes of its `color` the
 * light of a ball of the same power, and stops short of its first cell. */
APART void make_like_ball(const Lights *lights, Vecs from, LightSample *sample) {
    Duals duals = duals_of(lights);
    Floats shown_area = 2 * (area_of(duals.x) + area_of(duals.y) + area_of(duals.z));
    Vecs toward = sub(lights->origin, from);
    Mask chosen = is_gridded(lights);
    sample->pdf = choose(chosen, dot(toward, toward) / shown_area + 0.25F / PI, sample->pdf);
    sample->reach = choose(
        chosen, cross_grid(lights, chosen, (Rays){from, sample->direction}).nearest, sample->reach);
}
