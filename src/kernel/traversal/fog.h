/* A ray's way through volumes, one at a time.
 *
 * No path remembers what fog it is in. The crossings of a boundary that lie ahead of a ray tell
 * whether it starts inside, so a camera may stand anywhere and a boundary may coincide with a
 * surface.
 *
 * Where the crossings are too many to hold, the ray goes through the volume again for the next
 * ones. So the first of `distances` is no crossing, but how far it has come already. */
#pragma once

#include "kernel/traversal/fog_colors.h"
#include <math.h>

/* The optical depth that light gets through before it scatters, for a uniform `u`. */
INLINE Floats sample_optical_depth(Floats u) { return -logarithm(1 - u); }

/* The part of each ray, up to `reach`, that is in the box around all the fog. */
INLINE Span span_in_volumes(const FlatWorld *world, Rays rays, Floats reach) {
    return span_in_box(&world->volumes.box, rays, (Span){splat(0), reach});
}

INLINE void note_crossing(const Traversal *traversal, size_t slot, float distance, bool goes_out) {
    Crossings *crossings = &traversal->stream->crossings[slot % STREAM_RAYS];
    if (distance <= crossings->distances[0]) return;
    crossings->winding += goes_out ? 1 : -1;
    uint32_t at = crossings->count + 1;
    for (; at > 1 && fabsf(crossings->distances[at - 1]) > distance; at--)
        if (at < MAX_CROSSINGS) crossings->distances[at] = crossings->distances[at - 1];
    if (at < MAX_CROSSINGS) crossings->distances[at] = goes_out ? distance : -distance;
    crossings->count += crossings->count + 1 < MAX_CROSSINGS;
}

/* A volume that overlaps this one may still scatter the ray sooner, by a draw of its own. */
INLINE Floats next_optical_depth(Floats last, uint32_t volume) {
    return sample_optical_depth(uniform_of(mix((Words)last + volume)));
}

INLINE void end_in_fog(RayQueue *queue, size_t ray, uint32_t volume, float distance) {
    queue->optical_depth[ray] = next_optical_depth(splat(queue->optical_depth[ray]), volume)[0];
    queue->distance[ray] = distance;
    queue->shape[ray] = shape_ref(KIND_FOG, volume);
}

typedef struct {
    float from, to;
} Stretch;

/* The next part of the ray that is in the fog. False if there is none within its distance. */
INLINE bool next_stretch(const Traversal *traversal, size_t slot, const FlatFog *fog,
                         Stretch *stretch) {
    Crossings *crossings = &traversal->stream->crossings[slot % STREAM_RAYS];
    float reach = traversal->queue->distance[traversal->first + slot % STREAM_RAYS];
    while (crossings->passed < crossings->count && crossings->distances[0] < reach) {
        float crossing = crossings->distances[++crossings->passed];
        bool inside = (uint32_t)crossings->winding & fog->inside;
        *stretch =
            (Stretch){crossings->distances[0], fabsf(crossing) < reach ? fabsf(crossing) : reach};
        crossings->winding -= crossing > 0 ? 1 : -1;
        crossings->distances[0] = stretch->to;
        if (inside) return true;
    }
    return false;
}

INLINE void skip_rest_of_volume(const Traversal *traversal, size_t slot) {
    traversal->stream->crossings[slot % STREAM_RAYS].distances[0] = INFINITY;
}

INLINE void leave_volume(const Traversal *traversal, size_t slot) {
    size_t ray = slot % STREAM_RAYS;
    Crossings *crossings = &traversal->stream->crossings[ray];
    if (crossings->count + 1 == MAX_CROSSINGS &&
        crossings->distances[0] < traversal->queue->distance[traversal->first + ray])
        push_step(traversal, ray, ref_make(KIND_INSTANCE, traversal->stream->instance[slot]));
    else
        crossings->distances[0] = 0;
    crossings->winding = 0;
    crossings->count = crossings->passed = 0;
}

INLINE const FlatFog *fog_around(const Traversal *traversal, size_t slot) {
    return shape_record(traversal->top, shape_ref(KIND_FOG, traversal->stream->instance[slot]));
}

INLINE bool ends_ray(const Traversal *traversal, size_t slot, Stretch stretch) {
    return traversal->goal == FIND_FOG_AT_END && stretch.from < stretch.to &&
           stretch.to == traversal->queue->distance[traversal->first + slot % STREAM_RAYS];
}

/* Whether it takes the place of the volumes before it; see find_fog_at_ends. */
INLINE Mask is_drawn_at_end(Words seed, uint32_t volume, Floats share, Floats fullness) {
    return uniform_of(mix(~seed + volume)) * fullness < share;
}

INLINE void note_fog_at_end(const Traversal *traversal, size_t slot, float share) {
    RayQueue *queue = traversal->queue;
    size_t ray = traversal->first + slot % STREAM_RAYS;
    uint32_t volume = traversal->stream->instance[slot];
    queue->fullness[ray] += share;
    if (is_drawn_at_end(splat_word(queue->seed[ray]), volume, splat(share),
                        splat(queue->fullness[ray]))[0])
        queue->shape[ray] = shape_ref(KIND_FOG, volume);
}

INLINE bool is_sought(Goal goal, const FlatFog *fog) {
    if (goal == FIND_GLOW) return glows(fog);
    return goal == FIND_FOG_ODDS ? fog->is_colored : fog->density > 0;
}

/* Fog that casts no shadow still glows. */
INLINE bool is_fog_unseen(const Traversal *traversal, const FlatFog *fog, size_t ray) {
    if (!has_hidden(traversal->world)) return false;
    uint32_t unseen = material_at(traversal->top, fog->header.material)->traits &
                      unseen_traits(traversal->queue->sight[ray]);
    return traversal->goal == FIND_GLOW ? unseen & HIDDEN_FROM_VIEW : unseen;
}

/* For a ray that has found all the crossings of one volume. Varying fog is a step of its own, and
 * so is glow. */
INLINE void pass_through_fog(const Traversal *traversal, size_t slot) {
    const FlatFog *fog = fog_around(traversal, slot);
    RayQueue *queue = traversal->queue;
    size_t ray = traversal->first + slot % STREAM_RAYS;
    FogColors *colors = &traversal->stream->colors;
    if (!is_sought(traversal->goal, fog) || is_fog_unseen(traversal, fog, ray)) {
        skip_rest_of_volume(traversal, slot);
    } else if (fog->tape || traversal->goal == FIND_GLOW) {
        push_step(traversal, slot % STREAM_RAYS, ref_make(KIND_FOG, 0));
        return;
    }
    float density = fog->density;
    if (fog->is_colored)
        density = leading(traversal->goal, even_density(fog), splat_word(colors->channel[ray]))[0];
    for (Stretch stretch; next_stretch(traversal, slot, fog, &stretch);) {
        float length = stretch.to - stretch.from, depth = density * length;
        if (traversal->goal == FIND_FOG_HIT && depth > queue->optical_depth[ray]) {
            end_in_fog(queue, ray, traversal->stream->instance[slot],
                       stretch.from + queue->optical_depth[ray] / density);
            skip_rest_of_volume(traversal, slot);
            break;
        }
        queue->optical_depth[ray] -= depth;
        if (fog->is_colored)
            add_excess(colors, ray,
                       scale(sub(even_density(fog), grey(splat(density))), splat(length)), 0);
        if (ends_ray(traversal, slot, stretch)) note_fog_at_end(traversal, slot, 1);
    }
    leave_volume(traversal, slot);
}
