/* The C API of the rtlua path tracer. Include this file alone.
 *
 * Space is right-handed with +y up and -z forward, angles are in degrees, and colours are linear
 * Rec.709. A function that takes an RtError fills it in when it returns false or NULL.
 *
 * Objects count their references. A constructor returns one reference, which the caller gives back
 * with the matching release function (NULL is allowed there). An object that needs another takes
 * its own reference, so objects can be released in any order. */
#pragma once

#include "rtlua/camera.h"
#include "rtlua/error.h"
#include "rtlua/formula.h"
#include "rtlua/image.h"
#include "rtlua/material.h"
#include "rtlua/material_fields.h"
#include "rtlua/meshing.h"
#include "rtlua/model.h"
#include "rtlua/outline.h"
#include "rtlua/passes.h"
#include "rtlua/probe.h"
#include "rtlua/render.h"
#include "rtlua/scatter.h"
#include "rtlua/scene.h"
#include "rtlua/sky.h"
#include "rtlua/vec3.h"
#include "rtlua/video.h"

#define RTLUA_VERSION "0.2.0"
