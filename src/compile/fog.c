#include "compile/fog.h"
#include "compile/builder.h"
#include "compile/flatten.h"
#include "compile/lights/glow_grid.h"
#include "compile/lights/grid.h"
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
    Table glows;    /* for each distinct one, the cells of its grid */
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

/* In a world of its own, which has only that volume. */
static const Geometry *survey_glow(Cache *cache, Digest key, const Geometry *boundary, FlatFog fog,
                                   uint32_t cells, RtError *error) {
    Builder builder;
    Placement placement = placement_none();
    write_floats(fog.emit, rt_splat(1));
    bool ok = builder_open(&builder, boundary->space, cache, error) &&
              builder_add_instance(&builder, boundary, &placement, NULL) &&
              list_add(&builder.geometry->records[KIND_FOG], &fog, sizeof fog, error);
    Geometry *alone = builder_close(&builder, ok);
    if (!alone) return NULL;
    FlatWorld world = flat_world_of(alone, alone->needs);
    world.kinds |= 1U << KIND_FOG;
    world.fog = &alone->flat;
    world.volumes = fog_volumes(alone);
    const Geometry *grid = glow_grid_survey(cache, key, &world, cells, error);
    geometry_free(alone);
    return grid;
}

/* The first few get full grids, and the rest share about as much time again. */
static uint32_t cells_for_glow(size_t number, const RtFormula *formula) {
    enum { FEW = 8, SHORT_FORMULA = 500, FEWEST_CELLS = 64 };
    size_t cells = MOST_GRID_CELLS, terms = formula ? formula->term_count : 0;
    for (size_t work = (number / FEW + 1) * (terms / SHORT_FORMULA + 1); work > 1; work /= 2)
        cells /= 4;
    return cells > FEWEST_CELLS ? (uint32_t)cells : FEWEST_CELLS;
}

static const Geometry *grid_for(FogBuilder *all, const Volume *volume, const Geometry *boundary,
                                const FlatFog *fog) {
    Builder *builder = &all->builder;
    Digest key = digest_pair(digest_text(volume->wrapper.inner->digest, "glow"),
                             volume->emit_formula ? volume->emit_formula->digest : 0);
    size_t number = all->glows.count;
    uint64_t *cells = table_value(&all->glows, key, builder->error);
    if (!cells) return NULL;
    if (!*cells) *cells = cells_for_glow(number, volume->emit_formula);
    key = digest_pair(key, *cells);
    Geometry *known = NULL;
    if (!cache_find(builder->cache, key, &known, builder->error) || known) return known;
    return survey_glow(builder->cache, key, boundary, *fog, (uint32_t)*cells, builder->error);
}

/* Fog in which the survey finds no light is not sampled, but still shines on the rays that meet it.
 */
static bool add_glow(FogBuilder *all, const Volume *volume, const Geometry *boundary,
                     FlatFog *fog) {
    Geometry *geometry = all->builder.geometry;
    RtError *error = all->builder.error;
    if (rt_largest(volume->emit) == 0 || boundary->box.low[0] > boundary->box.high[0]) return true;
    write_floats(fog->emit,
                 rt_min(rt_scale(volume->emit, 1 / geometry->space.scale), rt_splat(1e36)));
    geometry->needs.kinds |= 1U << KIND_FOG;
    if (volume->emit_formula) {
        fog->emit_tape = geometry_keep_tape(geometry, volume->emit_formula, error);
        if (!fog->emit_tape) return false;
    }
    const Geometry *grid = grid_for(all, volume, boundary, fog);
    if (!grid || !list_add(&geometry->fields, &grid, sizeof(Geometry *), error)) return false;
    if (!(rt_largest(grid->light_grid.mean) > 0)) return true;
    fog->grid = &grid->light_grid.flat;
    fog->header.light = (uint32_t)geometry->emitters.count;
    Ref ref = shape_ref(KIND_FOG, (uint32_t)geometry->records[KIND_FOG].count);
    return list_add(&geometry->emitters, &ref, sizeof ref, error);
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
        add_glow(context, volume, boundary, &fog) &&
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

static bool is_one_convex_shape(const FlatGeometry *boundary) {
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
                    is_one_convex_shape(instance_at(&fog->flat, i)->geometry);
    }
    all.loose_count = are_loose ? count : 0;
    return all;
}
