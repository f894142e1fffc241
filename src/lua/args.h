/* The arguments of a constructor or method. They come in order, or in one table that holds them in
 * order, by name, or both. Reading them puts each in its own stack slot, whichever way it came. */
#pragma once

#include "lua/errors.h"
#include "lua/types.h"

enum { MAX_FIELDS = 40 };

typedef struct {
    const char *name;
    int ordered;                        /* how many of the fields may come in order */
    const char *fields[MAX_FIELDS + 1]; /* a field's number is its place here */
} Signature;

typedef struct {
    lua_State *L;
    const Signature *signature;
    int base; /* the stack slot of field 0 */
} Args;

/* The arguments start at the stack slot `first`. */
Args args_from(lua_State *L, const Signature *signature, int first);
static inline Args args_read(lua_State *L, const Signature *signature) {
    return args_from(L, signature, 1);
}
static inline Args args_after_self(lua_State *L, const Signature *signature) {
    return args_from(L, signature, 2);
}

/* For a table of options at `index`, which may be nil. Its fields go on top of the stack. */
Args args_from_table(lua_State *L, const Signature *signature, int index);

/* As args_from and args_read, but arguments in order may end in a table of more fields, by name. */
Args args_with_options_from(lua_State *L, const Signature *signature, int first);
static inline Args args_with_options(lua_State *L, const Signature *signature) {
    return args_with_options_from(L, signature, 1);
}

/* For a call whose one table of three numbers is the three arguments, and no vec3. */
static inline Args args_of_numbers(lua_State *L, const Signature *signature) {
    return lua_gettop(L) == 1 && lua_istable(L, 1) ? args_from_table(L, signature, 1)
                                                   : args_read(L, signature);
}

/* `self`, with a hint if the method was called with a dot. For a handle, its object. */
void *check_self(lua_State *L, const Type *type);

static inline int arg_slot(const Args *args, int field) { return args->base + field; }
static inline bool arg_given(const Args *args, int field) {
    return !lua_isnil(args->L, arg_slot(args, field));
}

/* Each of these raises an error that names the field, if it is missing or not what is asked for.
 * Numbers and vectors are finite. */
double arg_number(const Args *args, int field);
double arg_positive(const Args *args, int field);
lua_Integer arg_integer(const Args *args, int field, lua_Integer low, lua_Integer high);
bool arg_boolean(const Args *args, int field);
const char *arg_path(const Args *args, int field);
RtVec3 arg_vec3(const Args *args, int field);
RtVec3 arg_point(const Args *args, int field); /* that, or one number for all three */
RtVec3 arg_color(const Args *args, int field);
RtVec3 arg_finite(const Args *args, int field, RtVec3 v);       /* which was read from the field */
void *arg_value(const Args *args, int field, const Type *type); /* for a handle, its object */

static inline double arg_number_or(const Args *args, int field, double fallback) {
    return arg_given(args, field) ? arg_number(args, field) : fallback;
}

static inline bool arg_boolean_or(const Args *args, int field, bool fallback) {
    return arg_given(args, field) ? arg_boolean(args, field) : fallback;
}

static inline RtVec3 arg_vec3_or(const Args *args, int field, RtVec3 fallback) {
    return arg_given(args, field) ? arg_vec3(args, field) : fallback;
}

static inline RtVec3 arg_color_or(const Args *args, int field, RtVec3 fallback) {
    return arg_given(args, field) ? arg_color(args, field) : fallback;
}

/* Raises "'field' must be `expected`, not ...". */
_Noreturn void arg_mismatch(const Args *args, int field, const char *expected);

/* Pushes and returns `"a", "b" or "c"`, for a message. The list ends with NULL. */
const char *push_choices(lua_State *L, const char *const names[]);

/* Raises the core's error, unless `ok`. Inline, so that analysers see that it does. */
static inline void args_check(const Args *args, bool ok, const RtError *error) {
    if (!ok) raise_error(args->L, args->signature->name, "%s", error->message);
}

/* Ends a constructor: puts the core's new object in its handle, or raises the core's error. */
static inline int handle_fill(const Args *args, void **handle, void *object, const RtError *error) {
    *handle = object;
    args_check(args, object != NULL, error);
    return 1;
}
