/* A world's volumes, in a model apart from its surfaces. */
#pragma once

#include "compile/cache.h"

/* A model in `space` with an instance of each volume's boundary. The caller frees it. */
Model *fog_compile(Cache *cache, const RtShape *world, Space space, RtError *error);
