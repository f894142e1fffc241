/* Why a picture is black. */
#pragma once

#include "compile/world.h"
#include "device/device.h"

/* NULL if some pixel is not black, or if the cause is not plain. */
const char *darkness_cause(const Device *device, const World *world, const FlatView *view,
                           const RtImage *image);
