/* A formula: the terms that some results depend on, and their tape. Nothing changes it. */
#pragma once

#include "kernel/flat/tape.h"
#include "scene/texture.h"

/* The kinds of term that are no RtOperation. Digests hold these numbers too. */
enum {
    TERM_CONSTANT = 256, /* `value` */
    TERM_INPUT,          /* `which` is the RtInput */
    TERM_LOOKUP,         /* numbers[which + a], with a cut to 0..count - 1 */
    TERM_IMAGE,          /* channel `count` of the colour of images[which] at u = a and v = b */
};

typedef struct {
    uint32_t kind;
    RtTerm operands[3]; /* a, b and c: earlier terms, or 0 where it has no use for one */
    uint32_t which, count;
    double value;
} Term;

int term_operand_count(const Term *term);

static inline size_t lookup_index(double index, size_t count) {
    return (size_t)fmin(fmax(index, 0), (double)count - 1);
}

/* Term 0 is the constant 0. The results depend on all of the others, and no two are equal. */
struct RtFormula {
    References references;
    Term *terms;
    size_t term_count;
    double *numbers;
    size_t number_count;
    RtTexture **images; /* retained */
    size_t image_count;
    RtTerm results[3]; /* the same one three times for a number */
    Digest digest;
    FlatTape tape;
};

/* NULL stays NULL. */
RtFormula *formula_retain(RtFormula *formula);

/* Roughly, and without its images. */
size_t formula_bytes(const RtFormula *formula);

static inline bool formula_is_grey(const RtFormula *formula) {
    return formula->results[0] == formula->results[1] && formula->results[0] == formula->results[2];
}

/* It is there, and gives a number and no colour. */
bool check_number_formula(const char *field, const RtFormula *formula, RtError *error);
