/* Follows each hit through its instances to the records that describe it. */
#pragma once

#include "kernel/flat/tape.h"
#include "kernel/rays.h"
#include "kernel/shapes/transform_stack.h"

typedef struct {
    Words shape;
    const FlatGeometry *geometries[LANES]; /* that hold the shapes */
    Places records, materials;
    Words material, light, object_space,
        face;   /* the shapes' headers, with what the instances add */
    Words tint; /* which a shape that is no pair has in place of a face */
    TransformStacks stacks[MAX_LEVELS];
    uint32_t levels; /* of those, that any lane uses */
} Lookup;

/* Returns the material that the outermost instance with one puts on the shape, or 0. */
INLINE Ref follow_instance_path(Lookup *lookup, const FlatWorld *world, const RayQueue *queue,
                                uint32_t at, uint32_t lane) {
    const FlatGeometry *geometry = lookup->geometries[lane];
    bool on_surface = ref_kind(lookup->shape[lane]) < KIND_INSTANCE;
    Ref material = 0;
    for (uint32_t level = 0; level < world->levels; level++) {
        uint32_t number = on_surface ? queue->instance_path[level][at + lane] : 0;
        lookup->stacks[level].count[lane] = 0;
        if (!number) continue;
        const FlatInstance *instance = instance_at(geometry, number - 1);
        lookup->stacks[level].first[lane] = geometry->transforms + instance->first_transform;
        lookup->stacks[level].count[lane] = instance->transform_count;
        lookup->light[lane] += instance->first_light;
        if (!material) {
            material = instance->material;
            lookup->materials.at[lane] = material_at(geometry, material);
        }
        if (level >= lookup->levels) lookup->levels = level + 1;
        geometry = instance->geometry;
    }
    lookup->geometries[lane] = geometry;
    return material;
}

/* Asks for the records of the hits from `first` up to `end`, then for the faces that those name,
 * and then for their vertices. So the waits for each overlap. */
INLINE void prefetch_records(const FlatWorld *world, const RayQueue *queue, uint32_t first,
                             uint32_t end) {
    const FlatGeometry *geometries[TAPE_POINTS];
    const ShapeHeader *headers[TAPE_POINTS];
    uint32_t count = 0, smooth = 0;
    for (uint32_t at = first; at < end; at++) {
        if (ref_kind(queue->shape[at]) >= KIND_INSTANCE) continue;
        const FlatGeometry *geometry = world->top;
        for (uint32_t level = 0; level < world->levels && queue->instance_path[level][at]; level++)
            geometry = instance_at(geometry, queue->instance_path[level][at] - 1)->geometry;
        const char *record = shape_record(geometry, queue->shape[at]);
        __builtin_prefetch(record);
        __builtin_prefetch(record + sizeof(FlatPair) - 1);
        if (ref_kind(queue->shape[at]) != KIND_PAIR) continue;
        geometries[count] = geometry;
        headers[count++] = (const void *)record;
    }
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&geometries[i]->faces[headers[i]->face]);
        smooth |= headers[i]->face;
    }
    for (uint32_t i = 0; smooth && i < count; i++)
        for (size_t corner = 0; corner < 4; corner++)
            __builtin_prefetch(
                &geometries[i]->vertices[geometries[i]->faces[headers[i]->face].corners[corner]]);
}

INLINE void look_up_hits(Lookup *lookup, const FlatWorld *world, const RayQueue *queue, uint32_t at,
                         Mask live) {
    lookup->shape = choose_words(live, load_words(&queue->shape[at]), splat_word(NO_SHAPE));
    lookup->light = lookup->material = splat_word(0);
    lookup->levels = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        lookup->geometries[lane] =
            ref_kind(lookup->shape[lane]) == KIND_FOG ? world->fog : world->top;
        Ref material = world->levels ? follow_instance_path(lookup, world, queue, at, lane) : 0;
        const FlatGeometry *geometry = lookup->geometries[lane];
        const ShapeHeader *header = lookup->records.at[lane] =
            shape_record(geometry, lookup->shape[lane]);
        if (material)
            lookup->material[lane] = material;
        else
            lookup->materials.at[lane] = material_at(geometry, header->material);
    }
    Floats4 headers = gather4(&lookup->records, 0);
    lookup->material = choose_words(lookup->material == 0, (Words)headers.x, lookup->material);
    lookup->light += (Words)headers.y;
    lookup->object_space = (Words)headers.z;
    lookup->face = (Words)headers.w & (Words)of_kind(lookup->shape, KIND_PAIR);
    lookup->tint = (Words)headers.w ^ lookup->face;
}
