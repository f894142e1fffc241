/* Puts a skip before each run of steps that belong to one branch. The points that a skipped step
 * was for do not exist, so the junk that stays in its register reaches no result. */
#include "base/memory.h"
#include "scene/tape/builder.h"
#include <stdlib.h>

enum { COST_BETWEEN_SKIPS = 8 };

/* Steps in a row that are all within one branch. */
typedef struct {
    uint32_t branch, first;
    uint32_t last_use; /* of any mask that they make */
} Run;

/* Sets ends[i] to the end of the run that starts at step i. A run whose masks are read after it
 * must not be skipped, and gets none. */
static void find_runs(const TapeBuilder *builder, uint32_t *last_uses, Run *open, uint32_t *ends) {
    for (uint32_t at = 0; at < builder->step_count; at++)
        if (builder->steps[at].branch) last_uses[builder->steps[at].branch] = at;
    Run *run = open;
    for (uint32_t at = 0; at <= builder->step_count; at++) {
        PendingStep step = at < builder->step_count ? builder->steps[at] : (PendingStep){0};
        for (; !branch_encloses(builder, run->branch, step.branch); run--) {
            if (run->last_use < at) ends[run->first] = at;
            if (run->last_use > run[-1].last_use) run[-1].last_use = run->last_use;
        }
        if (step.branch != run->branch) *++run = (Run){step.branch, at, 0};
        for (int i = 0; i < 2 && step.code >= STEP_FORK_LESS && step.code < STEP_ALL; i++) {
            uint32_t used = step.out[i] > mask_of(builder, 0)
                                ? last_uses[step.out[i] - mask_of(builder, 0)]
                                : 0;
            if (used > run->last_use) run->last_use = used;
        }
    }
}

/* Drops the runs that are too cheap, and those that follow hard on the start of one that ends where
 * they do, like the rounds of a short loop. `costs` gets the cost of the steps before each. */
static void thin_runs(const TapeBuilder *builder, uint32_t *costs, uint32_t *ends) {
    for (uint32_t at = 0; at < builder->step_count; at++)
        costs[at + 1] = costs[at] + step_cost(builder->steps[at].code);
    for (uint32_t at = 0, last = 0; at < builder->step_count; at++) {
        if (!ends[at]) continue;
        if (costs[ends[at]] - costs[at] < WORTH_SKIPPING ||
            (last && ends[last] == ends[at] && costs[at] - costs[last] < COST_BETWEEN_SKIPS))
            ends[at] = 0;
        else
            last = at;
    }
}

/* `places` gets where each step goes, or the skip before it. */
static void insert_skips(TapeBuilder *builder, uint32_t *places, const uint32_t *ends) {
    PendingStep *steps = builder->steps;
    size_t count = builder->step_count;
    for (size_t at = 0; at < count; at++) places[at + 1] = places[at] + 1 + (ends[at] > 0);
    builder->steps = NULL;
    builder->step_count = builder->step_room = 0;
    for (size_t at = 0; at < count; at++) {
        if (ends[at])
            add_step(builder, (PendingStep){.code = STEP_SKIP,
                                            .in = {mask_of(builder, steps[at].branch)},
                                            .count = places[ends[at]] - places[at] - 1});
        add_step(builder, steps[at]);
    }
    free(steps);
}

bool add_skips(TapeBuilder *builder) {
    uint32_t *ends = allocate(builder->step_count, sizeof *ends, builder->error),
             *totals = allocate(builder->step_count + 1, sizeof *totals, builder->error),
             *last_uses = allocate(builder->branch_count, sizeof *last_uses, builder->error);
    Run *open = allocate(builder->branch_count, sizeof *open, builder->error);
    builder->failed |= !(ends && totals && last_uses && open);
    if (!builder->failed) {
        find_runs(builder, last_uses, open, ends);
        thin_runs(builder, totals, ends);
        insert_skips(builder, totals, ends);
    }
    free(ends);
    free(totals);
    free(last_uses);
    free(open);
    return !builder->failed;
}
