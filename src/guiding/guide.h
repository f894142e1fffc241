/* Learns where a frame's light comes from, and which paths are worth going on with. It does so in
 * lessons of paths that go into no film, each twice as long as the last and guided by those before.
 * They follow from the frame alone, so a checkpoint need not hold what they taught. */
#pragma once

#include "device/stage.h"

typedef struct GuideMemory GuideMemory;

/* All zeros is closed. */
typedef struct {
    Stage stage;
    FlatView *view;
    FlatGuide flat;
    Lesson lesson;
    GuideMemory *memory;
    double budget, deadline;           /* in batches, and by clock_seconds() */
    float rarity;                      /* as fit_region takes it */
    double patience;                   /* the batches after which it must be of use */
    size_t batches_done, lesson_start; /* of all lessons, and those before the one in hand */
} Guide;

/* What the pointers lead to must last until it closes. The view gets its guide from guide_train. */
bool guide_open(Guide *guide, const RtFrame *frame, const Device *device, const FlatWorld *world,
                FlatView *view, RtError *error);
void guide_close(Guide *guide);

/* Whether a lesson must come before the film's round. */
bool guide_is_behind(const Guide *guide, const Film *film);

/* Goes on with it, until it is over or clock_seconds() passes `deadline`. */
void guide_train(Guide *guide, double deadline, RtCounts *counts);
