#include "scene/formula/windows.h"
#include "base/memory.h"
#include "scene/formula/interval.h"
#include "scene/formula/joins.h"
#include <stdlib.h>

static const Window EVERYTHING = {-HUGE_VAL, HUGE_VAL, 0, true};

static void widen(Window *to, Window more) {
    *to = !to->is_set ? more
                      : (Window){fmin(to->low, more.low), fmax(to->high, more.high),
                                 fmax(to->radius, more.radius), true};
}

static Window scaled(Window window, double factor) {
    if (!isnormal(factor)) return EVERYTHING;
    double a = window.low * factor, b = window.high * factor;
    return (Window){fmin(a, b), fmax(a, b), window.radius * fabs(factor), true};
}

/* For a term to which one from `low` to `high` is added. */
static Window shifted(Window window, double low, double high) {
    if (!isfinite(low) || !isfinite(high)) return EVERYTHING;
    return (Window){window.low - high, window.high - low, window.radius, true};
}

static Window window_of_operand(const RtFormula *formula, const Term *term, int operand,
                                Window window, const Interval *intervals) {
    const Term *second = &formula->terms[term->operands[1]];
    Interval other = intervals[term->operands[operand == 0]];
    bool by_constant = second->kind == TERM_CONSTANT;
    switch (term->kind) {
    case RT_OP_NEGATE: return scaled(window, -1);
    case RT_OP_ABS:
        window.high = fmax(window.high, 0);
        window.low = -window.high;
        return window;
    case RT_OP_ADD: return shifted(window, other.low, other.high);
    case RT_OP_SUBTRACT:
        return operand == 0 ? shifted(window, -other.high, -other.low)
                            : scaled(shifted(window, other.low, other.high), -1);
    case RT_OP_MULTIPLY: return by_constant ? scaled(window, 1 / second->value) : EVERYTHING;
    case RT_OP_DIVIDE: return by_constant ? scaled(window, second->value) : EVERYTHING;
    case RT_OP_SELECT: return operand == 0 ? EVERYTHING : window;
    default: return EVERYTHING;
    }
}

static void pass_back(const RtFormula *formula, const Interval *intervals, Window *windows) {
    windows[formula->results[0]].is_set = true;
    for (RtTerm at = (RtTerm)formula->term_count; at-- > 0;) {
        const Term *term = &formula->terms[at];
        Window window = windows[at];
        if (!window.is_set) continue;
        Join join = join_at(formula, at);
        window.radius = fmax(window.radius, join.radius);
        for (int i = 0; join.sign != 0 && i < 2; i++) widen(&windows[join.sides[i]], window);
        for (int i = 0; join.sign == 0 && i < term_operand_count(term); i++)
            widen(&windows[term->operands[i]],
                  window_of_operand(formula, term, i, window, intervals));
    }
}

Window *formula_windows(const RtFormula *formula, Extent box, RtError *error) {
    Interval *intervals = allocate(formula->term_count, sizeof *intervals, error);
    Window *windows = intervals ? allocate(formula->term_count, sizeof *windows, error) : NULL;
    if (windows) {
        formula_intervals(formula, box, intervals);
        pass_back(formula, intervals, windows);
    }
    free(intervals);
    return windows;
}
