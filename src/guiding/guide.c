#include "guiding/guide.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "guiding/fit.h"
#include "guiding/look.h"
#include "guiding/regions.h"
#include "math/sequence.h"
#include <string.h>

/* The most that lessons may take, as a share of a frame's own paths. Since each doubles their
 * total, they take from half of that to all of it. */
#define TRAINING_SHARE 0.15

/* And of the paths up to the end of the round in hand, so that the first picture comes soon. */
#define SHARE_SO_FAR 0.5

/* Below this, a guide costs more than it saves. See Look. */
#define LEAST_NOISE 1.25F

/* So it does if it has divided the variance of a bounce by less than this. */
#define LEAST_GAIN 1.1

/* In all lessons together. */
enum { FEWEST_BATCHES = 32, MOST_BATCHES_TO_JUDGE = 256, MOST_BATCHES = 2048 };

/* Only the pages of the regions in use are touched. */
struct GuideMemory {
    RegionTally tallies[MOST_REGIONS];
    Distribution distributions[MOST_REGIONS];
    Region regions[MOST_REGIONS];
    uint16_t cells[GUIDE_CELLS];
    _Atomic uint32_t visits[GUIDE_CELLS];
    RegionBoxes boxes;
    LessonResult looks[LOOK_BATCHES];
    double squares[MOST_BATCHES], unguided_squares[MOST_BATCHES]; /* as in LessonResult */
};

/* A frame that needs a guide takes at least so many samples to get down to its `noise`. */
static double planned_samples(const RtFrame *frame) {
    return frame->noise > 0 ? fmin(frame->samples, 2 / frame->noise) : frame->samples;
}

static double batches_for(const Stage *stage, double samples) {
    return samples * stage->width * stage->height / MAX_BATCH_PATHS;
}

bool guide_open(Guide *guide, const RtFrame *frame, const Device *device, const FlatWorld *world,
                FlatView *view, RtError *error) {
    Stage stage = {device, world, view, (uint32_t)frame->width, (uint32_t)frame->height};
    double budget =
        fmin(TRAINING_SHARE * batches_for(&stage, planned_samples(frame)), MOST_BATCHES);
    if (budget < FEWEST_BATCHES) return true;
    GuideMemory *memory = allocate_pages(sizeof *memory, error);
    if (!memory) return false;
    *guide =
        (Guide){.stage = stage,
                .view = view,
                .memory = memory,
                .budget = budget,
                .flat = {.radius = {INFINITY, INFINITY, INFINITY},
                         .cells = memory->cells,
                         .regions = memory->regions,
                         .distributions = memory->distributions},
                .deadline = frame->time > 0 ? clock_seconds() + 0.5 * TRAINING_SHARE * frame->time
                                            : HUGE_VAL};
    for (size_t i = 0; i < FACINGS; i++) memory->regions[i] = UNTAUGHT_REGION;
    return true;
}

void guide_close(Guide *guide) {
    if (guide->view) guide->view->guide = NULL;
    free_pages(guide->memory, sizeof *guide->memory);
    *guide = (Guide){0};
}

static bool is_looking(const Guide *guide) { return guide->lesson_start == 0; }
static size_t lesson_end(const Guide *guide) {
    return is_looking(guide) ? LOOK_BATCHES : 2 * guide->lesson_start;
}

bool guide_is_behind(const Guide *guide, const Film *film) {
    double batches = (double)lesson_end(guide);
    if (batches > guide->budget) return false;
    if (film->has_time_limit)
        return guide->batches_done > guide->lesson_start || clock_seconds() < guide->deadline;
    return batches <=
           SHARE_SO_FAR * batches_for(&guide->stage, film->samples_done + film_round_samples(film));
}

typedef struct {
    const Guide *guide;
    FlatView view;
    double deadline;
    _Atomic uint64_t rays;
} Slice;

