#pragma once

#include "base/list.h"
#include "base/table.h"
#include "scene/formula.h"

struct RtGraph {
    List terms, numbers, images; /* as in RtFormula */
    List wholes;                 /* a bool for each term */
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
