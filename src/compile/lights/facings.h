/* Which way the lights below each node of the light tree shine. */
#pragma once

#include "kernel/flat/lights.h"
#include "rtlua/error.h"

/* For a tree that is complete. Without one-sided lights it leaves `facings` NULL. */
bool light_facings_add(FlatLights *lights, RtError *error);
