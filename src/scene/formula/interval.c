#include "scene/formula/interval.h"
#include "math/noise.h"

/* By how much a float may be off: as a share of one that is rounded once, and both as a share and
 * outright for one that comes from a series. */
#define ROUNDING 0x1p-22
#define SERIES_ERROR 1e-5

static const Interval ANYTHING = {-HUGE_VAL, HUGE_VAL, true};

static double lesser(double a, double b) { return a < b ? a : b; }
static double greater(double a, double b) { return a > b ? a : b; }
static Interval between(double low, double high) { return (Interval){low, high, false}; }
static Interval or_nan(Interval a, bool may) {
    return (Interval){a.low, a.high, a.may_be_nan || may};
}
static bool is_finite(Interval a) { return a.low > -1e38 && a.high < 1e38; }
static bool has_zero(Interval a) { return a.low <= 0 && a.high >= 0; }

static Interval either(Interval a, Interval b) {
    return (Interval){lesser(a.low, b.low), greater(a.high, b.high), a.may_be_nan || b.may_be_nan};
}

/* Below this, a float loses its digits, and may become 0. */
#define TINY 1e-37

static double lowered(double x, double share) {
    if (x != 0 && fabs(x) < TINY) return x > 0 ? 0 : -TINY;
    return x - share * fabs(x);
}

static Interval widened(Interval a, double share, double outright) {
    if (!is_finite(a)) return ANYTHING;
    return (Interval){lowered(a.low, share) - outright, outright - lowered(-a.high, share),
                      a.may_be_nan};
}

static Interval rounded(Interval a) { return widened(a, ROUNDING, 0); }
static Interval by_series(Interval a) { return widened(a, SERIES_ERROR, SERIES_ERROR); }

static Interval magnitude(Interval a) {
    return (Interval){greater(0, greater(a.low, -a.high)), greater(-a.low, a.high), a.may_be_nan};
}

/* For an operation that only rises or only falls with each operand, whatever the other is. */
static Interval at_corners(RtOperation operation, Interval a, Interval b) {
    Interval all = {HUGE_VAL, -HUGE_VAL, false};
    for (int i = 0; i < 4; i++) {
        double value = rt_operate(operation, i & 1 ? a.high : a.low, i & 2 ? b.high : b.low, 0);
        all = either(all, between(value, value));
    }
    return all;
}

/* Of a wave that has a crest at `crest`, and then one in each turn. */
static Interval wave(RtOperation operation, Interval a, double crest) {
    Interval range = at_corners(operation, a, a);
    double from = (a.low - crest) / (2 * M_PI), to = (a.high - crest) / (2 * M_PI);
    bool is_far = magnitude(a).high > 1e6;
    if (is_far || ceil(from) <= to) range.high = 1;
    if (is_far || ceil(from - 0.5) <= to - 0.5) range.low = -1;
    return by_series(range);
}

static Interval power(Interval a, Interval b) {
    bool is_whole = b.low == b.high && b.low == floor(b.low), is_undefined = a.low < 0 && !is_whole;
    if (has_zero(a) && b.low <= 0) return ANYTHING;
    if (is_whole && fmod(b.low, 2) == 0) a = magnitude(a);
    if (is_undefined && b.low != b.high) return ANYTHING;
    if (is_undefined) a = between(0, greater(a.high, 0));
    return or_nan(widened(at_corners(RT_OP_POWER, a, b), SERIES_ERROR, 0), is_undefined);
}

static Interval modulo(Interval a, Interval b) {
    if (b.low <= 0) return ANYTHING;
    Interval turns = rounded(between(a.low / b.low, a.high / b.low));
    if (b.low != b.high || floor(turns.low) != floor(turns.high)) return between(0, b.high);
    return widened(at_corners(RT_OP_MODULO, a, b), 0, ROUNDING * b.high);
}

static Interval perlin(Interval a, Interval b, Interval c) {
    Extent box = {{a.low, b.low, c.low}, {a.high, b.high, c.high}};
    double swing = PERLIN_SLOPE * rt_length(extent_reach(box));
    Interval range = between(-PERLIN_PEAK, PERLIN_PEAK);
    if (swing < 1) {
        double middle = noise_perlin(extent_center(box));
        range = between(greater(range.low, middle - swing), lesser(range.high, middle + swing));
    }
    return by_series(range);
}

