#include "compile/fog.h"
#include "compile/builder.h"
#include "compile/flatten.h"
#include "compile/glow.h"
#include "compile/majorants.h"
#include "math/floats.h"
#include "scene/formula/formula.h"
#include <stdlib.h>

/* Where the boundary's faces all know which side is out, its parts can overlap, and the fog fills
 * their union. Otherwise only the number of crossings can be trusted. */
static uint32_t inside_bits(const RtShape *boundary) {
    return boundary->contents & HAS_STRAY_FACES ? 1 : UINT32_MAX;
}

typedef struct {
    Builder builder;
    double volumes; /* at most */
    Table glows;    /* see glow.h */
} FogBuilder;

static float in_space(const Builder *builder, double density) {
    return (float)fmin(density / builder->geometry->space.scale, 1e20);
}

/* Fog that is sure to be empty is left as even fog. */
static bool add_tracking(Builder *builder, const MajorantPlan *plan, FlatFog *fog) {
    double greatest = 0;
    const Geometry *grid = NULL;
    if (!majorants_for(builder->cache, plan, &greatest, &grid, builder->error) ||
        (grid && !list_add(&builder->geometry->fields, &grid, sizeof(Geometry *), builder->error)))
        return false;
    fog->density = in_space(builder, greatest);
    if (!(fog->density > 1e-30F)) return true;
    builder->geometry->needs.kinds |= 1U << KIND_FOG;
    fog->is_colored = !formula_is_grey(plan->formula);
    fog->gain = (float)fmin(1 / greatest, 1e38);
    fog->majorants = grid ? &grid->majorants : NULL;
    fog->tape = geometry_keep_tape(builder->geometry, plan->formula, builder->error);
    return fog->tape != NULL;
}

/* Where nothing better can be proved, tracking takes time in proportion to `max_density`. */
static bool add_tape(FogBuilder *all, const Volume *volume, const Geometry *boundary,
                     const Placement *placement, FlatFog *fog) {
    Builder *builder = &all->builder;
    if (!volume->formula || !(fog->density > 1e-30F) ||
        boundary->box.low[0] > boundary->box.high[0])
        return true;
    Transform exit = space_exit(&boundary->space), placed = placement_at(placement, 0);
    placed = transform_compose(&placed, &exit);
    Extent box = extent_of_box(boundary->box);
    double width = 0;
    for (int i = 0; i < 4; i++) {
        RtVec3 diagonal = rt_sub(extent_corner(box, i), extent_corner(box, 7 - i));
        width = fmax(width, rt_length(transform_direction(&placed, diagonal)));
    }
    if (volume->density * width > MAX_FOG_DEPTH)
        return FAIL(builder->error,
                    "a volume's 'max_density' is too high: %g, where one that is %.3g across can "
                    "have %.3g (the limit for their product is %d)",
                    volume->density, width, MAX_FOG_DEPTH / width, MAX_FOG_DEPTH);
    MajorantPlan plan = {volume->formula, volume->density, extent_transformed(&exit, box), width,
                         all->volumes};
    return add_tracking(builder, &plan, fog);
}

static Step add_volume(void *context, const RtShape *shape, const Placement *placement) {
    if (shape->form != FORM_VOLUME) return shape->contents & HAS_VOLUME ? WALK_INTO : WALK_ON;
    Builder *builder = &((FogBuilder *)context)->builder;
    const Volume *volume = (const Volume *)shape;
    const Geometry *boundary =
        flatten_boundary(builder->cache, volume->wrapper.inner, builder->error);
    FlatFog fog = {.density = in_space(builder, volume->density),
                   .inside = inside_bits(volume->wrapper.inner),
                   .is_colored = !rt_equal(volume->hue, rt_splat(1))};
    write_floats(fog.hue, volume->hue);
    Placement bare = *placement;
    bare.material = NULL;
    return step_unless_failed(
        boundary && add_tape(context, volume, boundary, placement, &fog) &&
        builder_header(builder, shape->material, &bare, &fog.header) &&
        glow_add(builder, &((FogBuilder *)context)->glows, volume, boundary, &fog) &&
        builder_add_instance(builder, boundary, placement, NULL) &&
        list_add(&builder->geometry->records[KIND_FOG], &fog, sizeof fog, builder->error));
}

Geometry *fog_compile(Cache *cache, const RtShape *world, Space space, RtError *error) {
    FogBuilder all = {.volumes = (double)world->lamps_and_volumes};
    Placement placement = placement_none();
    bool ok = builder_open(&all.builder, space, cache, error) &&
              shape_walk(world, &placement, add_volume, &all);
    free(all.glows.entries);
    return builder_close(&all.builder, ok);
}

bool fog_is_one_convex_shape(const FlatGeometry *boundary) {
    if (boundary->root != NO_SHAPE || boundary->loose_count != 1) return false;
    Ref shape = boundary->loose->shape;
    const ShapeHeader *header = shape_record(boundary, shape);
    return (ref_kind(shape) == KIND_SPHERE || ref_kind(shape) == KIND_SOLID) &&
           !(header->object_space & 1);
}

FlatVolumes fog_volumes(const Geometry *fog) {
    enum { MOST_LOOSE = 12 };
    FlatVolumes all = {flat_box_of(fog->box), .least_density = INFINITY};
    uint32_t count = (uint32_t)fog->records[KIND_FOG].count;
    bool are_loose =
        count <= MOST_LOOSE && !fog->needs.moves && !(fog->needs.traits & TRAITS_OF_HIDING);
    for (uint32_t i = 0; i < count; i++) {
        const FlatFog *volume = shape_record(&fog->flat, shape_ref(KIND_FOG, i));
        if (volume->density > 0) all.least_density = fminf(all.least_density, volume->density);
        all.traits |= (volume->density > 0 ? FOG_OPAQUE : 0) |
                      (volume->is_colored && volume->density > 0 ? FOG_COLORED : 0) |
                      (glows(volume) ? FOG_GLOWING : 0) |
                      (volume->emit_tape ? FOG_VARYING_GLOW : 0);
        are_loose = are_loose && !volume->tape && volume->inside == UINT32_MAX &&
                    fog_is_one_convex_shape(instance_at(&fog->flat, i)->geometry);
    }
    all.loose_count = are_loose ? count : 0;
    return all;
}
