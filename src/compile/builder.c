#include "compile/builder.h"
#include "compile/bvh_tables.h"
#include "compile/overlap.h"
#include "compile/transform_stack.h"
#include <stdlib.h>

bool builder_open(Builder *builder, Space space, Cache *cache, RtError *error) {
    *builder = (Builder){.geometry = geometry_new(space, error), .cache = cache, .error = error};
    return builder->geometry != NULL;
}

Geometry *builder_close(Builder *builder, bool ok) {
    Geometry *geometry = builder->geometry;
    ok = ok && geometry_seal(geometry, builder->error) &&
         overlap_estimate(geometry, &builder->items, builder->error) &&
         bvh_tables_build(geometry, &builder->items, !builder->is_boundary && !builder->is_operand,
                          builder->cache, builder->error);
    free(builder->items.items);
    free(builder->materials.entries);
    if (!ok) geometry_free(geometry);
    return ok ? geometry : NULL;
}

/* The kernel reads its fields in place. A built-in one has no owners. */
static bool keep_material(Builder *builder, RtMaterial *material) {
    if (!material->fields && !builder->cache->keeps_materials) return true;
    if (material->references == 0) material = NULL;
    if (!list_add(&builder->geometry->kept, &material, sizeof(RtMaterial *), builder->error))
        return false;
    material_retain(material);
    return true;
}

/* The inside of a closed light that rays go through must not be sampled; see visibility/hidden.h.
 */
static FlatMaterial flat_material(const RtMaterial *material, uint32_t hidden) {
    FlatMaterial flat = material->flat;
    flat.traits |= hidden | (hidden & TRAIT_CLOSED ? TRAIT_ONE_SIDED : 0);
    return flat;
}

static bool add_material(Builder *builder, const RtMaterial *material, uint32_t hidden, Ref *ref) {
    *ref = 0;
    if (!material) return true;
    uint64_t *known =
        table_value(&builder->materials, material_key(material) + hidden, builder->error);
    if (!known) return false;
    if (!*known) {
        List *materials = &builder->geometry->materials;
        FlatMaterial flat = flat_material(material, hidden);
        builder->geometry->needs.traits |= flat.traits;
        *known =
            material_ref(material->kind, material_has_maps(material), (uint32_t)materials->count);
        if (!list_add(materials, &flat, sizeof flat, builder->error) ||
            !keep_material(builder, (RtMaterial *)material))
            return false;
    }
    *ref = (Ref)*known;
    return true;
}

static bool is_same(const Transform *a, const Transform *b) {
    return rt_equal(a->offset, b->offset) && rt_equal(a->x, b->x) && rt_equal(a->y, b->y) &&
           rt_equal(a->z, b->z);
}

/* The members of a group come one after another, and so share a frame. */
static bool add_object_space(Builder *builder, const Placement *placement) {
    Transform placed = placement_at(placement, 0);
    if (is_same(&placed, &builder->last_placement)) return true;
    builder->last_placement = placed;
    placed = space_after(&builder->geometry->space, &placed);
    Transform way_back = transform_inverse(&placed);
    ObjectSpace object_space;
    write_rows(object_space.rows, &way_back, way_back.offset);
    return list_add(&builder->geometry->object_spaces, &object_space, sizeof object_space,
                    builder->error);
}

bool builder_header(Builder *builder, const RtMaterial *own, const Placement *placement,
                    ShapeHeader *header) {
    *header = (ShapeHeader){0};
    builder->tag = placement->tag ? placement->tag : builder->cut.finish.tag;
    if (placement->is_transformed) {
        if (!add_object_space(builder, placement)) return false;
        header->object_space = 2 * (uint32_t)(builder->geometry->object_spaces.count - 1);
    }
    header->object_space += builder->cut.is_inside_out;
    if (!own) own = builder->cut.finish.material;
    if (!own && placement->hidden) own = &DEFAULT_MATERIAL;
    return add_material(builder, placement->material ? placement->material : own, placement->hidden,
                        &header->material);
}

