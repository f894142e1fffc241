/* Puts a skip before each run of steps that belong to one branch. The points that a skipped step
 * was for do not exist, so the junk that stays in its register reaches no result. */
#include "base/memory.h"
#include "scene/tape/draft.h"
#include <stdlib.h>

enum { COST_BETWEEN_SKIPS = 8 };

/* Steps in a row that are all within one branch. */
typedef struct {
    uint32_t branch, first;
    uint32_t last_use; /* of any mask that they make */
} Run;

/* Sets ends[i] to the end of the run that starts at step i. A run whose masks are read after it
 * must not be skipped, and gets none. */
static void find_runs(const Draft *draft, uint32_t *last_uses, Run *open, uint32_t *ends) {
    for (uint32_t at = 0; at < draft->step_count; at++)
        if (draft->steps[at].branch) last_uses[draft->steps[at].branch] = at;
    Run *run = open;
    for (uint32_t at = 0; at <= draft->step_count; at++) {
        DraftStep step = at < draft->step_count ? draft->steps[at] : (DraftStep){0};
        for (; !branch_encloses(draft, run->branch, step.branch); run--) {
            if (run->last_use < at) ends[run->first] = at;
            if (run->last_use > run[-1].last_use) run[-1].last_use = run->last_use;
        }
        if (step.branch != run->branch) *++run = (Run){step.branch, at, 0};
        for (int i = 0; i < 2 && step.code >= STEP_FORK_LESS && step.code < STEP_ALL; i++) {
            uint32_t used =
                step.out[i] > mask_of(draft, 0) ? last_uses[step.out[i] - mask_of(draft, 0)] : 0;
            if (used > run->last_use) run->last_use = used;
        }
    }
}

/* Drops the runs that are too cheap, and those that follow hard on the start of one that ends where
 * they do, like the rounds of a short loop. `costs` gets the cost of the steps before each. */
static void thin_runs(const Draft *draft, uint32_t *costs, uint32_t *ends) {
    for (uint32_t at = 0; at < draft->step_count; at++)
        costs[at + 1] = costs[at] + step_cost(draft->steps[at].code);
    for (uint32_t at = 0, last = 0; at < draft->step_count; at++) {
        if (!ends[at]) continue;
        if (costs[ends[at]] - costs[at] < WORTH_SKIPPING ||
            (last && ends[last] == ends[at] && costs[at] - costs[last] < COST_BETWEEN_SKIPS))
            ends[at] = 0;
        else
            last = at;
    }
}

/* `places` gets where each step goes, or the skip before it. */
static void insert_skips(Draft *draft, uint32_t *places, const uint32_t *ends) {
    DraftStep *steps = draft->steps;
    size_t count = draft->step_count;
    for (size_t at = 0; at < count; at++) places[at + 1] = places[at] + 1 + (ends[at] > 0);
    draft->steps = NULL;
    draft->step_count = draft->step_room = 0;
    for (size_t at = 0; at < count; at++) {
        if (ends[at])
            add_step(draft, (DraftStep){.code = STEP_SKIP,
                                        .in = {mask_of(draft, steps[at].branch)},
                                        .count = places[ends[at]] - places[at] - 1});
        add_step(draft, steps[at]);
    }
    free(steps);
}

bool add_skips(Draft *draft) {
    uint32_t *ends = allocate(draft->step_count, sizeof *ends, draft->error),
             *totals = allocate(draft->step_count + 1, sizeof *totals, draft->error),
             *last_uses = allocate(draft->branch_count, sizeof *last_uses, draft->error);
    Run *open = allocate(draft->branch_count, sizeof *open, draft->error);
    draft->failed |= !(ends && totals && last_uses && open);
    if (!draft->failed) {
        find_runs(draft, last_uses, open, ends);
        thin_runs(draft, totals, ends);
        insert_skips(draft, totals, ends);
    }
    free(ends);
    free(totals);
    free(last_uses);
    free(open);
    return !draft->failed;
}
