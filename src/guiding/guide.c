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

/* So it does if it has divided the variance of a bounce by less than this, once the lessons have
 * taken so many of the frame's paths. Light that is very rare takes longer to learn. */
#define LEAST_GAIN 1.1
#define PATIENCE 0.02
#define NOISE_OF_RARE_LIGHT 24

/* In all lessons together. */
enum { FEWEST_BATCHES = 32, MOST_PATIENCE = 256, MOST_BATCHES = 2048 };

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

bool guide_open(Guide *guide, const RtFrame *frame, const Device *device, const FlatWorld *world,
                FlatView *view, RtError *error) {
    Stage stage = {device, world, view, (uint32_t)frame->width, (uint32_t)frame->height};
    double budget =
        fmin(TRAINING_SHARE * planned_paths_in_any_time(frame) / MAX_BATCH_PATHS, MOST_BATCHES);
    if (!frame->guiding || budget < FEWEST_BATCHES) return true;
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
    guide->patience = fmin(fmax(PATIENCE * planned_paths(frame) / MAX_BATCH_PATHS, FEWEST_BATCHES),
                           MOST_PATIENCE);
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
    double pixels = (double)guide->stage.width * guide->stage.height;
    return batches * MAX_BATCH_PATHS <=
           SHARE_SO_FAR * pixels * (film->samples_done + film_round_samples(film));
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
    if (look.noise > NOISE_OF_RARE_LIGHT) guide->patience = HUGE_VAL;
    memcpy(guide->flat.center, look.center, sizeof look.center);
    memcpy(guide->flat.radius, look.radius, sizeof look.radius);
    regions_start(&memory->boxes, &guide->flat);
    guide->lesson = (Lesson){look.level, FACINGS, memory->tallies, memory->visits};
    return true;
}

static double sum_of_batches(const Guide *guide, const double *values) {
    double sum = 0;
    for (size_t i = 0; i < guide->batches_done; i++) sum += values[i];
    return sum;
}

/* By all lessons so far, since one may be unlucky. */
static bool is_useless(const Guide *guide) {
    const GuideMemory *memory = guide->memory;
    return (double)guide->batches_done >= guide->patience &&
           sum_of_batches(guide, memory->unguided_squares) <=
               LEAST_GAIN * sum_of_batches(guide, memory->squares);
}

/* The bounces, over their effective number by the light that they found. */
static float rarity_of(const Guide *guide) {
    double found = 0, bounces = 0;
    for (const RegionTally *tally = guide->memory->tallies;
         tally < guide->memory->tallies + guide->lesson.regions; tally++) {
        found += (double)tally_value(&tally->sums[SUM_FOUND]);
        bounces += (double)tally_value(&tally->sums[SUM_BOUNCES]);
    }
    return (float)(found > 0
                       ? bounces * sum_of_batches(guide, guide->memory->squares) / (found * found)
                       : bounces);
}

static bool fit(void *context, size_t number, int worker) {
    const Guide *guide = context;
    GuideMemory *memory = guide->memory;
    (void)worker;
    fit_region(&memory->tallies[number], guide->lesson.level, guide->rarity,
               &memory->regions[number], &memory->distributions[number]);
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
    guide->rarity = rarity_of(guide);
    parallel_for(threads, guide->lesson.regions, fit, guide);
    regions_refine(&memory->boxes, &guide->flat, memory->visits,
                   fmax(400 * pow((double)guide->lesson_start, 0.4), 5 * (double)guide->rarity));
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
