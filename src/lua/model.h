/* The methods of a shape that is a model. */
#pragma once

#include "lua/bindings.h"

/* model_parts.c */
int model_parts(lua_State *L);
int model_without(lua_State *L);
int model_with(lua_State *L);

/* Whether a call of :with names a model's parts, and so is for model_with. */
bool is_with_by_name(lua_State *L);

/* `self`, which must be a model. */
RtShape *check_model(lua_State *L, const char *owner, RtModelContents *contents);

/* Collects the names that there are, for the error about one that there is not. */
enum { MOST_NAMES_SHOWN = 30 };
typedef struct {
    lua_State *L;
    int seen; /* the stack slot of a set */
    const char *shown[MOST_NAMES_SHOWN];
    size_t count;
    Suggestion suggestion;
} Names;

Names names_open(lua_State *L, const char *typed);
void names_offer(Names *names, const char *name);
_Noreturn void raise_unknown_name(const Names *names, const char *owner, const char *noun);

/* model_pose.c */
int model_pose(lua_State *L);
int model_animations(lua_State *L);
int model_variants(lua_State *L);
int model_cameras(lua_State *L);
int model_lights(lua_State *L);

/* For the built-in scripts. See scripts/check.lua. */
int animation_length(lua_State *L);

/* Pushes the model as the fields `animation`, `time` and `variant` pose it. They stand in that
 * order, and one that is not given stays as it is. */
int push_posed(const Args *args, RtShape *model, int animation);
