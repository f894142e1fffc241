/* The light that comes to a ray that hits nothing. A sky with bright parts is sampled as lights
 * are, but with a shadow ray of its own, so that neither takes samples from the other. */
#pragma once

#include "kernel/lights/next_event.h"
#include "kernel/photons/sky_suns.h"

INLINE bool is_gradient(const FlatSky *sky) { return !sky->tape && !sky->pixels; }

/* Black if the sky is no gradient. */
INLINE Vecs gradient_radiance(const FlatSky *sky, Vecs direction) {
    return add_scaled(splat3(sky->middle), direction.y, splat3(sky->slope));
}

INLINE Vecs formula_radiance(const FlatTape *tape, Registers *registers, uint32_t vector) {
    return clamp_color(tape_result(tape, registers, vector), splat(MOST_RADIANCE));
}

/* Whether a bounce of this pdf spreads over several of the sky's pixels. Such a one samples the
 * sky, and takes each pixel for a patch of one colour, which is just what the table describes. The
 * camera, mirrors and what is nearly a mirror would show those patches, so they blend them. */
INLINE Mask blurs_sky(const SkyTable *table, Floats pdf) {
    float pixels_in_unit_angle = (float)table->width * (float)table->height / (2 * PI * PI);
    return (pdf > 0) & (pdf < 10 + 0.25F * pixels_in_unit_angle);
}

/* Queues a shadow ray for each of the chosen paths. A formula is worked out later, for those that
 * get through. */
APART void queue_sky_shadows(const FlatWorld *world, const FlatView *view, Paths paths,
                             const Scatterer *scatterer, Mask chosen, uint32_t depth,
                             Workspace *space) {
    const FlatSky *sky = &view->sky;
    SkySample drawn = sample_sky(sky, sample_2d(sampler_of(&paths), depth, DIM_SKY));
    LightSample sample = {drawn.direction, splat(INFINITY), drawn.pdf, {0}};
    Floats pdf;
    ShadowRays shadows =
        shadow_rays_along(world, &paths, scatterer, &sample, splat_word(0), depth, &pdf);
    if (sky->pixels) shadows.contribution = mul(shadows.contribution, sky_pixels(sky, drawn.cells));
    Mask is_caustic = casts_on_receiver(view->caustics, paths.history, scatterer->bsdf.materials);
    if (any(is_caustic))
        chosen &= ~(is_caustic & is_sky_sun(view->caustics, drawn.direction, drawn.pdf));
    send_shadow_rays(world, space, &space->sky_shadows, scatterer->bsdf.surface, &shadows,
                     chosen & blurs_sky(&sky->table, pdf));
}

/* Multiplies the contribution of each of the queue's rays by the formula's radiance along it. */
INLINE void apply_formula(const FlatTape *tape, Registers *registers, ShadowQueue *queue) {
    for (uint32_t first = 0, count = queue->rays.count; first < count; first += TAPE_POINTS) {
        uint32_t points = block_points(first, count);
        for (uint32_t v = 0; v * LANES < points; v++)
            set_inputs(registers, RT_INPUT_X, v, load3(queue->rays.direction, first + v * LANES));
        run_tape_at_points(tape, registers, points);
        for (uint32_t v = 0; v * LANES < points; v++)
            scale_contributions(queue, first + v * LANES, formula_radiance(tape, registers, v));
    }
}

/* Adds the sky's light to the slots of the queue's rays, which bring back their share of it. */
INLINE void add_sky_light(const FlatSky *sky, ShadowQueue *queue, Workspace *space) {
    if (sky->tape) apply_formula(sky->tape, registers_of(&space->tracer), queue);
    for (uint32_t at = 0, count = queue->rays.count; at < count; at += LANES)
        add_light(space, load_words(&queue->slot[at]), lanes_in_use(at, count),
                  load3(queue->contribution, at));
}

/* Adds the light of the queued shadow rays that reach the sky, and empties the queue. */
APART void trace_sky_shadows(const FlatWorld *world, const FlatSky *sky, Workspace *space) {
    ShadowQueue *queue = &space->sky_shadows;
    transmit(world, &space->tracer, queue, TRANSMIT);
    drop_blocked(world, queue);
    add_sky_light(sky, queue, space);
    queue->rays.count = 0;
}

/* Lanes that are not chosen all look at one place, so that they cost no cache miss. */
INLINE Square only_for(Mask chosen, Square place) {
    return (Square){zero_unless(chosen, place.u), zero_unless(chosen, place.v)};
}

/* The table never draws a pixel that is dimmer than its level, and most are. */
INLINE Mask may_be_drawn(const FlatSky *sky, Vecs pixels) {
    if (!sky->pixels) return ~(Mask){0};
    return sum_of(pixels) >= 0.999F * sky->table.level * sky->strength;
}

/* For paths that meet the sky: its pixels, if it has any, times the share that counts. Photons take
 * each pixel for a patch too, so paths that leave the sun to them must not blend it in. */
INLINE Vecs share_of_sky(const FlatSky *sky, const FlatCaustics *caustics, Vecs direction,
                         Floats pdf, Mask chosen, Mask is_caustic) {
    Vecs share = grey(splat(1));
    Mask blurs = blurs_sky(&sky->table, pdf);
    if (!sky->pixels && !(sky->table.rows && any(chosen & (blurs | is_caustic)))) return share;
    Square place = only_for(chosen, place_on_map(direction, sky->turn));
    if (sky->pixels) share = sky_pixels(sky, cells_at(&sky->table, place));
    if (sky->pixels && any(chosen & ~(blurs | is_caustic)))
        share = choose3(blurs | is_caustic, share, blend_sky_pixels(sky, place));
    Mask has_pdf = chosen & (blurs | is_caustic) & may_be_drawn(sky, share);
    if (!sky->table.rows || !any(has_pdf)) return share;
    Floats other_pdf = zero_unless(has_pdf, sky_pdf(&sky->table, only_for(has_pdf, place)));
    if (any(is_caustic))
        share =
            choose3(is_caustic & is_sky_sun(caustics, direction, other_pdf), grey(splat(0)), share);
    return scale(share, choose(blurs, mis_weight(pdf, other_pdf), splat(1)));
}

/* Lights the paths that hit nothing, under a sky that is no gradient. They are gathered first, so
 * that a formula runs on full blocks. */
APART void light_missed_paths(const FlatSky *sky, const FlatCaustics *caustics, Workspace *space) {
    const PathQueue *paths = &space->paths;
    ShadowQueue *queue = &space->escaped;
    if (!paths->has_history || (caustics && caustics->sky_suns.count == 0)) caustics = NULL;
    for (uint32_t at = 0, count = paths->rays.count; at < count; at += LANES) {
        Mask missed = missed_at(&paths->rays, at);
        uint32_t bits = bits_of(missed), to = queue->rays.count;
        if (!bits) continue;
        Vecs direction = load3(paths->rays.direction, at);
        Mask is_caustic = is_left_to_photons(caustics, load_words(&paths->history[at]));
        Vecs share = share_of_sky(sky, caustics, direction,
                                  paths->samples_lights ? load(&paths->pdf[at]) : splat(0), missed,
                                  is_caustic);
        pack_vecs(queue->rays.direction, to, direction, bits);
        pack_vecs(queue->contribution, to, mul(load3(paths->throughput, at), share), bits);
        store_packed(&queue->slot[to], load_words(&paths->slot[at]), bits);
        queue->rays.count += count_bits(bits);
    }
    add_sky_light(sky, queue, space);
    queue->rays.count = 0;
}
