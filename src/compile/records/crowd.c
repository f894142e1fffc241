#include "compile/records/crowd.h"
#include "base/parallel.h"
#include "compile/records/records.h"
#include <stdlib.h>

/* The members in one job. The first so many go the usual way, and bring in the usual materials. */
enum { SHARE = 8192 };

/* What a job did. Its spheres lie from the start of its own part of each array. */
typedef struct {
    uint32_t added;
    Box box;
} Outcome;

typedef struct {
    const Builder *builder;
    RtShape *const *members;
    size_t count;
    FlatSphere *records;
    BvhItem *items;
    uint32_t first_record;
    Outcome *outcomes;
    bool *is_left;
} Crowd;

static bool add_share(void *context, size_t job, int worker) {
    (void)worker;
    const Crowd *crowd = context;
    Outcome outcome = {0, box_empty()};
    for (size_t i = job * SHARE; i < (job + 1) * SHARE && i < crowd->count; i++) {
        prefetch_member(crowd->members, i, crowd->count);
        size_t at = job * SHARE + outcome.added;
        BvhItem *item = &crowd->items[at];
        crowd->is_left[i] = !records_plain_sphere(crowd->builder, crowd->members[i],
                                                  &crowd->records[at], &item->box);
        if (crowd->is_left[i]) continue;
        outcome.box = box_union(outcome.box, item->box);
        item->shape = shape_ref(KIND_SPHERE, crowd->first_record + (uint32_t)at);
        outcome.added++;
    }
    crowd->outcomes[job] = outcome;
    return true;
}

/* Unused records do no harm, but the items must have no gaps. Each is filled from the far end. */
static size_t close_gaps(const Crowd *crowd, size_t jobs) {
    size_t low = 0, high = jobs - 1;
    while (low < high) {
        uint32_t *filled = &crowd->outcomes[low].added, *spare = &crowd->outcomes[high].added;
        if (*filled == SHARE)
            low++;
        else if (*spare == 0)
            high--;
        else
            crowd->items[low * SHARE + (*filled)++] = crowd->items[high * SHARE + --*spare];
    }
    return low * SHARE + crowd->outcomes[low].added;
}

static bool add_plain_spheres(Builder *builder, Crowd *crowd) {
    Model *model = builder->model;
    size_t jobs = (crowd->count + SHARE - 1) / SHARE;
    crowd->first_record = (uint32_t)model->records[KIND_SPHERE].count;
    crowd->records =
        list_extend(&model->records[KIND_SPHERE], crowd->count, sizeof(FlatSphere), builder->error);
    crowd->items = list_extend(&builder->items, crowd->count, sizeof(BvhItem), builder->error);
    crowd->outcomes = allocate(jobs, sizeof(Outcome), builder->error);
    crowd->is_left = allocate(crowd->count, sizeof(bool), builder->error);
    if (!crowd->records || !crowd->items || !crowd->outcomes || !crowd->is_left) return false;
    parallel_for(builder->cache->threads, jobs, add_share, crowd);
    for (size_t job = 0; job < jobs; job++)
        model->box = box_union(model->box, crowd->outcomes[job].box);
    builder->items.count -= crowd->count - close_gaps(crowd, jobs);
    return true;
}

bool crowd_add(Builder *builder, const Group *group, Visitor *visit, void *context) {
    const Model *model = builder->model;
    Placement in_place = placement_none();
    size_t done = 0, spheres = model->records[KIND_SPHERE].count,
           materials = model->materials.count;
    bool ok = true;
    for (; ok && done < SHARE && done < group->count; done++)
        ok = shape_walk(group->members[done], &in_place, visit, context);
    Crowd crowd = {
        .builder = builder, .members = group->members + done, .count = group->count - done};
    bool pays =
        crowd.count >= SHARE && model->records[KIND_SPHERE].count - spheres > SHARE / 2 &&
        model->materials.count - materials < SHARE / 2 &&
        model->records[KIND_SPHERE].count + builder->items.count + 2 * crowd.count < MAX_ITEMS;
    ok = ok && (!pays || add_plain_spheres(builder, &crowd));
    for (size_t i = 0; ok && i < crowd.count; i++) {
        if (pays && !crowd.is_left[i]) continue;
        prefetch_member(crowd.members, i, crowd.count);
        ok = shape_walk(crowd.members[i], &in_place, visit, context);
    }
    free(crowd.outcomes);
    free(crowd.is_left);
    return ok;
}
