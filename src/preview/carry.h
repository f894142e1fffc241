/* A camera's move while the shutter is open, taken along to the viewer's own view. */
#pragma once

#include "rtlua/render.h"

/* Gives the frame this camera, and the same move as seen from it. All of them must be placed. */
void carry_camera(RtFrame *frame, const RtCamera *camera);
