/* Surfaces that have an alpha, called sheets here. The search knows nothing of them: a ray that
 * hits one and passes it starts again behind it, in a queue of its own. The first ray then gets the
 * hit at which that ends, with the whole distance, so no later stage can tell.
 *
 * To a shadow ray, a pane of thin, sharp glass is a sheet too. Paths bounce at one; see panes.h. */
#pragma once

#include "kernel/shading/shading.h"
#include "kernel/traversal/search_world.h"

typedef enum {
    SHEETS_BY_CHANCE, /* it stops where the share that gets through falls to its random stamina */
    SHEETS_BY_HALF, /* each sheet is taken as solid from an alpha of a half, and as absent below */
    SHEETS_DIM,     /* for a shadow ray, whose stamina becomes the share that gets through */
    SHEETS_SKIPPED, /* it passes all that are nearer than its stamina */
} CutoutRule;

#define FAINTEST_SHADOW_RAY 0x1p-24F
enum { MAX_SHEETS = 4096 }; /* along one ray; the next is solid */

INLINE const FlatMaterial *material_of_hit(const FlatWorld *world, const RayQueue *queue,
                                           uint32_t at) {
    const FlatGeometry *geometry = world->top;
    for (uint32_t level = 0; level < world->levels && queue->instance_path[level][at]; level++) {
        const FlatInstance *instance = instance_at(geometry, queue->instance_path[level][at] - 1);
        if (instance->material) return material_at(geometry, instance->material);
        geometry = instance->geometry;
    }
    const ShapeHeader *header = shape_record(geometry, queue->shape[at]);
    return material_at(geometry, header->material);
}

/* What counts as a sheet under a rule. */
INLINE uint32_t sorts_of_sheet(const FlatWorld *world, CutoutRule rule) {
    return SOME_CUTOUT | (rule >= SHEETS_DIM ? world->kinds & SOME_THIN_DIELECTRIC : 0);
}

INLINE bool hits_sheet(const FlatWorld *world, const RayQueue *queue, uint32_t at, uint32_t sorts) {
    return queue->shape[at] != NO_SHAPE && is_among(material_of_hit(world, queue, at), sorts);
}

INLINE Floats plain_alphas(const FlatWorld *world, const RayQueue *queue, uint32_t at) {
    Floats alphas = splat(1);
    for (uint32_t lane = 0; lane < LANES && at + lane < queue->count; lane++)
        if (hits_sheet(world, queue, at + lane, SOME_CUTOUT))
            alphas[lane] =
                material_of_hit(world, queue, at + lane)->principled->amounts[FIELD_ALPHA];
    return alphas;
}

/* For the block of hits from `first` on. They get their surfaces too, but no other maps. */
APART void find_alphas(const FlatWorld *world, const RayQueue *queue, uint32_t first,
                       Registers *registers, Shading hits[TAPE_VECTORS],
                       Floats alphas[TAPE_VECTORS]) {
    MappedHits mapped_hits;
    mapped_hits.with_normal_mapping = false;
    sketch_block(world, queue, first, registers, &mapped_hits, hits);
    Patches textures;
    sort_by_map(&mapped_hits, FIELD_ALPHA, &textures);
    Vecs values[TAPE_VECTORS];
    for (uint32_t v = 0; v < TAPE_VECTORS; v++)
        values[v] = grey(plain_alphas(world, queue, first + v * LANES));
    look_up_textures(&textures, mapped_hits.where, AS_ALPHA, registers, values);
    for (uint32_t v = 0; v < TAPE_VECTORS; v++)
        alphas[v] = clamp(sum_of(values[v]) / 3, splat(0), splat(1));
}

/* For the block of shadow rays from `first` on. What a pane lets through is split in two: its
 * largest share lowers the alpha, and its hue goes to the source's tint. */
