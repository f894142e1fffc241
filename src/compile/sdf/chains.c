#include "compile/sdf/chains.h"
#include "compile/sdf/chain_links.h"
#include "scene/formula/joins.h"
#include "scene/formula/parts.h"
#include "scene/tape/builder.h"
#include <stdlib.h>

/* A chain of about ten balls is as quick in one tape. Each solid has a copy of the tables and terms
 * that it shares with others, so those are limited. */
enum { FEWEST_LINKS = 16, MOST_NUMBERS = 1024, MOST_GROWTH = 16 };

/* A step costs so many times more in a solid's own tape, whose runs have few points. */
enum { SHORT_RUN_COST = 4 };

typedef struct {
    RtTerm term;
    double radius; /* of its join to those before it */
} Joined;

typedef struct {
    Geometry *geometry;
    const RtFormula *formula;
    Extent box;
    double reach;
    Window *windows;
    float *weights; /* for each term, the solids that it joins, however indirectly */
    bool *is_needed;
    Parts parts;
    List solids; /* of the chain that is being looked at */
    RtError *error;
} Finder;

static void weigh_terms(Finder *finder) {
    for (RtTerm at = 0; at < finder->formula->term_count; at++) {
        Join join = join_at(finder->formula, at);
        float *weights = finder->weights;
        weights[at] = join.sign != 0 ? weights[join.sides[0]] + weights[join.sides[1]] : 1;
        for (int i = 0; i < 3; i++)
            weights[at] = fmaxf(weights[at], weights[finder->formula->terms[at].operands[i]]);
    }
}

/* The order of plain joins does not matter, so one of them is opened up into its solids. */
static bool add_solid(Finder *finder, RtTerm term, double radius, double sign) {
    List *solids = &finder->solids;
    size_t at = solids->count;
    if (!list_add(solids, &(Joined){term, radius}, sizeof(Joined), finder->error)) return false;
    while (radius == 0 && at < solids->count && solids->count <= MAX_LINKS) {
        Joined *solid = (Joined *)solids->items + at;
        Join join = join_at(finder->formula, solid->term);
        if (join.sign != sign || join.radius > 0) {
            at++;
            continue;
        }
        solid->term = join.sides[0];
        if (!list_add(solids, &(Joined){join.sides[1], 0}, sizeof(Joined), finder->error))
            return false;
    }
    return true;
}

/* From the last to the first, down the heavier side of each join. */
static bool list_solids(Finder *finder, RtTerm term, double sign) {
    finder->solids.count = 0;
    for (Join join; (join = join_at(finder->formula, term)).sign == sign &&
                    finder->solids.count <= MAX_LINKS;) {
        int heavier = finder->weights[join.sides[1]] > finder->weights[join.sides[0]];
        if (!add_solid(finder, join.sides[!heavier], join.radius, sign)) return false;
        term = join.sides[heavier];
    }
    return add_solid(finder, term, 0, sign);
}

/* A solid that is much of the whole is better looked into for a chain of its own. */
static bool is_even(const Finder *finder, RtTerm top) {
    const Joined *solids = finder->solids.items;
    float most = fmaxf((float)FEWEST_LINKS, finder->weights[top] / MAX_CHAINS);
    for (size_t i = 0; i < finder->solids.count; i++)
        if (finder->weights[solids[i].term] >= most) return false;
    return finder->solids.count <= MAX_LINKS;
}

static double cost_of(const RtFormula *formula) {
    double cost = 0;
    for (uint32_t i = 0; i < formula->tape.step_count; i++)
        cost += step_cost(formula->tape.steps[i].code);
    return cost;
}

/* Stops early, with fewer than there are solids, if they grow too long. */
static bool make_links(Finder *finder, ChainPlan *plan) {
    const Joined *solids = finder->solids.items;
    size_t terms = 0, count = finder->solids.count;
    for (; plan->count < count && terms < MOST_GROWTH * finder->formula->term_count;
         plan->count++) {
        Joined solid = solids[count - 1 - plan->count];
        RtFormula *formula = parts_make(&finder->parts, solid.term, finder->error);
        if (!formula) return false;
        plan->links[plan->count] = (PlannedLink){formula, solid.radius, cost_of(formula) + 4};
        terms += formula->term_count;
    }
    return true;
}

