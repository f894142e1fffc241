/* Compiled once for each instruction set, with ISA defined as its name. */
#include "device/kernel.h"
#include "kernel/cast.h"
#include "kernel/guiding/lesson.h"
#include "kernel/integrator.h"
#include "kernel/lights/light_survey.h"
#include "kernel/lights/sky_probe.h"
#include "kernel/passes.h"
#include "kernel/photons/glint_survey.h"
#include "kernel/photons/shoot.h"
#include "kernel/photons/view_survey.h"
#include "kernel/recolor.h"

#define DEFINE_KERNEL(isa)                                                                         \
    const Kernel KERNEL_##isa = {                                                                  \
        #isa,         LANES,         workspace_size,       trace_batch, trace_pass,                \
        cast_ray,     probe_sky,     survey_lights,        survey_view, shoot_photons,             \
        trace_lesson, survey_glints, tabulate_catcher_sky, recolor}
#define EXPAND_AND_DEFINE_KERNEL(isa) DEFINE_KERNEL(isa)

EXPAND_AND_DEFINE_KERNEL(ISA);