static void *add_item(Builder *builder, Kind kind, Ref ref, Box box) {
    if (builder->items.count == MAX_ITEMS) {
        error_set(builder->error,
                  "'world' has too many different shapes: the limit is %d (a group that is used "
                  "many times counts once)",
                  MAX_ITEMS);
        return NULL;
    }
    BvhItem *item = list_extend(&builder->items, 1, sizeof *item, builder->error);
    if (!item) return NULL;
    item->box = box;
    item->shape = ref;
    builder->geometry->needs.kinds |= 1U << kind;
    builder->geometry->box = box_union(builder->geometry->box, box);

    void *record =
        list_extend(&builder->geometry->records[kind], 1, RECORD_SIZES[kind], builder->error);
    if (record && builder->tag &&
        !geometry_tag(builder->geometry, kind, builder->tag, builder->error))
        return NULL;
    return record;
}

void *builder_add(Builder *builder, Kind kind, ShapeHeader header, Box box) {
    Geometry *geometry = builder->geometry;
    Ref ref = shape_ref(kind, (uint32_t)geometry->records[kind].count);
    if (is_lamp_kind(material_kind(header.material)) && header.light != UNSAMPLED) {
        header.light = (uint32_t)geometry->emitters.count;
        if (!list_add(&geometry->emitters, &ref, sizeof ref, builder->error)) return NULL;
    }
    ShapeHeader *record = add_item(builder, kind, ref, box);
    if (record) *record = header;
    return record;
}

void builder_note_rounding(Builder *builder, Box box) {
    Float4 sides = box.high - box.low;
    builder_note_coarseness(builder, 0x1p-20F * fminf(sides[0], fminf(sides[1], sides[2])));
}

void builder_note_curves(Builder *builder, Ref material) {
    enum {
        CLEAR = TRAIT_CUTOUT | TRAIT_TRANSMISSIVE | TRAIT_SUBSURFACE | TRAIT_CATCHER |
                TRAIT_CULLED | TRAIT_MIX | TRAITS_OF_HIDING
    };
    const FlatMaterial *flat =
        (const FlatMaterial *)builder->geometry->materials.items + material_index(material);
    if (flat->traits & CLEAR || (flat->fields && flat->fields->values.translucency > 0))
        builder->geometry->needs.traits |= TRAIT_CLEAR_CURVES;
}

bool builder_add_instance(Builder *builder, const Geometry *geometry, const Placement *placement,
                          const RtMaterial *material) {
    Geometry *outer = builder->geometry;
    builder->tag = placement->tag;
    FlatInstance instance = {.geometry = &geometry->flat,
                             .first_transform = (uint32_t)outer->transforms.count};
    if (!stack_add(&outer->transforms, &geometry->space, placement, &outer->space,
                   builder->error) ||
        !add_material(builder, material, placement->hidden, &instance.material))
        return false;
    instance.transform_count = (uint32_t)outer->transforms.count - instance.first_transform;
    Extent swept = stack_sweep((FlatTransform *)outer->transforms.items + instance.first_transform,
                               instance.transform_count, extent_of_box(geometry->box));
    Kind step = geometry->flat.csg ? KIND_CSG : KIND_INSTANCE;
    Ref ref = ref_make(step, (uint32_t)outer->records[KIND_INSTANCE].count);
    FlatInstance *record = add_item(builder, KIND_INSTANCE, ref, box_of_extent(swept));
    if (!record) return false;
    *record = instance;
    if (geometry->needs.kinds & 1U << KIND_SEGMENT) builder_note_curves(builder, instance.material);
    Transform outward =
        stack_at_start((FlatTransform *)outer->transforms.items + instance.first_transform,
                       instance.transform_count);
    /* On the way in, a ray's stack gets the exit and two roots. */
    Needs inner = geometry->needs;
    outer->needs = needs_union(
        outer->needs,
        (Needs){inner.kinds | 1U << step | 1U << KIND_EXIT, inner.levels + 1, inner.stack_size + 3,
                inner.traits, (float)((double)inner.coarseness * longest_axis(&outward)),
                inner.moves || placement_moves(placement), inner.has_pieces, inner.csg_nodes});
    return true;
}
