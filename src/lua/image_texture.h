#pragma once

#include "lua/bindings.h"

/* texture.image */
int image_texture(lua_State *L);
