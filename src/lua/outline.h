/* What a binding needs to draw text. */
#pragma once

#include "lua/args.h"

void open_outline(lua_State *L);

/* Pushes the outline of the string in field 0. The field `align` follows `font`. */
RtOutline *push_text(const Args *args, double size, int font);
