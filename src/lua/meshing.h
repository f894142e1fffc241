/* lathe, surface and heightfield, and the methods of a shape that refine it or scatter points on
 * it. */
#pragma once

#include "lua/bindings.h"

void open_meshing(lua_State *L);
void open_scatter(lua_State *L);

int shape_subdivide(lua_State *L);
int shape_displace(lua_State *L);
int shape_scatter(lua_State *L);

/* Ends a constructor, as handle_fill does, and tells the collector about the new meshes. */
int fill_with_meshes(const Args *args, void **handle, RtShape *shape, size_t faces,
                     const RtError *error);
