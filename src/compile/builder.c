#include "compile/builder.h"
#include "compile/links.h"
#include "compile/overlap.h"
#include "compile/tree.h"
#include <stdlib.h>

bool builder_open(Builder *builder, Space space, Cache *cache, RtError *error) {
    *builder = (Builder){.model = model_new(space, error), .cache = cache, .error = error};
    return builder->model != NULL;
}

Model *builder_close(Builder *builder, bool ok) {
    Model *model = builder->model;
    ok = ok && model_seal(model, builder->error) &&
         overlap_estimate(model, &builder->items, builder->error) &&
         tree_build(model, &builder->items, builder->cache, builder->error);
    free(builder->items.items);
    free(builder->materials.entries);
    if (!ok) model_free(model);
    return ok ? model : NULL;
}

/* The kernel reads its maps and its principled fields in place. */
static bool keep_material(Builder *builder, RtMaterial *material) {
    if (!material->principled && !material_has_maps(material)) return true;
    return list_add(&builder->model->kept, &material, sizeof(RtMaterial *), builder->error) &&
           material_retain(material);
}

static bool add_material(Builder *builder, const RtMaterial *material, Ref *ref) {
    *ref = 0;
    if (!material) return true;
    uint64_t *known = table_value(&builder->materials, material->digest, builder->error);
    if (!known) return false;
    if (!*known) {
        List *materials = &builder->model->materials;
        if (has_alpha(&material->flat)) builder->model->needs.kinds |= SOME_ALPHA;
        if (is_pane(&material->flat)) builder->model->needs.kinds |= SOME_PANE;
        builder->model->needs.shines |= material->kind >= MATERIAL_GLOWING;
        *known =
            material_ref(material->kind, material_has_maps(material), (uint32_t)materials->count);
        if (!list_add(materials, &material->flat, sizeof material->flat, builder->error) ||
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
static bool add_frame(Builder *builder, const Placement *placement) {
    Transform placed = placement_at(placement, 0);
    if (is_same(&placed, &builder->last_frame)) return true;
    builder->last_frame = placed;
    placed = space_after(&builder->model->space, &placed);
    Transform way_back = transform_inverse(&placed);
    Frame frame;
    write_rows(frame.rows, &way_back, way_back.offset);
    return list_add(&builder->model->frames, &frame, sizeof frame, builder->error);
}

bool builder_skin(Builder *builder, const RtMaterial *own, const Placement *placement, Skin *skin) {
    *skin = (Skin){0};
    builder->tag = placement->tag;
    if (placement->is_transformed) {
        if (!add_frame(builder, placement)) return false;
        skin->frame = 2 * (uint32_t)(builder->model->frames.count - 1);
    }
    return add_material(builder, placement->material ? placement->material : own, &skin->material);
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
    builder->model->needs.kinds |= 1U << kind;
    builder->model->box = box_union(builder->model->box, box);

    void *record =
        list_extend(&builder->model->records[kind], 1, RECORD_SIZES[kind], builder->error);
    if (record && builder->tag && !model_tag(builder->model, kind, builder->tag, builder->error))
        return NULL;
    return record;
}

void *builder_add(Builder *builder, Kind kind, Skin skin, Box box) {
    Model *model = builder->model;
    Ref ref = shape_ref(kind, (uint32_t)model->records[kind].count);
    if (is_lamp_kind(material_kind(skin.material)) && skin.light != UNSAMPLED) {
        skin.light = (uint32_t)model->emitters.count;
        if (!list_add(&model->emitters, &ref, sizeof ref, builder->error)) return NULL;
    }
    Skin *record = add_item(builder, kind, ref, box);
    if (record) *record = skin;
    return record;
}

bool builder_add_instance(Builder *builder, const Model *model, const Placement *placement,
                          const RtMaterial *material) {
    Model *outer = builder->model;
    builder->tag = placement->tag;
    FlatInstance instance = {.model = &model->flat, .first_link = (uint32_t)outer->links.count};
    if (!links_add(&outer->links, &model->space, placement, &outer->space, builder->error) ||
        !add_material(builder, material, &instance.material))
        return false;
    instance.link_count = (uint32_t)outer->links.count - instance.first_link;
    Extent swept = links_sweep((Link *)outer->links.items + instance.first_link,
                               instance.link_count, extent_of_box(model->box));
    Ref ref = ref_make(KIND_INSTANCE, (uint32_t)outer->records[KIND_INSTANCE].count);
    FlatInstance *record = add_item(builder, KIND_INSTANCE, ref, box_of_extent(swept));
    if (!record) return false;
    *record = instance;
    /* On the way in, a ray's stack gets the exit and two roots. */
    Needs inner = model->needs;
    outer->needs = needs_union(
        outer->needs, (Needs){inner.kinds | 1U << KIND_EXIT, inner.levels + 1, inner.stack_size + 3,
                              inner.moves || placement_moves(placement), inner.shines});
    return true;
}
