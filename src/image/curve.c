#include "image/curve.h"

/* Each parabola meets the function at both its ends and in its middle. */
void curve_tabulate(Curve *curve, CurveFunction *function, const void *context) {
    enum { IN_OCTAVE = 1 << CURVE_PIECE_BITS };
    curve->function = function;
    curve->context = context;
    double x = CURVE_START, width = 0, start = function(context, x);
    for (int piece = 0; piece < CURVE_PIECES; piece++) {
        if (piece % IN_OCTAVE == 0) width = x / IN_OCTAVE;
        double middle = function(context, x + width / 2), end = function(context, x + width);
        curve->pieces[piece][0] = (float)start;
        curve->pieces[piece][1] = (float)(4 * middle - 3 * start - end);
        curve->pieces[piece][2] = (float)(2 * (start + end) - 4 * middle);
        start = end;
        x += width;
    }
}