APART void look_through_panes(const FlatWorld *world, RayStream *stream, uint32_t first,
                              Floats alphas[TAPE_VECTORS]) {
    Continuations *continuations = &stream->continuations;
    Shading hits[TAPE_VECTORS];
    shade_block(world, &continuations->rays, first, &stream->registers, hits);
    for (uint32_t v = 0, at = first; v < TAPE_VECTORS && at < continuations->rays.count;
         v++, at += LANES) {
        Vecs through =
            add_scaled(grey(1 - alphas[v]), alphas[v], straight_through(&hits[v].layers));
        Floats most = largest(through);
        alphas[v] = 1 - most;
        uint32_t bits = bits_of(lanes_in_use(at, continuations->rays.count) & (most > 0));
        for (; bits; bits &= bits - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(bits);
            for (size_t i = 0; i < 3; i++)
                continuations->tint[i][continuations->source[at + lane]] *=
                    component(through, i)[lane] / most[lane];
        }
    }
}

static void take_up_sheet_hits(const FlatWorld *world, Continuations *continuations,
                               const RayQueue *queue, CutoutRule rule) {
    uint32_t count = 0, sorts = sorts_of_sheet(world, rule);
    for (uint32_t at = 0; at < queue->count; at++) {
        if (!hits_sheet(world, queue, at, sorts)) continue;
        copy_ray(world, &continuations->rays, count, queue, at);
        continuations->source[count] = at;
        continuations->travelled[count] = 0;
        continuations->transmittance[count++] = 1;
    }
    continuations->rays.count = count;
}

/* To step past a sheet is to step past all that lies in its plane, such as the floor under a clear
 * box. So each ray first gets the nearest solid one of the loose shapes, which stands unless
 * something stops it sooner. */
static void find_backstops(const FlatWorld *world, Continuations *continuations, RayQueue *queue,
                           CutoutRule rule) {
    for (uint32_t at = 0; at < continuations->rays.count; at += LANES) {
        Mask live = lanes_in_use(at, continuations->rays.count);
        Words source = (Words)live & load_words(&continuations->source[at]);
        Floats reach = rule == SHEETS_DIM ? (Floats)gather_words(continuations->first_reach, source)
                                          : splat(INFINITY);
        Hits hits = hit_loose_shapes(world->top, load_rays(&continuations->rays, at), reach,
                                     sorts_of_sheet(world, rule));
        store(&continuations->reach[at], hits.distance);
        for (int lane = 0; lane < LANES && live[lane]; lane++) {
            queue->distance[source[lane]] = hits.distance[lane];
            queue->shape[source[lane]] = hits.shape[lane];
            clear_instance_path(world, queue, source[lane]);
        }
    }
}

INLINE void stop_at_hit(const FlatWorld *world, const Continuations *continuations, uint32_t at,
                        RayQueue *queue) {
    copy_hit(world, queue, continuations->source[at], &continuations->rays, at);
    queue->distance[continuations->source[at]] += continuations->travelled[at];
}

/* Packs the chosen rays from `kept` on, as they leave their sheets. That moves them a ray offset
 * off their lines, so their reach is cut by some more, lest one run into the light that it aims at.
 */
INLINE void step_past(const FlatWorld *world, Continuations *continuations, uint32_t at,
                      uint32_t kept, const Surface *surface, uint32_t bits) {
    RayQueue *rays = &continuations->rays;
    Rays before = load_rays(rays, at), after = leave_surface(surface, before.direction);
    Floats step = dot(sub(after.origin, before.origin), before.direction);
    Floats reach =
        maximum(load(&continuations->reach[at]) - step - 8 * surface->ray_offset, splat(0));
    store_rays(world, rays, kept, after, load_time(world, rays, at), bits);
    store_packed(&rays->distance[kept], (Words)reach, bits);
    store_packed(&continuations->reach[kept], (Words)reach, bits);
    store_packed(&continuations->travelled[kept],
                 (Words)(load(&continuations->travelled[at]) + step), bits);
    move_packed(continuations->transmittance, at, kept, bits);
    move_packed(continuations->source, at, kept, bits);
}

