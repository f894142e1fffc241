/* From a survey's samples to its inverse Lipschitz bounds. The steepest slope that was seen in a
 * cell and the 26 around it, and some more for safety, stand in for the bound that a formula does
 * not come with. */
#include "compile/sdf/survey.h"
#include <string.h>

enum { OUTSIDE, INSIDE, SPARE, LONGEST_LEAP = 8 };

static float larger(float a, float b) { return a > b ? a : b; }
static int side_of(const FieldSurvey *survey, size_t cell) {
    return survey->samples[cell].value > survey->field->level ? OUTSIDE : INSIDE;
}
static float height_of(const FieldSurvey *survey, size_t cell) {
    return larger(fabsf(survey->samples[cell].value - survey->field->level), FIELD_ZERO);
}

/* Each cell gets the largest number of its own and the 26 around it. */
static void dilate(const FieldSurvey *survey, float *layer) {
    float *before = survey->layers[SPARE];
    for (size_t axis = 0, step = 1; axis < 3; step *= survey->counts[axis++]) {
        size_t run = step * survey->counts[axis];
        memcpy(before, layer, survey->total * sizeof *layer);
        for (size_t first = 0; first < survey->total; first += run) {
            for (size_t i = first + step; i < first + run; i++)
                layer[i] = larger(layer[i], before[i - step]);
            for (size_t i = first + step; i < first + run; i++)
                layer[i - step] = larger(layer[i - step], before[i]);
        }
    }
}

/* If the way to a sample on the other side is far steeper than the slope here, the formula jumps,
 * and its value says little of where. */
static void compare(const FieldSurvey *survey, size_t cell, size_t other, float distance) {
    int side = side_of(survey, cell);
    float *slope = &survey->layers[side][cell], height = height_of(survey, cell);
    if (side == side_of(survey, other)) {
        *slope = larger(*slope, (height - height_of(survey, other)) / distance);
    } else {
        float least = height / distance;
        *slope = larger(*slope, least > 4 * survey->samples[cell].slope ? 32 * least : least);
    }
}

/* The two sides are kept apart, because a fractal's estimate is wild inside. */
static void find_slopes(const FieldSurvey *survey) {
    memset(survey->layers[OUTSIDE], 0, 2 * survey->total * sizeof(float));
    for (size_t i = 0; i < survey->total; i++)
        survey->layers[side_of(survey, i)][i] = survey->samples[i].slope;
    for (size_t axis = 0, step = 1; axis < 3; step *= survey->counts[axis++]) {
        size_t run = step * survey->counts[axis];
        for (size_t first = 0; first < survey->total; first += run)
            for (size_t i = first + step; i < first + run; i++) {
                const float *a = survey->samples[i].point, *b = survey->samples[i - step].point;
                float x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
                float distance = sqrtf(x * x + y * y + z * z);
                compare(survey, i, i - step, distance);
                compare(survey, i - step, i, distance);
            }
    }
    dilate(survey, survey->layers[OUTSIDE]);
    dilate(survey, survey->layers[INSIDE]);
}

static uint32_t half_word(float inverse_bound, int side) {
    return (Cell){.number = inverse_bound}.word >> 16 << (side == OUTSIDE ? 16 : 0);
}

/* Leaves 1 in the first layer for the cells that the surface may pass through, and else 0. */
static void write_bounds(const FieldSurvey *survey, uint32_t *inverse_bounds) {
    const float *sides = survey->field->sides;
    float safety = survey->is_steady ? 1.01F : 1.25F;
    float reach = 0.76F * sqrtf(sides[0] * sides[0] + sides[1] * sides[1] + sides[2] * sides[2]);
    for (size_t i = 0; i < survey->total; i++) {
        float slopes[2] = {safety * survey->layers[OUTSIDE][i], safety * survey->layers[INSIDE][i]};
        inverse_bounds[i] = 0;
        for (int side = OUTSIDE; side <= INSIDE; side++) {
            float slope = slopes[side] > 0 ? slopes[side] : slopes[1 - side];
            inverse_bounds[i] |= half_word(1 / (larger(slope, 1e-34F)), side);
        }
        survey->layers[0][i] =
            height_of(survey, i) <= slopes[side_of(survey, i)] * reach ? 1.0F : 0.0F;
    }
}

/* Spreading the cells that are near the surface reaches each of the others after so many turns. */
static void write_leaps(const FieldSurvey *survey, uint32_t *inverse_bounds) {
    float *reached = survey->layers[0], *turns = survey->layers[1];
    memset(turns, 0, survey->total * sizeof *turns);
    for (int turn = 0; turn < LONGEST_LEAP; turn++) {
        if (turn > 0) dilate(survey, reached);
        for (size_t i = 0; i < survey->total; i++) turns[i] += 1 - reached[i];
    }
    for (size_t i = 0; i < survey->total; i++) {
        int side = side_of(survey, i);
        if (turns[i] > 0)
            inverse_bounds[i] = (inverse_bounds[i] & (side == OUTSIDE ? 0xFFFFU : 0xFFFF0000U)) |
                                half_word(-turns[i], side);
    }
}

static void draw_walls_in(const FieldSurvey *survey) {
    FlatField *field = survey->field;
    size_t low[3] = {SIZE_MAX, SIZE_MAX, SIZE_MAX}, high[3] = {0}, at[3] = {0};
    for (size_t i = 0; i < survey->total; i++) {
        for (size_t axis = 0; axis < 3 && !(field->inverse_bounds[i] >> 31); axis++) {
            if (at[axis] < low[axis]) low[axis] = at[axis];
            if (at[axis] >= high[axis]) high[axis] = at[axis] + 1;
        }
        for (size_t axis = 0; axis < 3 && ++at[axis] == survey->counts[axis]; axis++) at[axis] = 0;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        field->low[axis] = ((float)low[axis] - field->counts[axis] / 2) * field->sides[axis];
        field->high[axis] = ((float)high[axis] - field->counts[axis] / 2) * field->sides[axis];
    }
}

/* One that the samples all miss counts as half a cell. */
static float volume_inside(const FieldSurvey *survey) {
    const float *sides = survey->field->sides;
    size_t inside = 0;
    for (size_t cell = 0; cell < survey->total; cell++) inside += side_of(survey, cell) == INSIDE;
    return larger((float)inside, 0.5F) * sides[0] * sides[1] * sides[2];
}

void survey_bound_slopes(FieldSurvey *survey, float level) {
    survey->field->level = level;
    find_slopes(survey);
    write_bounds(survey, (uint32_t *)survey->field->inverse_bounds);
    write_leaps(survey, (uint32_t *)survey->field->inverse_bounds);
    draw_walls_in(survey);
    survey->field->volume = volume_inside(survey);
}
