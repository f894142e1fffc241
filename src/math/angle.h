#pragma once

#include <math.h>

static inline double radians(double degrees) { return degrees * (M_PI / 180); }
