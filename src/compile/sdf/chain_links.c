#include "compile/sdf/chain_links.h"
#include "base/memory.h"
#include "base/table.h"
#include <stdlib.h>
#include <string.h>

/* The last constant is always 1. */
static bool may_share_tape(const RtFormula *formula) {
    return formula->tape.constant_count <= 1 + MOST_OWN_CONSTANTS && formula->number_count == 0 &&
           formula->image_count == 0;
}

static Digest digest_of_steps(const FlatTape *tape) {
    return digest_bytes(digest_bytes(tape->constant_count, tape->results, sizeof tape->results),
                        tape->steps, tape->step_count * sizeof *tape->steps);
}

/* `families` has 1 more than the number of each that may be shared. */
static bool join_family(FlatChain *chain, FlatLink *link, RtFormula *formula, Table *families,
                        Geometry *geometry, RtError *error) {
    const FlatTape *tape = &formula->tape;
    uint64_t alone = 0, *number = may_share_tape(formula)
                                      ? table_value(families, digest_of_steps(tape), error)
                                      : &alone;
    if (!number) return false;
    if (*number) {
        chain->families[*number - 1].own_constants = tape->constant_count - 1;
    } else {
        *number = ++chain->family_count;
        chain->families[*number - 1].tape = geometry_keep_tape(geometry, formula, error);
    }
    link->family = (uint32_t)*number - 1;
    for (uint32_t i = 0; number != &alone && i + 1 < tape->constant_count; i++)
        link->constants[i] = tape->constants[i][0];
    return chain->families[link->family].tape != NULL;
}

bool chain_links_build(FlatChain *chain, const ChainPlan *plan, Geometry *geometry,
                       RtError *error) {
    chain->links = allocate(plan->count, sizeof *chain->links, error);
    chain->families = allocate(plan->count, sizeof *chain->families, error);
    chain->count = (uint32_t)plan->count;
    chain->radius = (float)plan->links[plan->count - 1].radius;
    Table families = {0};
    bool ok = chain->links && chain->families;
    for (size_t i = 0; ok && i < plan->count; i++) {
        FlatLink *link = &chain->links[i];
        link->radius = (float)plan->links[i].radius;
        if (i > 0 && link->radius != chain->radius) chain->radius = -1;
        ok = join_family(chain, link, plan->links[i].formula, &families, geometry, error);
    }
    free(families.entries);
    return ok;
}
