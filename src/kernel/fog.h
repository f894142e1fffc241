/* A ray's way through volumes, one at a time.
 *
 * No path remembers what fog it is in. The crossings of a boundary that lie ahead of a ray tell
 * whether it starts inside, so a camera may stand anywhere and a boundary may coincide with a
 * surface.
 *
 * Where the crossings are too many to hold, the ray goes through the volume again for the next
 * ones. So the first of `distances` is no crossing, but how far it has come already. */
#pragma once

#include "kernel/flock.h"
#include "kernel/functions.h"
#include "kernel/sampler.h"
#include <math.h>

/* The optical depth that light gets through before it scatters, for a uniform `u`. */
INLINE Floats stamina_for(Floats u) { return -logarithm(1 - u); }

INLINE void note_crossing(const Walk *walk, size_t slot, float distance, Ref shape) {
    Crossings *crossings = &walk->flock->crossings[slot % FLOCK];
    if (distance <= crossings->distances[0]) return;
    const Skin *skin = shape_record(model_in(walk, slot), shape);
    bool goes_out = (shape ^ skin->frame) & 1;
    crossings->winding += goes_out ? 1 : -1;
    uint32_t at = crossings->count + 1;
    for (; at > 1 && fabsf(crossings->distances[at - 1]) > distance; at--)
        if (at < MAX_CROSSINGS) crossings->distances[at] = crossings->distances[at - 1];
    if (at < MAX_CROSSINGS) crossings->distances[at] = goes_out ? distance : -distance;
    crossings->count += crossings->count + 1 < MAX_CROSSINGS;
}

/* A volume that overlaps this one may still scatter the ray sooner, by a draw of its own. */
INLINE void end_in_fog(RayQueue *queue, size_t ray, uint32_t volume, float distance) {
    Words draw = mix(splat_word((Cell){.number = queue->stamina[ray]}.word + volume));
    queue->stamina[ray] = stamina_for(to_floats(draw >> 8) * 0x1p-24F)[0];
    queue->distance[ray] = distance;
    queue->shape[ray] = shape_ref(KIND_FOG, volume);
}

/* For a ray that has found all the crossings of one volume. */
INLINE void pass_through_fog(const Walk *walk, size_t slot) {
    Crossings *crossings = &walk->flock->crossings[slot % FLOCK];
    uint32_t volume = walk->flock->instance[slot];
    const FlatFog *fog = shape_record(walk->top, shape_ref(KIND_FOG, volume));
    RayQueue *queue = walk->queue;
    size_t ray = walk->first + slot % FLOCK;
    float from = crossings->distances[0];
    for (uint32_t i = 1; i <= crossings->count && from < queue->distance[ray]; i++) {
        float to = fabsf(crossings->distances[i]);
        if (to > queue->distance[ray]) to = queue->distance[ray];
        float depth = (uint32_t)crossings->winding & fog->inside ? fog->density * (to - from) : 0;
        if (walk->goal == FIND_FOG_HIT && depth > queue->stamina[ray]) {
            end_in_fog(queue, ray, volume, from + queue->stamina[ray] / fog->density);
            from = INFINITY;
            break;
        }
        queue->stamina[ray] -= depth;
        crossings->winding -= crossings->distances[i] > 0 ? 1 : -1;
        from = to;
    }
    bool has_more = crossings->count + 1 == MAX_CROSSINGS && from < queue->distance[ray];
    if (has_more) push_step(walk, slot % FLOCK, ref_make(KIND_INSTANCE, volume));
    crossings->distances[0] = has_more ? from : 0;
    crossings->winding = 0;
    crossings->count = 0;
}
