/* The terms that a function is being compiled to, and what is known of each. */
#pragma once

#include "base/list.h"
#include "base/table.h"
#include "scene/formula/formula.h"

typedef struct {
    bool is_whole;
    double low, high;
    double size; /* a guess at its magnitude */
} Traits;

struct RtGraph {
    List terms, numbers, images; /* as in RtFormula */
    List traits;                 /* for each term */
    Table known; /* for the digest of a term, table or image: 1 more than its place */
    size_t work; /* the terms asked for, new or not */
    bool has_failed;
    RtError error;
};

static inline const Term *graph_term(const RtGraph *graph, RtTerm term) {
    return (const Term *)graph->terms.items + term;
}

/* One channel of an image texture, as a colour. */
RtTerm graph_image(RtGraph *graph, RtTexture *image, RtTerm u, RtTerm v, uint32_t channel);

/* A term of another graph's formula, with these operands in place of its own. */
RtTerm graph_copy(RtGraph *graph, const RtFormula *formula, const Term *term,
                  const RtTerm operands[3]);

static inline bool is_truth(uint32_t kind) {
    return kind == RT_OP_NOT || (kind >= RT_OP_LESS && kind <= RT_OP_EQUAL);
}

/* For a term that is about to be added. */
Traits traits_for(const RtGraph *graph, const Term *term);
