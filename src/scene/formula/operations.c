/* What each operation means. The kernel's floats are held to this, and so is Lua. */
#include "math/noise.h"
#include "scene/formula/formula.h"

static double modulo(double a, double b) {
    double rest = fmod(a, b);
    return (rest > 0 && b < 0) || (rest < 0 && b > 0) ? rest + b : rest;
}

static double cracks(RtVec3 p) {
    Voronoi sites = noise_voronoi(p);
    return sites.second - sites.nearest;
}

double rt_operate(RtOperation operation, double a, double b, double c) {
    switch (operation) {
    case RT_NEGATE: return -a;
    case RT_ABS: return fabs(a);
    case RT_FLOOR: return floor(a);
    case RT_SQRT: return sqrt(a);
    case RT_EXP: return exp(a);
    case RT_LOG: return log(a);
    case RT_LOG2: return log2(a);
    case RT_LOG10: return log10(a);
    case RT_SIN: return sin(a);
    case RT_COS: return cos(a);
    case RT_TAN: return tan(a);
    case RT_ASIN: return asin(a);
    case RT_ACOS: return acos(a);
    case RT_NOT: return a == 0;
    case RT_ADD: return a + b;
    case RT_SUBTRACT: return a - b;
    case RT_MULTIPLY: return a * b;
    case RT_DIVIDE: return a / b;
    case RT_MODULO: return modulo(a, b);
    case RT_REMAINDER: return fmod(a, b);
    case RT_POWER: return b == 2 ? a * a : pow(a, b);
    case RT_ATAN: return atan2(a, b);
    case RT_MIN: return a < b ? a : b;
    case RT_MAX: return a > b ? a : b;
    case RT_LESS: return a < b;
    case RT_AT_MOST: return a <= b;
    case RT_EQUAL: return a == b;
    case RT_SELECT: return a != 0 ? b : c;
    case RT_PERLIN: return noise_perlin(rt_vec3(a, b, c));
    case RT_HASH: return noise_hash(rt_vec3(a, b, c));
    case RT_VORONOI: return noise_voronoi(rt_vec3(a, b, c)).nearest;
    case RT_CRACKS: return cracks(rt_vec3(a, b, c));
    case RT_PATCHES: return noise_voronoi(rt_vec3(a, b, c)).patch;
    case RT_OPERATIONS: break;
    }
    return (double)NAN;
}

int term_operand_count(const Term *term) {
    if (term->kind == TERM_CONSTANT || term->kind == TERM_INPUT) return 0;
    if (term->kind < RT_ADD || term->kind == TERM_LOOKUP) return 1;
    return term->kind < RT_SELECT || term->kind == TERM_IMAGE ? 2 : 3;
}
