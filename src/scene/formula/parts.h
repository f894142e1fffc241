/* Makes formulas of the parts of one, each in time that goes with the part's size. */
#pragma once

#include "scene/formula/formula.h"

typedef struct {
    const RtFormula *whole;
    RtTerm *members; /* the terms of the part that is being made */
    RtTerm *copies;  /* for each term: 1 more than its copy, while it is one of those */
    uint8_t *inputs; /* for each term: an RtInput after the point's that is to replace it, or 0 */
} Parts;

/* Free them even if this fails. */
bool parts_open(Parts *parts, const RtFormula *whole, RtError *error);
void parts_free(Parts *parts);

/* The part that gives one term. The whole's own inputs, other than the point, are 0 in it. */
RtFormula *parts_make(Parts *parts, RtTerm term, RtError *error);
