#include "compile/sdf/survey.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "kernel/lanes/hash.h"
#include "math/floats.h"
#include <stdlib.h>

enum { MOST_ALONG = 256, CELLS_A_JOB = 1024, JOB_VECTORS = CELLS_A_JOB / LANES };

/* Floats are coarser in a box that is far from the origin, and the tolerances must follow. */
static void set_space(FlatField *field, Extent box) {
    write_floats(field->center, extent_center(box));
    field->unit = (float)rt_largest(extent_reach(box));
    double rounding =
        0x1p-23 * rt_largest(rt_max(rt_abs(box.low), rt_abs(box.high))) / (double)field->unit;
    field->precision = (float)fmax(0x1p-17, 2 * rounding);
    field->nudge = (float)fmax(0x1p-12, fmin(128 * rounding, sqrt(rounding)));
    field->level = 0;
}

/* The cells are as near to cubes as the box allows. */
static void set_grid(FieldSurvey *survey, Extent box, size_t cells) {
    FlatField *field = survey->field;
    float sizes[3];
    write_floats(sizes, rt_scale(extent_reach(box), 2 / (double)field->unit));
    survey->total = 0;
    for (int along = 2; along <= MOST_ALONG && survey->total < cells; along++) {
        survey->total = 1;
        for (size_t axis = 0; axis < 3; axis++)
            survey->total *= survey->counts[axis] =
                (size_t)fmaxf(roundf(sizes[axis] * (float)along / 2), 1);
    }
    field->cell = INFINITY;
    for (size_t axis = 0; axis < 3; axis++) {
        field->counts[axis] = (float)survey->counts[axis];
        field->sides[axis] = fmaxf(sizes[axis], field->precision) / field->counts[axis];
        if (survey->counts[axis] > 1) field->cell = fminf(field->cell, field->sides[axis]);
    }
}

/* Up to a quarter of a cell from the middle, or a pattern could hide between regular samples. */
static Vecs sample_points(const FieldSurvey *survey, size_t first) {
    const FlatField *field = survey->field;
    Words rest = lane_numbers() + (uint32_t)first, hash = mix(rest + 1);
    Floats along[3];
    for (size_t axis = 0; axis < 3; axis++, hash >>= 10) {
        Floats cell = to_floats(rest % (uint32_t)survey->counts[axis]);
        Floats within = 0.25F + to_floats(hash & 1023) * 0x1p-11F;
        along[axis] = (cell + within - field->counts[axis] / 2) * field->sides[axis];
        rest /= (uint32_t)survey->counts[axis];
    }
    return (Vecs){along[0], along[1], along[2]};
}

static bool sample_some(void *context, size_t job, int worker) {
    FieldSurvey *survey = context;
    float h = 2 * survey->field->nudge;
    Vecs points[4 * JOB_VECTORS];
    Floats values[4 * JOB_VECTORS];
    size_t first = job * CELLS_A_JOB;
    for (size_t i = 0; i < JOB_VECTORS; i++) {
        Vecs p = points[4 * i] = sample_points(survey, first + i * LANES);
        points[4 * i + 1] = (Vecs){p.x + h, p.y, p.z};
        points[4 * i + 2] = (Vecs){p.x, p.y + h, p.z};
        points[4 * i + 3] = (Vecs){p.x, p.y, p.z + h};
    }
    field_values(survey->field, &survey->registers[worker], points, 4 * CELLS_A_JOB, values);
    for (size_t i = 0; i < CELLS_A_JOB && first + i < survey->total; i++) {
        size_t at = 4 * (i / LANES), lane = i % LANES;
        float value = values[at][lane], rise[3];
        for (size_t axis = 0; axis < 3; axis++) rise[axis] = values[at + 1 + axis][lane] - value;
        double slope = fmin(rt_length(read_floats(rise)) / (double)h, 1e30);
        survey->samples[first + i] = (Sample){
            {points[at].x[lane], points[at].y[lane], points[at].z[lane]}, value, (float)slope};
    }
    return true;
}

static bool is_steady(const FieldSurvey *survey) {
    float steepest = 0;
    size_t steep = 0;
    for (size_t i = 0; i < survey->total; i++)
        if (survey->samples[i].slope > steepest) steepest = survey->samples[i].slope;
    for (size_t i = 0; i < survey->total; i++) steep += survey->samples[i].slope > 0.5F * steepest;
    return 10 * steep > 9 * survey->total;
}

bool survey_sample(FieldSurvey *survey, Extent box, size_t cells, RtError *error) {
    FlatField *field = survey->field;
    set_space(field, box);
    set_grid(survey, box, cells);
    survey_free(survey);
    free((void *)field->inverse_bounds);
    field->inverse_bounds = allocate(survey->total, sizeof *field->inverse_bounds, error);
    survey->samples = allocate(survey->total, sizeof *survey->samples, error);
    survey->layers[0] = allocate(3 * survey->total, sizeof(float), error);
    if (!field->inverse_bounds || !survey->samples || !survey->layers[0]) return false;
    for (size_t i = 1; i < 3; i++) survey->layers[i] = survey->layers[0] + i * survey->total;
    parallel_for(survey->threads, (survey->total + CELLS_A_JOB - 1) / CELLS_A_JOB, sample_some,
                 survey);
    survey->is_steady = is_steady(survey);
    return true;
}

void survey_free(FieldSurvey *survey) {
    free(survey->samples);
    free(survey->layers[0]);
}
