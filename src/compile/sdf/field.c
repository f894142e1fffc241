#include "compile/sdf/field.h"
#include "compile/sdf/chain_grid.h"
#include "compile/sdf/chains.h"
#include "compile/sdf/level.h"
#include "scene/formula/formula.h"
#include <stdlib.h>

/* A short formula that is a true distance needs few cells. A long one gets as many as BUDGET terms
 * allow, unless its chains make it quick. */
enum { FEW_CELLS = 4096, MANY_CELLS = 65536, SHORT_FORMULA = 200, BUDGET = 1 << 25 };

enum { MOST_ZOOMS = 8 };

/* A fractal's estimate is often NaN deep inside, and a root of a negative number far outside. */
static void place_nan(FieldSurvey *survey, Extent box) {
    FlatField *field = survey->field;
    field->for_nan = INFINITY;
    field->unit = 1;
    Vecs corners[8];
    Floats values[8];
    for (int i = 0; i < 8; i++) {
        float corner[3];
        write_floats(corner, extent_corner(box, i));
        corners[i] = splat3(corner);
    }
    field_values(field, survey->registers, corners, 8 * LANES, values);
    int undefined = 0;
    for (int i = 0; i < 8; i++) undefined += values[i][0] == INFINITY;
    field->for_nan = undefined >= 4 ? FIELD_ZERO : -FIELD_ZERO;
}

/* The survey needs a field to slope for about two of its cells around the surface. Across a cube of
 * this many, values change by that much. */
#define SLOPING_CELLS 1.3

static bool survey_box(Geometry *geometry, FieldSurvey *survey, RtFormula *formula, Extent box,
                       RtError *error) {
    size_t terms = formula->term_count;
    if (!chains_build(geometry, formula, box, SLOPING_CELLS * side_of_cells(box, MANY_CELLS),
                      error))
        return false;
    bool has_chains = geometry->field.chain_count > 0;
    size_t cells = !has_chains && BUDGET / terms < MANY_CELLS ? BUDGET / terms : MANY_CELLS;
    bool tries_few = !has_chains && terms < SHORT_FORMULA;
    if (tries_few && !survey_sample(survey, box, FEW_CELLS, error)) return false;
    if (!(tries_few && survey->is_steady) && !survey_sample(survey, box, cells, error))
        return false;
    survey_bound_slopes(survey, 0);
    return true;
}

/* The grid and the tolerances go by the box, so one that is far too large is drawn in. */
static bool survey_solid(Geometry *geometry, FieldSurvey *survey, const Sdf *sdf, RtError *error) {
    const FlatField *field = survey->field;
    Extent box = {rt_sub(sdf->low, sdf->origin), rt_sub(sdf->high, sdf->origin)};
    place_nan(survey, box);
    for (int zoom = 0; zoom < MOST_ZOOMS; zoom++) {
        if (!survey_box(geometry, survey, sdf->distance, box, error)) return false;
        if (field_is_empty(field)) return true;
        Extent walls = {read_floats(field->low), read_floats(field->high)};
        if (rt_largest(extent_reach(walls)) > 0.6 || field->precision > 0x1p-12F) break;
        Transform exit = field_exit(field);
        box = extent_transformed(&exit, walls);
    }
    return level_choose(survey, error);
}

static bool build(Geometry *geometry, const Sdf *sdf, int threads, RtError *error) {
    FieldSurvey survey = {.field = &geometry->field, .threads = threads};
    geometry->field.tape = geometry_keep_tape(geometry, sdf->distance, error);
    survey.registers = allocate_aligned((size_t)threads, sizeof(Registers), error);
    bool ok =
        geometry->field.tape && survey.registers && survey_solid(geometry, &survey, sdf, error);
    geometry->bvh_bytes = survey.total * sizeof *geometry->field.inverse_bounds;
    survey_free(&survey);
    free(survey.registers);
    return ok;
}

const Geometry *field_for(Cache *cache, const Sdf *sdf, RtError *error) {
    Digest key = digest_text(sdf->geometry, "field");
    Geometry *geometry = NULL;
    if (!cache_find(cache, key, &geometry, error) || geometry) return geometry;
    geometry = geometry_new((Space){.scale = 1}, error);
    if (geometry && build(geometry, sdf, cache->threads, error))
        return cache_add(cache, key, geometry, error) ? geometry : NULL;
    geometry_free(geometry);
    return NULL;
}
