/* A world's glowing volumes as lights. */
#pragma once

#include "compile/geometry.h"
#include "compile/lights/list.h"

/* In the order in which the geometry of the fog numbers them. */
bool glows_add(LightList *list, const Geometry *fog);
