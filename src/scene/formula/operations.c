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

static int32_t as_bits(double x) { return fabs(x) < 0x1p31 ? (int32_t)x : INT32_MIN; }

double rt_operate(RtOperation operation, double a, double b, double c) {
    switch (operation) {
    case RT_OP_NEGATE: return -a;
    case RT_OP_ABS: return fabs(a);
    case RT_OP_FLOOR: return floor(a);
    case RT_OP_SQRT: return sqrt(a);
    case RT_OP_EXP: return exp(a);
    case RT_OP_LOG: return log(a);
    case RT_OP_LOG2: return log2(a);
    case RT_OP_LOG10: return log10(a);
    case RT_OP_SIN: return sin(a);
    case RT_OP_COS: return cos(a);
    case RT_OP_TAN: return tan(a);
    case RT_OP_ASIN: return asin(a);
    case RT_OP_ACOS: return acos(a);
    case RT_OP_NOT: return a == 0;
    case RT_OP_ADD: return a + b;
    case RT_OP_SUBTRACT: return a - b;
    case RT_OP_MULTIPLY: return a * b;
    case RT_OP_DIVIDE: return a / b;
    case RT_OP_MODULO: return modulo(a, b);
    case RT_OP_REMAINDER: return fmod(a, b);
    case RT_OP_POWER: return b == 2 ? a * a : pow(a, b);
    case RT_OP_ATAN: return atan2(a, b);
    case RT_OP_MIN: return a < b ? a : b;
    case RT_OP_MAX: return a > b ? a : b;
    case RT_OP_LESS: return a < b;
    case RT_OP_AT_MOST: return a <= b;
    case RT_OP_EQUAL: return a == b;
    case RT_OP_SELECT: return a != 0 ? b : c;
    case RT_OP_PERLIN: return noise_perlin(rt_vec3(a, b, c));
    case RT_OP_HASH: return noise_hash(rt_vec3(a, b, c));
    case RT_OP_VORONOI: return noise_voronoi(rt_vec3(a, b, c)).nearest;
    case RT_OP_CRACKS: return cracks(rt_vec3(a, b, c));
    case RT_OP_PATCHES: return noise_voronoi(rt_vec3(a, b, c)).patch;
    case RT_OP_BIT_AND: return as_bits(a) & as_bits(b);
    case RT_OP_BIT_OR: return as_bits(a) | as_bits(b);
    case RT_OP_BIT_XOR: return as_bits(a) ^ as_bits(b);
    case RT_OPERATIONS: break;
    }
    return (double)NAN;
}

int term_operand_count(const Term *term) {
    if (term->kind == TERM_CONSTANT || term->kind == TERM_INPUT) return 0;
    if (term->kind < RT_OP_ADD || term->kind == TERM_LOOKUP) return 1;
    return term->kind >= RT_OP_SELECT && term->kind <= RT_OP_PATCHES ? 3 : 2;
}
