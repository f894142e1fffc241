/* What the effects do. Each changes a premultiplied image in place, and its options are filled in.
 */
#pragma once

#include "image/premultiplied.h"
#include "rtlua/finish.h"

bool add_bloom(RtImage *image, double strength, const RtEffectOptions *options, RtError *error);
void add_vignette(RtImage *image, double strength, const RtEffectOptions *options);
void add_grain(RtImage *image, double strength, uint64_t seed, const RtEffectOptions *options);
bool apply_formula(RtImage *image, const RtFormula *formula, const RtEffectOptions *options,
                   RtError *error);
