/* What a binding needs to draw text. */
#pragma once

#include "lua/args.h"

void open_outline(lua_State *L);

/* One for each Lua state, made when it is first asked for. */
RtFonts *installed_fonts(const Args *args);

/* Sets the text's file or family, if the field is given. May push onto the stack. */
void arg_font(const Args *args, int field, RtText *text);
