/* What the compiler has where Lua would have a value. */
#pragma once

#include "rtlua/rtlua.h"
#include <lua.h>

typedef enum {
    /* These are known when the function is compiled. */
    IS_NIL,
    IS_MISSING, /* the nil of a table that is read at a varying index, where it has no entry */
    IS_BOOLEAN,
    IS_INTEGER,
    IS_FLOAT,
    IS_OBJECT, /* any other value of the script's but a vec3 */

    /* These vary from point to point. */
    IS_NUMBER,
    IS_VECTOR, /* or not, if its terms are constants */
    IS_CHOICE, /* one of two values, by a test */

    /* These are made by the function as it runs. */
    IS_TABLE,
    IS_CLOSURE,
} ValueKind;

typedef struct Choice Choice;
typedef struct Closure Closure;
typedef struct LocalTable LocalTable;

/* All zeros is nil. */
typedef struct {
    ValueKind kind;
    bool is_integer;  /* of a varying number. Its term may be -0, which no integer is */
    bool is_doubtful; /* it is one side of a choice, which may never be taken */
    union {
        bool truth;
        lua_Integer integer;
        double number;
        struct {
            int object;       /* its place in the compiler's list */
            const char *name; /* the key at which a nil or an object was found, or NULL */
        };
        RtTerm terms[3];
        Choice *choice;
        LocalTable *table;
        const Closure *closure;
    };
} Value;

typedef struct {
    const Value *at;
    int count;
    const Value *true_count; /* a choice, if the list is shorter at some points; or NULL */
} Values;

static inline Values list_of(const Value *at, int count) { return (Values){at, count, NULL}; }

static inline Value nth(Values values, int i) {
    return i < values.count ? values.at[i] : (Value){0};
}

static inline Value boolean_value(bool truth) { return (Value){IS_BOOLEAN, .truth = truth}; }
static inline Value integer_value(lua_Integer n) { return (Value){IS_INTEGER, .integer = n}; }
static inline Value float_value(double x) { return (Value){IS_FLOAT, .number = x}; }

static inline bool is_nil(Value v) { return v.kind <= IS_MISSING; }
/* Such a nil is most likely a slip of the pen, wherever it turns up. */
static inline bool is_unknown_name(Value v) { return v.kind == IS_NIL && v.name; }
static inline bool is_false(Value v) { return is_nil(v) || (v.kind == IS_BOOLEAN && !v.truth); }
static inline bool is_integer(Value v) { return v.kind == IS_INTEGER || v.is_integer; }
static inline bool is_known_number(Value v) { return v.kind == IS_INTEGER || v.kind == IS_FLOAT; }
static inline bool is_number(Value v) { return is_known_number(v) || v.kind == IS_NUMBER; }

static inline double known_number(Value v) {
    return v.kind == IS_INTEGER ? (double)v.integer : v.number;
}
