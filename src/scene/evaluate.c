/* Formulas in doubles. */
#include "base/memory.h"
#include "scene/formula.h"
#include <stdlib.h>

/* The pixel before a coordinate, and the weight of the next one, as in kernel/texture.h. */
static double place_among(double coordinate, uint32_t pixels) {
    double within = coordinate == 1 ? 1 : coordinate - floor(coordinate);
    return fmin(fmax(within * pixels - 0.5, 0), pixels - 1);
}

double image_channel(const RtTexture *image, double u, double v, uint32_t channel) {
    const FlatTexture *flat = &image->flat;
    double x = place_among(u, flat->width), y = place_among(v, flat->height), sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        double column = floor(x) + (corner & 1), row = floor(y) + (corner >> 1);
        double weight = (1 - fabs(x - column)) * (1 - fabs(y - row));
        if (weight == 0) continue;
        size_t pixel = (flat->height - 1 - (size_t)row) * flat->width + (size_t)column;
        double stored = (double)flat->pixels[4 * pixel + channel];
        sum += weight * (flat->is_srgb ? rt_srgb_to_linear(stored) : stored);
    }
    return sum;
}

static double value_of(const RtFormula *formula, const Term *term, const double *inputs,
                       const double *earlier) {
    double a = earlier[term->operands[0]], b = earlier[term->operands[1]];
    switch (term->kind) {
    case TERM_CONSTANT: return term->value;
    case TERM_INPUT: return inputs[term->which];
    case TERM_LOOKUP: return formula->numbers[term->which + lookup_index(a, term->count)];
    case TERM_IMAGE: return image_channel(formula->images[term->which], a, b, term->count);
    default: return rt_operate((RtOperation)term->kind, a, b, earlier[term->operands[2]]);
    }
}

bool rt_formula_evaluate(const RtFormula *formula, const double inputs[RT_INPUTS], RtVec3 *result,
                         RtError *error) {
    double *values = allocate(formula->term_count, sizeof *values, error);
    if (!values) return false;
    for (size_t i = 0; i < formula->term_count; i++)
        values[i] = value_of(formula, &formula->terms[i], inputs, values);
    const RtTerm *at = formula->results;
    *result = rt_vec3(values[at[0]], values[at[1]], values[at[2]]);
    free(values);
    return true;
}
