/* Writes the steps in order: each term's own, and after it the forks and merges that waited for it.
 */
#include "base/memory.h"
#include "scene/tape/builder.h"
#include <stdlib.h>

/* A fork or a merge, and the term that it has to wait for. */
typedef struct {
    RtTerm after;
    uint32_t branch;
    uint32_t fork;
    RtTerm target, side;
} Event;

/* Within a branch the merges go first, so that its mask is done with once it has forked. */
static int compare_events(const void *left, const void *right) {
    const Event *a = left, *b = right;
    if (a->after != b->after) return a->after < b->after ? -1 : 1;
    if (a->branch != b->branch) return a->branch < b->branch ? -1 : 1;
    if (a->fork != b->fork) return a->fork < b->fork ? -1 : 1;
    return (a->target > b->target) - (a->target < b->target);
}

/* Selects that share a fork each list it. */
static size_t list_events(const TapeBuilder *builder, Event *events) {
    size_t count = 0;
    for (RtTerm at = 0; at < builder->formula->term_count; at++) {
        const Facts *facts = &builder->facts[at];
        if (!facts->fork) continue;
        RtTerm ready = builder->branches[facts->fork].ready;
        events[count++] = (Event){ready, facts->branch, facts->fork, 0, 0};
        for (uint32_t i = 0; i < 2; i++) {
            RtTerm side = builder->formula->terms[at].operands[1 + i];
            if (builder->facts[side].target != side) continue;
            bool waits = side > ready && term_operand_count(&builder->formula->terms[side]);
            events[count++] =
                (Event){waits ? side : ready, facts->fork + i, 0, facts->target, side};
        }
    }
    qsort(events, count, sizeof *events, compare_events);
    return count;
}

/* For a side that is one number and known already, as in `if far then return i end`. */
static void fuse_ways_out(TapeBuilder *builder) {
    for (PendingStep *fork = builder->steps; fork + 1 < builder->steps + builder->step_count;
         fork++) {
        PendingStep *merge = fork + 1;
        if (fork->code < STEP_FORK_LESS || fork->code > STEP_FORK_EQUAL ||
            merge->code != STEP_MERGE || builder->branches[merge->branch].step_count > 1)
            continue;
        bool is_second = merge->in[0] == fork->out[1];
        if (merge->in[0] != fork->out[is_second]) continue;
        fork->code += STEP_LEAVE_LESS - STEP_FORK_LESS;
        fork->which = is_second ? UINT32_MAX : 0;
        fork->in[3] = merge->in[1];
        fork->out[1] = fork->out[!is_second];
        fork->out[0] = merge->out[0];
        merge->out[0] = 0;
    }
}

/* The terms keep the order in which the script made them. */
bool write_steps(TapeBuilder *builder) {
    Event *events = allocate(3 * builder->formula->term_count, sizeof *events, builder->error);
    if (!events) return false;
    const Event *event = events, *end = events + list_events(builder, events);
    add_step(builder, (PendingStep){.code = STEP_ALL, .out = {mask_of(builder, 0)}});
    for (RtTerm at = 0; at < builder->formula->term_count; at++) {
        if (!builder->facts[at].fork) write_term(builder, at);
        for (; event < end && event->after == at; event++)
            if (!event->fork)
                add_step(builder,
                         (PendingStep){.code = STEP_MERGE,
                                       .branch = event->branch,
                                       .out = {event->target},
                                       .in = {mask_of(builder, event->branch), event->side}});
            else if (event == events || event->fork != event[-1].fork)
                write_fork(builder, event->fork);
    }
    free(events);
    fuse_ways_out(builder);
    return !builder->failed;
}
