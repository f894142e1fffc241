/* The operators of shapes: -, & and |. */
#pragma once

#include "lua/bindings.h"

extern const luaL_Reg SHAPE_OPERATORS[];
