#include "compile/glow.h"
#include "compile/fog.h"
#include "compile/lights/glow_grid.h"
#include "compile/transform_stack.h"
#include "math/floats.h"
#include "scene/formula/interval.h"
#include <stdlib.h>

static double *side_of(Extent *box, int side) {
    RtVec3 *corner = side % 2 ? &box->high : &box->low;
    return side / 2 == 0 ? &corner->x : side / 2 == 1 ? &corner->y : &corner->z;
}

/* Draws in the box to where interval arithmetic cannot rule out light, by halving. */
static bool draw_in(const RtFormula *formula, Extent *box, RtError *error) {
    enum { ROUNDS = 2, HALVINGS = 10 };
    Interval *intervals = allocate(formula->term_count, sizeof *intervals, error);
    for (int i = 0; intervals && i < 6 * ROUNDS; i++) {
        double step = *side_of(box, i % 6 ^ 1) - *side_of(box, i % 6);
        for (int halving = 0; halving < HALVINGS; halving++) {
            Extent slab = *box;
            double cut = *side_of(&slab, i % 6 ^ 1) = *side_of(box, i % 6) + (step /= 2);
            if (formula_most(formula, slab, intervals) <= 0) *side_of(box, i % 6) = cut;
        }
    }
    free(intervals);
    return intervals != NULL;
}

/* The space of the grid, as a way from there to the boundary's, and the boundary's box in it. One
 * solid has its own, so that a thin beam fills its grid at any slant. */
static Transform frame_of(const Geometry *boundary, Extent *box) {
    *box = extent_of_box(boundary->box);
    const FlatGeometry *flat = &boundary->flat;
    if (!fog_is_one_convex_shape(flat) || ref_kind(flat->loose->shape) != KIND_SOLID)
        return transform_identity();
    const FlatSolid *solid = shape_record(flat, flat->loose->shape);
    *box = (Extent){{-1, solid->form == SOLID_BALL ? -2 : -1, -1}, {1, 0, 1}};
    return transform_of(&solid->affine);
}

static Extent overlap_or_first(Extent a, Extent b) {
    Extent both = {rt_max(a.low, b.low), rt_min(a.high, b.high)};
    return rt_largest(rt_sub(both.low, both.high)) < 0 ? both : a;
}

/* A geometry that has only this volume. */
static Geometry *volume_alone(Cache *cache, const Geometry *boundary, const Placement *placement,
                              FlatFog fog, RtError *error) {
    Builder builder;
    write_floats(fog.emit, rt_splat(1));
    fog.header = (ShapeHeader){0};
    bool ok = builder_open(&builder, (Space){.scale = 1}, cache, error) &&
              builder_add_instance(&builder, boundary, placement, NULL) &&
              list_add(&builder.geometry->records[KIND_FOG], &fog, sizeof fog, error);
    return builder_close(&builder, ok);
}

static Geometry *survey(Builder *builder, const RtFormula *formula, const Geometry *boundary,
                        const FlatFog *fog, uint32_t cells) {
    Transform exit = space_exit(&boundary->space);
    Extent box, lit = extent_transformed(&exit, extent_of_box(boundary->box));
    if (formula && !draw_in(formula, &lit, builder->error)) return NULL;
    Transform frame = frame_of(boundary, &box), outward = transform_compose(&exit, &frame);
    Placement placement = placement_none();
    placement.transform = transform_inverse(&outward);
    placement.is_transformed = true;
    Geometry *alone = volume_alone(builder->cache, boundary, &placement, *fog, builder->error);
    if (!alone) return NULL;
    FlatWorld world = flat_world_of(alone, alone->needs);
    world.kinds |= 1U << KIND_FOG;
    world.fog = &alone->flat;
    world.volumes = fog_volumes(alone);
    box = overlap_or_first(box, extent_transformed(&placement.transform, lit));
    Geometry *grid = glow_grid_survey(&world, box, cells, builder->error);
    geometry_free(alone);
    if (!grid) return NULL;
    grid->light_grid.axes = transform_compose(&frame, &grid->light_grid.axes);
    grid->light_grid.lit = lit;
    return grid;
}

/* Finer grids take little noise away, and slow the rays. The first few volumes get the most cells,
 * and the rest share about as much time again. */
static uint32_t cells_for(size_t number, const RtFormula *formula) {
    enum { FEW = 16, SHORT_FORMULA = 1000, MOST_CELLS = 1 << 14, FEWEST_CELLS = 64 };
    size_t cells = MOST_CELLS, terms = formula ? formula->term_count : 0;
    for (size_t work = (number / FEW + 1) * (terms / SHORT_FORMULA + 1); work > 1; work /= 2)
        cells /= 4;
    return cells > FEWEST_CELLS ? (uint32_t)cells : FEWEST_CELLS;
}

static const Geometry *grid_for(Builder *builder, Table *surveyed, const Volume *volume,
                                const Geometry *boundary, const FlatFog *fog) {
    const RtFormula *formula = volume->emit_formula;
    Digest key = digest_pair(digest_text(volume->wrapper.inner->digest, "glow"),
                             formula ? formula->digest : 0);
    size_t number = surveyed->count;
    uint64_t *cells = table_value(surveyed, key, builder->error);
    if (!cells) return NULL;
    if (!*cells) *cells = cells_for(number, formula);
    key = digest_pair(key, *cells);
    Geometry *grid = NULL;
    if (!cache_find(builder->cache, key, &grid, builder->error) || grid) return grid;
    grid = survey(builder, formula, boundary, fog, (uint32_t)*cells);
    return grid && cache_add(builder->cache, key, grid, builder->error) ? grid : NULL;
}

/* Fog in which the survey finds no light is not sampled, but still shines on the rays that meet it.
 */
bool glow_add(Builder *builder, Table *surveyed, const Volume *volume, const Geometry *boundary,
              FlatFog *fog) {
    Geometry *geometry = builder->geometry;
    if (rt_largest(volume->emit) == 0 || boundary->box.low[0] > boundary->box.high[0]) return true;
    write_floats(fog->emit,
                 rt_min(rt_scale(volume->emit, 1 / geometry->space.scale), rt_splat(1e36)));
    geometry->needs.kinds |= 1U << KIND_FOG;
    if (volume->emit_formula) {
        fog->emit_tape = geometry_keep_tape(geometry, volume->emit_formula, builder->error);
        if (!fog->emit_tape) return false;
    }
    fog->lit = (FlatBox){{-1e18F, -1e18F, -1e18F}, {1e18F, 1e18F, 1e18F}};
    const Geometry *grid = grid_for(builder, surveyed, volume, boundary, fog);
    if (!grid || !list_add(&geometry->fields, &grid, sizeof(Geometry *), builder->error))
        return false;
    if (fog->emit_tape) {
        write_floats(fog->lit.low, grid->light_grid.lit.low);
        write_floats(fog->lit.high, grid->light_grid.lit.high);
    }
    if (!(rt_largest(grid->light_grid.mean) > 0)) return true;
    fog->grid = &grid->light_grid.flat;
    fog->header.light = (uint32_t)geometry->emitters.count;
    Ref ref = shape_ref(KIND_FOG, (uint32_t)geometry->records[KIND_FOG].count);
    return list_add(&geometry->emitters, &ref, sizeof ref, builder->error);
}
