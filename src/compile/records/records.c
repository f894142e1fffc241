#include "compile/records/records.h"
#include "compile/lights/sdf_grid.h"
#include "compile/records/entering.h"
#include "compile/sdf/field.h"
#include "compile/transform_stack.h"
#include "math/floats.h"

static bool add_grid(Builder *builder, const Geometry *surveyed, FlatSdf *record) {
    if (!is_lamp_kind(material_kind(record->header.material))) return true;
    const Geometry *grid = sdf_grid_for(builder->cache, surveyed, builder->error);
    if (!grid) return false;
    record->grid = &grid->light_grid.flat;
    return list_add(&builder->geometry->fields, &grid, sizeof(Geometry *), builder->error);
}

static bool add_sdf(Entering *entering, const Sdf *sdf) {
    Builder *builder = entering->builder;
    const Geometry *surveyed = field_for(builder->cache, sdf, builder->error);
    if (!surveyed ||
        !list_add(&builder->geometry->fields, &surveyed, sizeof(Geometry *), builder->error))
        return false;
    const FlatField *field = &surveyed->field;
    if (field_is_empty(field)) return true;
    Transform own = field_exit(field);
    own.offset = rt_add(own.offset, sdf->origin);
    Transform placed = place_transform(entering, &own);
    Extent extent =
        extent_transformed(&placed, (Extent){read_floats(field->low), read_floats(field->high)});
    if (!check_extent(entering, extent)) return false;
    builder_note_coarseness(builder,
                            (float)(16 * (double)field->precision * longest_axis(&placed)));
    FlatSdf *record = builder_add(builder, KIND_SDF, entering->header, box_of_extent(extent));
    if (record) *record = (FlatSdf){record->header, affine_of(&placed, rt_splat(0)), field, NULL};
    return record && add_grid(builder, surveyed, record);
}

bool records_can_add(const RtShape *shape, const Placement *placement) {
    if (shape->form == FORM_CURVE && placement->is_transformed &&
        !(transform_is_even(&placement->transform) && transform_stretch(&placement->transform) > 0))
        return false;
    return !placement_moves(placement) || (shape->form == FORM_SPHERE && !placement->spin &&
                                           transform_is_even(&placement->transform));
}

bool records_add(Builder *builder, const RtShape *shape, const Placement *placement) {
    Placement closed;
    if (placement->hidden & TRAIT_HIDDEN_FROM_SHADOWS &&
        !(shape->contents & (HAS_STRAY_FACES | HAS_PLANE))) {
        closed = *placement;
        closed.hidden |= TRAIT_CLOSED;
        placement = &closed;
    }
    Entering entering = {.builder = builder, .placement = placement};
    if (!builder_header(builder, shape->material, placement, &entering.header)) return false;
    if (shape->form == FORM_SPHERE) return add_sphere(&entering, (const Sphere *)shape);
    if (shape->form == FORM_PATCH) return add_patch(&entering, (const Patch *)shape);
    if (shape->form == FORM_SDF) return add_sdf(&entering, (const Sdf *)shape);
    if (shape->form == FORM_MESH) return add_mesh(&entering, (const Mesh *)shape);
    if (shape->form == FORM_CURVE) return add_curve(&entering, (const Curve *)shape);
    if (shape->form == FORM_CLOUD) return add_cloud(&entering, (const Cloud *)shape);
    const SolidShape *solid = (const SolidShape *)shape;
    Transform placed = place_transform(&entering, &solid->transform);
    return solid->solid == SOLID_PLANE ? add_plane(&entering, &placed)
                                       : add_solid(&entering, solid->solid, solid->top, &placed);
}
