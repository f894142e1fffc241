/* Checks of a constructor's arguments. Each message names the field. */
#pragma once

#include "base/error.h"
#include "rtlua/vec3.h"

bool check_finite(const char *field, RtVec3 v, RtError *error);

/* Finite, and not the zero vector. */
bool check_direction(const char *field, RtVec3 v, RtError *error);

/* A share of the light: each channel in 0..1. */
bool check_albedo(const char *field, RtVec3 color, RtError *error);

/* An amount of light: not negative, and small enough for sums of it to fit a float. */
bool check_radiance(const char *field, RtVec3 color, RtError *error);

/* Finite, and not negative. */
bool check_size(const char *field, double size, RtError *error);
