/* Lists the stretches of rays that lie in fog that glows. A ray may have any number, so the search
 * stops whenever it has some, and goes on when they have been used:
 *
 *     GlowSearch search = {world, stream, rays};
 *     for (Stretches some; next_stretches(&search, &some);) ...
 *
 * Meanwhile the stream's registers are free, and the rays must stay as they are. */
#pragma once

#include "kernel/csg/csg.h"
#include "kernel/traversal/fog_values.h"
#include "kernel/traversal/loose_fog.h"

/* The lanes that are not live have a ray and a volume all the same. */
typedef struct {
    Words ray, volume;
    Floats from, to;
    Mask live;
} Stretches;

typedef struct {
    const FlatWorld *world;
    RayStream *stream;
    RayQueue *rays;
    const uint32_t *lights; /* or NULL: for each ray, the light whose volume alone it looks for */

    uint32_t first, end; /* the rays in hand */
    uint32_t volume;     /* in hand, if they are loose */
    uint32_t count, taken;
} GlowSearch;

INLINE Mask is_wanted(const GlowSearch *search, const FlatFog *fog, uint32_t ray) {
    Mask all = splat_word(glows(fog)) != 0;
    if (!search->lights) return all;
    return all & (load_words(&search->lights[ray]) == light_of_fog(&search->world->lights, fog));
}

INLINE void list_loose_stretches(GlowSearch *search) {
    const FlatWorld *world = search->world;
    const RayQueue *rays = search->rays;
    StretchList *list = &search->stream->stretches;
    for (; search->volume < world->volumes.loose_count; search->volume++, search->end = 0) {
        const FlatFog *fog = volume_at(world->fog, search->volume);
        for (; glows(fog) && search->end < rays->count; search->end += LANES) {
            uint32_t at = search->end, to = search->count;
            if (to + LANES > POOL) return;
            Span span = span_in_volume(world->fog, search->volume, load_rays(rays, at));
            span = (Span){maximum(splat(0), span.enter),
                          minimum(load(&rays->distance[at]), span.leave)};
            uint32_t bits = bits_of(lanes_in_use(at, rays->count) & is_wanted(search, fog, at) &
                                    (span.enter < span.leave));
            store_packed(&list->ray[to], lane_numbers() + at, bits);
            store_words(&list->volume[to], splat_word(search->volume));
            store_packed(&list->from[to], (Words)span.enter, bits);
            store_packed(&list->to[to], (Words)span.leave, bits);
            search->count += count_bits(bits);
        }
    }
}

/* The next one of each ray that has found all the crossings of a volume, with like tapes together.
 */
INLINE void list_next_stretches(GlowSearch *search, const Traversal *traversal) {
    Steps *steps = &search->stream->waiting[KIND_FOG];
    StretchList *list = &search->stream->stretches;
    const void *tapes[STREAM_RAYS];
    for (uint32_t i = 0; i < steps->count; i++)
        tapes[i] = fog_around(traversal, steps->slot[i] + STREAM_RAYS)->emit_tape;
    for (uint32_t i = 0; i < steps->count;) i = gather_alike(steps, tapes, i);
    for (uint32_t i = 0; i < steps->count; i++) {
        uint32_t slot = steps->slot[i] + STREAM_RAYS, ray = search->first + steps->slot[i];
        const FlatFog *fog = fog_around(traversal, slot);
        if (!is_wanted(search, fog, ray)[0]) skip_rest_of_volume(traversal, slot);
        Stretch stretch;
        if (!next_stretch(traversal, slot, fog, &stretch)) continue;
        list->ray[search->count] = ray;
        list->volume[search->count] = search->stream->instance[slot];
        list->from[search->count] = stretch.from;
        list->to[search->count++] = stretch.to;
    }
}

APART void list_stretches(GlowSearch *search) {
    uint32_t total = search->rays->count;
    Traversal traversal =
        traversal_of(FIND_GLOW, true, search->world, search->stream, search->rays, search->first);
    if (search->end == 0) start_stacks(&traversal, total);
    for (list_next_stretches(search, &traversal); search->count == 0;
         list_next_stretches(search, &traversal)) {
        if (!take_slow_steps(&traversal)) {
            if (search->end == total) return;
            traversal.first = search->first = search->end;
            search->end = total - search->end < STREAM_RAYS ? total : search->end + STREAM_RAYS;
            start_stream(&traversal, search->end - search->first);
        }
        take_quick_steps(&traversal);
    }
}

INLINE Rays rays_of_stretches(const GlowSearch *search, const Stretches *some) {
    return (Rays){gather3(search->rays->origin, some->ray),
                  gather3(search->rays->direction, some->ray)};
}

INLINE Floats times_of_stretches(const GlowSearch *search, const Stretches *some) {
    return search->world->moves ? gather_floats(search->rays->time, some->ray) : splat(0);
}

/* So that no sample goes to the dark parts of a loose boundary. */
APART void keep_to_lit_boxes(const GlowSearch *search, Stretches *some) {
    const FlatGeometry *all = search->world->fog;
    Rays rays = rays_in_volumes(all, some->volume, times_of_stretches(search, some),
                                rays_of_stretches(search, some));
    Places records = places_in(all->records[KIND_FOG], sizeof(FlatFog), some->volume);
    Span span = span_between(first_three(gather4(&records, offsetof(FlatFog, lit.low))),
                             first_three(gather4(&records, offsetof(FlatFog, lit.high))), rays,
                             (Span){some->from, some->to});
    some->live &= span.enter < span.leave;
    some->from = choose(some->live, span.enter, some->from);
    some->to = choose(some->live, span.leave, some->from);
}

INLINE bool next_stretches(GlowSearch *search, Stretches *some) {
    if (search->taken >= search->count) {
        search->count = search->taken = 0;
        if (search->world->volumes.loose_count)
            list_loose_stretches(search);
        else
            list_stretches(search);
        if (search->count == 0) return false;
    }
    const StretchList *list = &search->stream->stretches;
    Mask live = lanes_in_use(search->taken, search->count);
    Words at = ((Words)live & lane_numbers()) + search->taken;
    *some = (Stretches){gather_words(list->ray, at), gather_words(list->volume, at),
                        gather_floats(list->from, at), gather_floats(list->to, at), live};
    search->taken += LANES;
    if (search->world->volumes.traits & FOG_VARYING_GLOW) keep_to_lit_boxes(search, some);
    return true;
}

/* What they emit at `count` distances along their rays. */
INLINE void glow_on_stretches(const GlowSearch *search, const Stretches *some,
                              const Floats *distances, uint32_t count, Vecs *values) {
    glow_at(search->world->fog, some->volume, rays_of_stretches(search, some),
            times_of_stretches(search, some), distances, count, &search->stream->registers, values);
}
