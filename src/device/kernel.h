/* The kernel as compiled for one instruction set, and the choice between them. */
#pragma once

#include "base/error.h"
#include "kernel/flat/color_row.h"
#include "kernel/flat/view.h"
#include "kernel/flat/work.h"
#include "kernel/flat/world.h"
#include "math/float4.h"
#include <stddef.h>

typedef struct {
    const char *name;
    uint32_t lanes;
    size_t (*workspace_size)(const FlatWorld *world);
    uint64_t (*trace_batch)(const FlatWorld *world, const FlatView *view, const Batch *batch,
                            void *workspace, Float4 *sums);
    void (*trace_pass)(const FlatWorld *world, const FlatView *view, const Batch *batch,
                       void *workspace, Float4 *sums);
    void (*cast_ray)(const FlatWorld *world, void *workspace, Cast *cast);
    void (*probe_sky)(const struct FlatTape *tape, void *workspace, SkyProbe *probes,
                      uint32_t count);
    void (*survey_lights)(const FlatWorld *world, void *workspace, uint32_t first, uint32_t count,
                          uint32_t points);
    void (*survey_view)(const FlatWorld *world, const FlatView *view, const Batch *batch,
                        void *workspace, ViewSurvey *survey, ImportanceMap *importance);
    uint64_t (*shoot_photons)(const FlatWorld *world, const FlatView *view, PhotonBatch *batch,
                              void *workspace);
    void (*trace_lesson)(const FlatWorld *world, const FlatView *view, const Batch *batch,
                         void *workspace, const Lesson *lesson, LessonResult *result);
    void (*survey_glints)(const FlatWorld *world, const FlatView *view, const Batch *batch,
                          void *workspace, const GlintLights *lights, float *misses);
    void (*tabulate_catcher_sky)(const FlatSky *sky, void *workspace, CatcherSky *table);
    void (*recolor)(const struct FlatTape *tape, void *workspace, ColorRow row);
} Kernel;

extern const Kernel KERNEL_baseline, KERNEL_avx2, KERNEL_avx512;

/* The widest that this CPU can run, or the one that RTLUA_ISA names. */
const Kernel *kernel_choose(RtError *error);
