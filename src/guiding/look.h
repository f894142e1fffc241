/* What a frame's first lesson shows, before anything has been learned. */
#pragma once

#include "kernel/flat/guide.h"
#include <stddef.h>

enum { LOOK_BATCHES = 2 };

typedef struct {
    float level; /* as in Lesson; 0 if the paths found no light */
    float noise; /* the variance of a path's indirect light, over the square of its pixel's light */
    float center[3], radius[3]; /* for the guide's cells */
} Look;

Look look_at(const LessonResult results[LOOK_BATCHES]);