INLINE bool passes_sheet(Continuations *continuations, uint32_t at, float alpha, CutoutRule rule,
                         float *stamina) {
    if (rule == SHEETS_BY_HALF) return alpha < 0.5F;
    if (rule == SHEETS_SKIPPED)
        return continuations->travelled[at] + continuations->rays.distance[at] < *stamina;
    float transmittance = continuations->transmittance[at] *= 1 - alpha;
    if (rule == SHEETS_BY_CHANCE) return transmittance > *stamina;
    *stamina = transmittance;
    return transmittance > FAINTEST_SHADOW_RAY;
}

/* All the passers are at a sheet. Some stop there, and the rest are left behind it. */
static void judge_sheets(const FlatWorld *world, RayStream *stream, RayQueue *queue,
                         CutoutRule rule) {
    Continuations *continuations = &stream->continuations;
    Shading hits[TAPE_VECTORS];
    Floats alphas[TAPE_VECTORS];
    uint32_t count = continuations->rays.count, kept = 0;
    for (uint32_t at = 0, v = 0; at < count; at += LANES, v = (v + 1) % TAPE_VECTORS) {
        if (v == 0) find_alphas(world, &continuations->rays, at, &stream->registers, hits, alphas);
        if (v == 0 && rule == SHEETS_DIM && has_thin_dielectrics(world))
            look_through_panes(world, stream, at, alphas);
        uint32_t bits = 0;
        for (uint32_t lane = 0; lane < LANES && at + lane < count; lane++) {
            if (passes_sheet(continuations, at + lane, alphas[v][lane], rule,
                             &queue->stamina[continuations->source[at + lane]]))
                bits |= 1U << lane;
            else
                stop_at_hit(world, continuations, at + lane, queue);
        }
        step_past(world, continuations, at, kept, &hits[v].surface, bits);
        kept += count_bits(bits);
    }
    continuations->rays.count = kept;
}

/* Finds the passers' next hits, and keeps those that are at a sheet, unless it is the `last`. */
static void find_sheets(const FlatWorld *world, RayStream *stream, RayQueue *queue, CutoutRule rule,
                        bool last) {
    Continuations *continuations = &stream->continuations;
    RayQueue *rays = &continuations->rays;
    search_world(world, stream, rays, (Search){.bounded = true});
    uint32_t kept = 0, sorts = sorts_of_sheet(world, rule);
    for (uint32_t at = 0; at < rays->count; at++) {
        if (last || !hits_sheet(world, rays, at, sorts)) {
            if (rays->shape[at] != NO_SHAPE) stop_at_hit(world, continuations, at, queue);
            continue;
        }
        copy_ray(world, rays, kept, rays, at);
        continuations->source[kept] = continuations->source[at];
        continuations->travelled[kept] = continuations->travelled[at];
        continuations->reach[kept] = continuations->reach[at];
        continuations->transmittance[kept++] = continuations->transmittance[at];
    }
    rays->count = kept;
}

/* For a queue that has been searched. Shadow rays have hit any sheet, and must look for their
 * first. */
APART void pass_sheets(const FlatWorld *world, RayStream *stream, RayQueue *queue,
                       CutoutRule rule) {
    Continuations *continuations = &stream->continuations;
    take_up_sheet_hits(world, continuations, queue, rule);
    find_backstops(world, continuations, queue, rule);
    if (rule == SHEETS_DIM) {
        memcpy(continuations->rays.distance, continuations->reach,
               continuations->rays.count * sizeof(float));
        find_sheets(world, stream, queue, rule, false);
    }
    for (int passed = 1; continuations->rays.count > 0; passed++) {
        judge_sheets(world, stream, queue, rule);
        find_sheets(world, stream, queue, rule, passed == MAX_SHEETS);
    }
}
