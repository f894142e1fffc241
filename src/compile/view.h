/* The part of a frame that is cheap to compile: camera, sky and sampling. */
#pragma once

#include "compile/space.h"
#include "kernel/flat/view.h"
#include "rtlua/render.h"

bool view_compile(FlatView *view, const RtFrame *frame, const Space *space, RtError *error);