/* For finite operands. */
static Interval calculate(const Term *term, Interval a, Interval b, Interval c) {
    RtOperation operation = (RtOperation)term->kind;
    switch (operation) {
    case RT_OP_ADD: return rounded(between(a.low + b.low, a.high + b.high));
    case RT_OP_SUBTRACT: return rounded(between(a.low - b.high, a.high - b.low));
    case RT_OP_MULTIPLY:
        if (term->operands[0] != term->operands[1]) return rounded(at_corners(operation, a, b));
        a = magnitude(a);
        return rounded(between(a.low * a.low, a.high * a.high));
    case RT_OP_DIVIDE: return has_zero(b) ? ANYTHING : rounded(at_corners(operation, a, b));
    case RT_OP_FLOOR: return between(floor(a.low), floor(a.high));
    case RT_OP_SQRT:
        return rounded((Interval){sqrt(greater(a.low, 0)), sqrt(greater(a.high, 0)), a.low < 0});
    case RT_OP_EXP: return widened(between(exp(a.low), exp(a.high)), SERIES_ERROR, TINY);
    case RT_OP_LOG:
    case RT_OP_LOG2:
    case RT_OP_LOG10: return a.low > TINY ? by_series(at_corners(operation, a, a)) : ANYTHING;
    case RT_OP_SIN: return wave(operation, a, M_PI / 2);
    case RT_OP_COS: return wave(operation, a, 0);
    case RT_OP_ASIN:
    case RT_OP_ACOS:
        return magnitude(a).high <= 1 ? by_series(at_corners(operation, a, a))
                                      : by_series((Interval){-M_PI / 2, M_PI, true});
    case RT_OP_ATAN: return by_series(between(-M_PI, M_PI));
    case RT_OP_POWER: return power(a, b);
    case RT_OP_MODULO: return modulo(a, b);
    case RT_OP_REMAINDER: return (Interval){lesser(a.low, 0), greater(a.high, 0), has_zero(b)};
    case RT_OP_PERLIN: return perlin(a, b, c);
    case RT_OP_HASH:
    case RT_OP_PATCHES: return between(0, 1);
    case RT_OP_VORONOI: return between(0, VORONOI_PEAK);
    case RT_OP_CRACKS: return between(0, 4);
    default: return ANYTHING;
    }
}

/* A comparison with NaN is false. */
static Interval truth(bool may_hold, bool may_fail, Interval a, Interval b) {
    return between(!may_fail && !a.may_be_nan && !b.may_be_nan, may_hold);
}

static Interval equality(Interval a, Interval b) {
    return truth(a.low <= b.high && b.low <= a.high, a.low < b.high || b.low < a.high, a, b);
}

/* A long run of entries would take too long to go through. */
static Interval entries(const double *numbers, size_t count, Interval index) {
    enum { LONGEST_RUN = 256 };
    size_t first = index.may_be_nan ? 0 : lookup_index(index.low, count),
           last = lookup_index(index.high, count);
    Interval all = {HUGE_VAL, -HUGE_VAL, false};
    if (last - first > LONGEST_RUN) return ANYTHING;
    for (size_t i = first; i <= last; i++) {
        if (isnan(numbers[i])) return ANYTHING;
        all = either(all, between(numbers[i], numbers[i]));
    }
    return rounded(all);
}

static Interval input(RtInput which, Extent box) {
    if (which == RT_INPUT_X) return between(box.low.x, box.high.x);
    if (which == RT_INPUT_Y) return between(box.low.y, box.high.y);
    return which == RT_INPUT_Z ? between(box.low.z, box.high.z) : between(0, 0);
}

/* `earlier` has those of the terms before it. */
static Interval term_interval(const RtFormula *formula, const Term *term, Extent box,
                              const Interval *earlier) {
    if (term->kind == TERM_INPUT) return input((RtInput)term->which, box);
    if (term->kind == TERM_CONSTANT) {
        double value = (double)(float)term->value;
        return isnan(value) ? ANYTHING : between(value, value);
    }
    Interval a = earlier[term->operands[0]], b = earlier[term->operands[1]],
             c = earlier[term->operands[2]];
    switch (term->kind) {
    case TERM_LOOKUP: return entries(formula->numbers + term->which, term->count, a);
    case RT_OP_NEGATE: return (Interval){-a.high, -a.low, a.may_be_nan};
    case RT_OP_ABS: return magnitude(a);
    case RT_OP_MIN:
        return (Interval){lesser(a.low, b.low), a.may_be_nan ? b.high : lesser(a.high, b.high),
                          b.may_be_nan};
    case RT_OP_MAX:
        return (Interval){a.may_be_nan ? b.low : greater(a.low, b.low), greater(a.high, b.high),
                          b.may_be_nan};
    case RT_OP_LESS: return truth(a.low < b.high, a.high >= b.low, a, b);
    case RT_OP_AT_MOST: return truth(a.low <= b.high, a.high > b.low, a, b);
    case RT_OP_NOT:
    case RT_OP_EQUAL: return equality(a, b);
    case RT_OP_SELECT:
        return !has_zero(a) ? b : equality(a, between(0, 0)).low == 1 ? c : either(b, c);
    default:
        if (!is_finite(a) || !is_finite(b) || !is_finite(c)) return ANYTHING;
        /* A noise of NaN may be any of its values, and a power of it may be 1. */
        bool has_nan = a.may_be_nan || b.may_be_nan || c.may_be_nan;
        if (has_nan && term->kind >= RT_OP_PERLIN) return ANYTHING;
        Interval result = or_nan(calculate(term, a, b, c), has_nan);
        return has_nan && term->kind == RT_OP_POWER ? either(result, between(1, 1)) : result;
    }
}

Interval formula_intervals(const RtFormula *formula, Extent box, Interval *intervals) {
    for (size_t i = 0; i < formula->term_count; i++)
        intervals[i] = term_interval(formula, &formula->terms[i], box, intervals);
    return intervals[formula->results[0]];
}

double formula_most(const RtFormula *formula, Extent box, Interval *intervals) {
    double most = formula_intervals(formula, box, intervals).high;
    return fmax(most,
                fmax(intervals[formula->results[1]].high, intervals[formula->results[2]].high));
}
