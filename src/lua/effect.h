/* The bindings of effects and backdrops. */
#pragma once

#include "lua/args.h"

void open_effect(lua_State *L);

/* A column or row, by default the first, counted from 0. A fraction is rounded down. */
int arg_place(const Args *args, int field);

/* Compiles a function of (color, u, v), as arg_texture_formula does. */
RtFormula *arg_effect_formula(const Args *args, int field);

/* An effect, a function, or a list of those in which `false` is none. A handle to the whole then
 * replaces it in the field's slot. */
RtEffect *arg_effects(const Args *args, int field);

/* A colour, an image or a file's name, which a handle then replaces likewise. */
RtBackdrop *arg_backdrop(const Args *args, int field);
