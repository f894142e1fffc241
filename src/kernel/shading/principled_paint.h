/* From the principled material's fields and maps to each hit's layers. */
#pragma once

#include "kernel/shading/maps.h"

/* Without their maps. Lanes of other materials get harmless ones. */
APART void gather_fields(const Places *materials, Principleds *fields) {
    static const FlatPrincipled none = {.amounts[FIELD_IOR] = 1};
    Places places;
    for (int lane = 0; lane < LANES; lane++) {
        const FlatPrincipled *own = ((const FlatMaterial *)materials->at[lane])->principled;
        places.at[lane] = own ? own : &none;
    }
    Floats4 first = gather4(&places, offsetof(FlatPrincipled, amounts)),
            second = gather4(&places, offsetof(FlatPrincipled, amounts[4])),
            third = gather4(&places, offsetof(FlatPrincipled, emit));
    *fields = (Principleds){
        {first.x, first.y, first.z, first.w, second.x, second.y}, first_three(third), third.w > 0};
}

INLINE void take_field(Principleds *fields, PrincipledField field, Mask mapped, Vecs value) {
    if (field == FIELD_EMIT) {
        fields->emit = choose3(mapped, clamp_color(value, splat(MOST_RADIANCE)), fields->emit);
        return;
    }
    Floats held = field == FIELD_IOR ? clamp(sum_of(value) / 3, splat(1), splat(MOST_IOR))
                                     : clamp(sum_of(value) / 3, splat(0), splat(1));
    fields->amounts[field] = choose(mapped, held, fields->amounts[field]);
}

INLINE void paint_field(const MappedHits *mapped_hits, PrincipledField field, Registers *registers,
                        Shading hits[TAPE_VECTORS]) {
    Vecs values[TAPE_VECTORS];
    Points mapped = look_up_map(mapped_hits, field, registers, values);
    for (uint32_t v = 0; mapped && v < TAPE_VECTORS; v++)
        if (lanes_of(mapped, v))
            take_field(&hits[v].fields, field, mask_of_lanes(lanes_of(mapped, v)), values[v]);
}

/* For the block of the queue's hits from `first` on, once their colours and normals are final. */
APART void apply_layers(const MappedHits *mapped_hits, const RayQueue *queue, uint32_t first,
                        Registers *registers, Shading hits[TAPE_VECTORS]) {
    for (PrincipledField field = 0; field <= FIELD_EMIT; field++)
        if (field != FIELD_ALPHA) paint_field(mapped_hits, field, registers, hits);
    for (uint32_t v = 0; v < TAPE_VECTORS && first + v * LANES < queue->count; v++)
        if (hits[v].is_layered)
            lay_layers(&hits[v].layers, &hits[v].fields, &hits[v].materials.color, &hits[v].surface,
                       load3(queue->direction, first + v * LANES));
}
