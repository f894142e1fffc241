/* A world's suns, spots and point lights. */
#pragma once

#include "compile/lights/list.h"

/* `space` is that of the world's top geometry. */
bool lamps_add(LightList *list, const RtShape *world, const Space *space);
