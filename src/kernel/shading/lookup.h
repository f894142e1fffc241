/* Follows each hit through its instances to the records that describe it. */
#pragma once

#include "kernel/rays.h"
#include "kernel/shapes/chain.h"

typedef struct {
    Words shape;
    const FlatModel *models[LANES]; /* that hold the shapes */
    Places records, materials;
    Words material, light, frame, face; /* the shapes' skins, with what the instances add */
    Chains chains[MAX_LEVELS];
    uint32_t levels; /* of those, that any lane uses */
} Lookup;

/* Returns the material that the outermost instance with one puts on the shape, or 0. */
INLINE Ref follow_trail(Lookup *lookup, const FlatWorld *world, const RayQueue *queue, uint32_t at,
                        uint32_t lane) {
    const FlatModel *model = lookup->models[lane];
    bool on_surface = ref_kind(lookup->shape[lane]) < KIND_INSTANCE;
    Ref material = 0;
    for (uint32_t level = 0; level < world->levels; level++) {
        uint32_t number = on_surface ? queue->trail[level][at + lane] : 0;
        lookup->chains[level].count[lane] = 0;
        if (!number) continue;
        const FlatInstance *instance = instance_at(model, number - 1);
        lookup->chains[level].first[lane] = model->links + instance->first_link;
        lookup->chains[level].count[lane] = instance->link_count;
        lookup->light[lane] += instance->first_light;
        if (!material) {
            material = instance->material;
            lookup->materials.at[lane] = material_at(model, material);
        }
        if (level >= lookup->levels) lookup->levels = level + 1;
        model = instance->model;
    }
    lookup->models[lane] = model;
    return material;
}

INLINE void look_up_hits(Lookup *lookup, const FlatWorld *world, const RayQueue *queue, uint32_t at,
                         Mask live) {
    lookup->shape = choose_words(live, load_words(&queue->shape[at]), splat_word(NO_SHAPE));
    lookup->light = lookup->material = splat_word(0);
    lookup->levels = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        lookup->models[lane] = ref_kind(lookup->shape[lane]) == KIND_FOG ? world->fog : world->top;
        Ref material = world->levels ? follow_trail(lookup, world, queue, at, lane) : 0;
        const FlatModel *model = lookup->models[lane];
        const Skin *skin = lookup->records.at[lane] = shape_record(model, lookup->shape[lane]);
        if (material)
            lookup->material[lane] = material;
        else
            lookup->materials.at[lane] = material_at(model, skin->material);
    }
    Floats4 skins = gather4(&lookup->records, 0);
    lookup->material = choose_words(lookup->material == 0, (Words)skins.x, lookup->material);
    lookup->light += (Words)skins.y;
    lookup->frame = (Words)skins.z;
    lookup->face = (Words)skins.w;
}