static bool trace_some(void *context, size_t job, void *workspace) {
    Slice *slice = context;
    const Guide *guide = slice->guide;
    const Stage *stage = &guide->stage;
    size_t number = guide->batches_done + job;
    SampleTables tables;
    Batch batch;
    LessonResult own, *result = is_looking(guide) ? &guide->memory->looks[number] : &own;
    stage_spread_pixels(stage, LESSON_PIXELS, LESSON_SAMPLES,
                        seed_for(~slice->view.seed, (uint32_t)number), &tables, &batch);
    stage->device->kernel->trace_lesson(stage->world, &slice->view, &batch, workspace,
                                        &guide->lesson, result);
    slice->rays += result->rays;
    guide->memory->squares[number] = result->squares;
    guide->memory->unguided_squares[number] = result->unguided_squares;
    return clock_seconds() < slice->deadline;
}

/* False if the frame needs no guide. */
static bool begin_learning(Guide *guide) {
    GuideMemory *memory = guide->memory;
    Look look = look_at(memory->looks);
    if (!(look.noise > LEAST_NOISE)) return false;
    memcpy(guide->flat.center, look.center, sizeof look.center);
    memcpy(guide->flat.radius, look.radius, sizeof look.radius);
    regions_start(&memory->boxes, &guide->flat);
    guide->lesson = (Lesson){look.level, FACINGS, memory->tallies, memory->visits};
    return true;
}

/* By all lessons so far, since one may be unlucky. A longer frame can afford more patience. */
static bool is_useless(const Guide *guide) {
    double guided = 0, unguided = 0;
    for (size_t i = 0; i < guide->batches_done; i++) {
        guided += guide->memory->squares[i];
        unguided += guide->memory->unguided_squares[i];
    }
    return (double)guide->batches_done >=
               fmin(fmax(guide->budget / 8, FEWEST_BATCHES), MOST_BATCHES_TO_JUDGE) &&
           unguided <= LEAST_GAIN * guided;
}

static bool fit(void *context, size_t number, int worker) {
    const Guide *guide = context;
    GuideMemory *memory = guide->memory;
    (void)worker;
    fit_region(&memory->tallies[number], guide->lesson.level, &memory->regions[number],
               &memory->distributions[number]);
    return true;
}

static void inherit(GuideMemory *memory, size_t number) {
    const RegionBox *box = &memory->boxes.boxes[number];
    scale_tally(&memory->tallies[number], &memory->tallies[box->parent], (double)box->share);
    if (box->parent == number) return;
    memory->regions[number] = memory->regions[box->parent];
    memory->distributions[number] = memory->distributions[box->parent];
}

/* The parts of a region start with what it had learned. It is the last to change. */
static bool hand_down(void *context, size_t parent, int worker) {
    const Guide *guide = context;
    const RegionBoxes *boxes = &guide->memory->boxes;
    (void)worker;
    if (boxes->boxes[parent].share == 1) return true;
    for (size_t part = guide->lesson.regions; part < boxes->count; part++)
        if (boxes->boxes[part].parent == parent) inherit(guide->memory, part);
    inherit(guide->memory, parent);
    return true;
}

/* As lessons grow, regions get both more in number and better known. */
static void learn(Guide *guide) {
    GuideMemory *memory = guide->memory;
    int threads = guide->stage.device->threads;
    parallel_for(threads, guide->lesson.regions, fit, guide);
    regions_refine(&memory->boxes, &guide->flat, memory->visits,
                   400 * pow((double)guide->lesson_start, 0.4));
    parallel_for(threads, guide->lesson.regions, hand_down, guide);
    guide->lesson.regions = memory->boxes.count;
    guide->view->guide = &guide->flat;
}

void guide_train(Guide *guide, double deadline, RtCounts *counts) {
    Slice slice = {.guide = guide, .view = *guide->view, .deadline = deadline};
    slice.view.guide = &guide->flat;
    guide->batches_done += device_run(guide->stage.device, lesson_end(guide) - guide->batches_done,
                                      trace_some, &slice);
    counts->rays += slice.rays;
    if (guide->batches_done < lesson_end(guide)) return;
    if (is_looking(guide) ? !begin_learning(guide) : is_useless(guide)) {
        guide_close(guide);
        return;
    }
    if (!is_looking(guide)) learn(guide);
    guide->lesson_start = guide->batches_done;
}
