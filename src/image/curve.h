/* A smooth function of light as a table of parabolas, which replaces pow() and log() for each
 * channel of each pixel. The bits of a float say which parabola is its own, so each octave has
 * as many. A power of up to 10 is right to a few millionths. */
#pragma once

#include <stdint.h>
#include <string.h>

#define CURVE_START 0x1p-16
enum { CURVE_OCTAVES = 21, CURVE_PIECE_BITS = 6, CURVE_PIECES = CURVE_OCTAVES << CURVE_PIECE_BITS };

typedef double CurveFunction(const void *context, double x);

typedef struct {
    CurveFunction *function;
    const void *context;
    float pieces[CURVE_PIECES][3];
} Curve;

/* The context must last as long as the curve. */
void curve_tabulate(Curve *curve, CurveFunction *function, const void *context);

static inline uint64_t bits_of_double(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* Outside the table, it is the function itself. */
static inline double curve_at(const Curve *curve, double x) {
    enum { REST = 52 - CURVE_PIECE_BITS };
    uint64_t place = bits_of_double(x) - bits_of_double(CURVE_START), piece = place >> REST;
    if (piece >= CURVE_PIECES) return curve->function(curve->context, x);
    double t = (double)(int64_t)(place - (piece << REST)) / (double)(1LL << REST);
    const float *terms = curve->pieces[piece];
    return (double)terms[0] + t * ((double)terms[1] + t * (double)terms[2]);
}
