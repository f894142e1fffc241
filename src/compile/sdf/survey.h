/* Samples a field's value and slope once in each cell of a grid, and works out the inverse
 * Lipschitz bounds from those. It runs the baseline kernel's tape, so that every CPU gets the same.
 */
#pragma once

#include "base/error.h"
#include "kernel/shapes/field.h"
#include "math/extent.h"

typedef struct {
    float point[3], value, slope;
} Sample;

typedef struct {
    FlatField *field;
    Registers *registers; /* for each thread */
    int threads;
    size_t counts[3], total;
    Sample *samples;
    float *layers[3]; /* a number for each cell, to work with */
    bool is_steady;   /* it is mostly at its steepest, as a true distance is */
} FieldSurvey;

/* Puts the field's space and a grid of about so many cells on the box, and takes the samples. */
bool survey_sample(FieldSurvey *survey, Extent box, size_t cells, RtError *error);

/* Sets the inverse Lipschitz bounds for a surface at this level, and draws the walls in around the
 * solid. */
void survey_bound_slopes(FieldSurvey *survey, float level);

/* Whether the surface may pass through a cell. */
static inline bool survey_is_near(const FieldSurvey *survey, size_t cell) {
    return (survey->field->inverse_bounds[cell] & 0x80008000U) == 0;
}

/* Not the inverse Lipschitz bounds, which stay with the field. */
void survey_free(FieldSurvey *survey);
