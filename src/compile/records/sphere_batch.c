#include "compile/records/sphere_batch.h"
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
} SphereBatch;

static bool add_share(void *context, size_t job, int worker) {
    (void)worker;
    const SphereBatch *batch = context;
    Outcome outcome = {0, box_empty()};
    for (size_t i = job * SHARE; i < (job + 1) * SHARE && i < batch->count; i++) {
        prefetch_member(batch->members, i, batch->count);
        size_t at = job * SHARE + outcome.added;
        BvhItem *item = &batch->items[at];
        batch->is_left[i] = !records_plain_sphere(batch->builder, batch->members[i],
                                                  &batch->records[at], &item->box);
        if (batch->is_left[i]) continue;
        outcome.box = box_union(outcome.box, item->box);
        item->shape = shape_ref(KIND_SPHERE, batch->first_record + (uint32_t)at);
        outcome.added++;
    }
    batch->outcomes[job] = outcome;
    return true;
}

/* Unused records do no harm, but the items must have no gaps. Each is filled from the far end. */
static size_t close_gaps(const SphereBatch *batch, size_t jobs) {
    size_t low = 0, high = jobs - 1;
    while (low < high) {
        uint32_t *filled = &batch->outcomes[low].added, *spare = &batch->outcomes[high].added;
        if (*filled == SHARE)
            low++;
        else if (*spare == 0)
            high--;
        else
            batch->items[low * SHARE + (*filled)++] = batch->items[high * SHARE + --*spare];
    }
    return low * SHARE + batch->outcomes[low].added;
}

static bool add_plain_spheres(Builder *builder, SphereBatch *batch) {
    Geometry *geometry = builder->geometry;
    size_t jobs = (batch->count + SHARE - 1) / SHARE;
    batch->first_record = (uint32_t)geometry->records[KIND_SPHERE].count;
    batch->records = list_extend(&geometry->records[KIND_SPHERE], batch->count, sizeof(FlatSphere),
                                 builder->error);
    batch->items = list_extend(&builder->items, batch->count, sizeof(BvhItem), builder->error);
    batch->outcomes = allocate(jobs, sizeof(Outcome), builder->error);
    batch->is_left = allocate(batch->count, sizeof(bool), builder->error);
    if (!batch->records || !batch->items || !batch->outcomes || !batch->is_left) return false;
    parallel_for(builder->cache->threads, jobs, add_share, batch);
    for (size_t job = 0; job < jobs; job++)
        geometry->box = box_union(geometry->box, batch->outcomes[job].box);
    builder->items.count -= batch->count - close_gaps(batch, jobs);
    return true;
}

bool sphere_batch_add(Builder *builder, const Group *group, Visitor *visit, void *context) {
    const Geometry *geometry = builder->geometry;
    Placement in_place = placement_none();
    size_t done = 0, spheres = geometry->records[KIND_SPHERE].count,
           materials = geometry->materials.count;
    bool ok = true;
    for (; ok && done < SHARE && done < group->count; done++)
        ok = shape_walk(group->members[done], &in_place, visit, context);
    SphereBatch batch = {
        .builder = builder, .members = group->members + done, .count = group->count - done};
    bool pays =
        batch.count >= SHARE && geometry->records[KIND_SPHERE].count - spheres > SHARE / 2 &&
        geometry->materials.count - materials < SHARE / 2 &&
        geometry->records[KIND_SPHERE].count + builder->items.count + 2 * batch.count < MAX_ITEMS;
    ok = ok && (!pays || add_plain_spheres(builder, &batch));
    for (size_t i = 0; ok && i < batch.count; i++) {
        if (pays && !batch.is_left[i]) continue;
        prefetch_member(batch.members, i, batch.count);
        ok = shape_walk(batch.members[i], &in_place, visit, context);
    }
    free(batch.outcomes);
    free(batch.is_left);
    return ok;
}