/* Makes a chain of the listed solids, if that is quicker than the term that joins them. */
static bool add_chain(Finder *finder, RtTerm top, double sign, bool *is_added) {
    FlatField *field = &finder->geometry->field;
    FlatChain *chain = &field->chains[field->chain_count];
    ChainPlan plan = {allocate(finder->solids.count, sizeof(PlannedLink), finder->error),
                      0,
                      sign,
                      finder->windows[top],
                      finder->box,
                      finder->reach};
    double cost = HUGE_VAL;
    bool ok =
        plan.links && make_links(finder, &plan) &&
        (plan.count < finder->solids.count || chain_grid_build(chain, &plan, &cost, finder->error));
    double share = (double)(finder->weights[top] / finder->weights[finder->formula->results[0]]);
    *is_added = ok && SHORT_RUN_COST * cost < share * cost_of(finder->formula);
    if (*is_added) {
        field->chain_count++;
        ok = chain_links_build(chain, &plan, finder->geometry, finder->error);
    } else {
        chain_free(chain);
    }
    for (size_t i = 0; i < plan.count; i++) rt_formula_release(plan.links[i].formula);
    free(plan.links);
    return ok;
}

/* `tops` gets the term of each chain. After a chain that did not pay, those that are a part of it
 * are not tried. */
static bool find_chains(Finder *finder, RtTerm tops[MAX_CHAINS]) {
    const RtFormula *formula = finder->formula;
    const uint32_t *count = &finder->geometry->field.chain_count;
    finder->is_needed[formula->results[0]] = true;
    for (RtTerm at = (RtTerm)formula->term_count, tries = 0; at-- > 0 && tries < MAX_CHAINS;) {
        if (!finder->is_needed[at] || finder->weights[at] < (float)FEWEST_LINKS) continue;
        Window window = finder->windows[at];
        double sign = join_at(formula, at).sign;
        bool may = sign != 0 && window.is_set && isfinite(window.high - window.low);
        if (may && !list_solids(finder, at, sign)) return false;
        if (may && is_even(finder, at)) {
            bool is_added = false;
            if (!add_chain(finder, at, sign, &is_added)) return false;
            if (is_added) tops[*count - 1] = at;
            tries++;
            continue;
        }
        for (int i = 0; i < 3; i++) finder->is_needed[formula->terms[at].operands[i]] = true;
    }
    return true;
}

/* The rest of the formula reads the chains' values as inputs. */
static bool keep_rest(Finder *finder, const RtTerm tops[MAX_CHAINS]) {
    FlatField *field = &finder->geometry->field;
    for (uint32_t i = 0; i < field->chain_count; i++)
        finder->parts.inputs[tops[i]] = (uint8_t)(FIRST_CHAIN_INPUT + i);
    RtFormula *rest = parts_make(&finder->parts, finder->formula->results[0], finder->error);
    field->tape = rest ? geometry_keep_tape(finder->geometry, rest, finder->error) : NULL;
    rt_formula_release(rest);
    return field->tape != NULL;
}

bool chains_build(Geometry *geometry, RtFormula *formula, Extent box, double reach,
                  RtError *error) {
    FlatField *field = &geometry->field;
    for (; field->chain_count > 0; field->chain_count--)
        chain_free(&field->chains[field->chain_count - 1]);
    field->tape = &formula->tape;
    if (formula->term_count < FEWEST_LINKS || formula->number_count > MOST_NUMBERS) return true;
    Finder finder = {geometry,
                     formula,
                     box,
                     reach,
                     formula_windows(formula, box, error),
                     allocate(formula->term_count, sizeof(float), error),
                     allocate(formula->term_count, sizeof(bool), error),
                     .error = error};
    RtTerm tops[MAX_CHAINS] = {0};
    bool ok = parts_open(&finder.parts, formula, error) && finder.windows && finder.weights &&
              finder.is_needed;
    if (ok) weigh_terms(&finder);
    ok = ok && find_chains(&finder, tops) && (field->chain_count == 0 || keep_rest(&finder, tops));
    parts_free(&finder.parts);
    free(finder.windows);
    free(finder.weights);
    free(finder.is_needed);
    free(finder.solids.items);
    return ok;
}
