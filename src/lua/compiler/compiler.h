/* The compiler runs a function's bytecode once, for all points at the same time. What is known, it
 * works out as Lua would. What varies from point to point becomes terms of a graph.
 *
 * At a test that varies, the run forks into two branches. The one that is least far along always
 * goes next, so branches meet where their ways through the code do. There they join, and a variable
 * in which they differ becomes a choice. Calls and loops leave no trace but their terms.
 *
 * All its memory is Lua's, so any part of it may raise an error. */
#pragma once

#include "lua/bindings.h"
#include "lua/compiler/bytecode.h"
#include <setjmp.h>

/* The outcomes of the tests that lead to a branch, the latest first. */
typedef struct Guard {
    const struct Guard *earlier;
    RtTerm test, newest; /* the second is the highest of all its tests */
    bool holds;
    int depth;
} Guard;

/* The fields of local tables, and the locals that closures have captured. Each has a cell, counted
 * from 1. Branches share the array until one of them writes to it. */
typedef struct {
    Value *cells;
    int count, capacity;
    bool is_shared;
} Memory;

typedef struct {
    Value value;
    int cell; /* if it is captured */
} Register;

typedef struct Branch {
    struct Branch *next;
    int pc, rank; /* the lowest rank goes next */
    const Guard *guard;
    Memory memory;
    Values open; /* the last values of a list whose length the code does not say */
    Register registers[];
} Branch;

typedef struct {
    Value value; /* of one of the script's variables */
    int cell;    /* or else of a local of the function that is being compiled */
} Upvalue;

struct Closure {
    const Prototype *prototype;
    Upvalue *upvalues;
};

struct LocalTable {
    Value cells; /* one of Lua's tables, with a cell for each key */
    int anchor;  /* a cell with true or its metatable, in the branches that have the table */
};

/* A loop without a count, from its first instruction to its last. */
typedef struct Loop {
    struct Loop *next;
    int start, end, turns;
} Loop;

/* A call that is under way. */
typedef struct CallFrame {
    struct CallFrame *caller;
    const Closure *closure;
    Values extra;             /* its `...` */
    Branch *branch, *waiting; /* the one in hand; the others, by rank */
    Branch *forked;           /* those that have yet to take the instruction in hand */
    int pc, depth;
    const char *callee; /* the name of what it called last */
    Loop *loops;
    jmp_buf on_abandon;
} CallFrame;

struct Compiler {
    lua_State *L;
    const char *subject; /* such as "sdf: 'distance'", for messages */
    const char *place;   /* such as "scene.lua:3: ", for those about the function as a whole */
    RtGraph *graph;
    CallFrame *frame;
    RtTerm fault;           /* where Lua would fail on a doubtful value */
    RtTerm strays;          /* where some table is read past its ends */
    const char *last_words; /* of the last branch that was abandoned */

    /* Slots of Lua's stack, each with a table. */
    int objects, object_numbers, closures, blocks, library;
    int object_count;

    char *room;
    size_t room_left, bytes, work;
    Memory anchors; /* for each cell, as an integer, the one that tells where it exists */
};

/* state.c */

#define NEW(c, Type, count) ((Type *)compiler_allocate(c, sizeof(Type) * (size_t)(count)))
void *compiler_allocate(Compiler *c, size_t size); /* zeroed */
void spend(Compiler *c, size_t work);
void spend_on(Compiler *c, Value made); /* by Lua, whose time and memory grow with its length */
_Noreturn void refuse_as_too_long(Compiler *c);

/* Raises an error at the line of the user's that is being compiled. */
_Noreturn void refuse(Compiler *c, const char *format, ...) PRINTF_LIKE(2);

/* Lua would fail at the points of this branch, which may be none that the shape has. They get the
 * values of other branches. */
_Noreturn void abandon(Compiler *c, const char *why);

/* For a value on which Lua would fail: abandons the branch if that may never be taken, and else
 * refuses. The second says "`need`, not ...". */
_Noreturn void blame(Compiler *c, Value value, const char *why);
_Noreturn void reject(Compiler *c, Value value, const char *need);

/* value.c */

Value pop_value(Compiler *c);
bool is_known(const Compiler *c, Value value);
void push_known(Compiler *c, Value value);
const char *text_of(Compiler *c, Value value); /* NULL unless it is a string */
const char *describe(Compiler *c, Value value);
int type_of(Compiler *c, Value value);
bool is_same(Value a, Value b);

/* The term of a number. The second is for where Lua makes a float of it. */
RtTerm term_of(Compiler *c, Value number);
RtTerm float_term(Compiler *c, Value number);
Value number_value(Compiler *c, RtTerm term, bool is_integer);
Values one_value(Compiler *c, Value value);

/* Has Lua itself call the function on top of the stack, with known arguments. */
Values ask_lua(Compiler *c, Values arguments);

/* As lua_pcall, but lack of memory is raised, since that is no fault of the function's. */
bool try_call(lua_State *L, int arguments, int results);

/* branch.c */

Branch *branch_new(Compiler *c, const Prototype *prototype);
bool guard_knows(Compiler *c, RtTerm test, bool *holds);
RtTerm guard_term(Compiler *c, const Guard *guard, const Guard *since);

/* If the test varies, forks off a branch that starts the instruction again and gets the other
 * answer. So an instruction must decide all that it has to before it changes anything. */
bool decide(Compiler *c, RtTerm test);

/* Takes the waiting branches of the lowest rank, and makes one of them. */
Branch *join_hindmost(Compiler *c);

int cell_new(Compiler *c, int anchor); /* 0 makes it its own anchor */
Value cell_get(const Memory *memory, int cell);
void cell_set(Compiler *c, Memory *memory, int cell, Value value);

/* choice.c */

struct Choice {
    RtTerm test;
    Value yes, no;
    int depth;
    bool is_tried, has_gap; /* the second: one of its outcomes is IS_MISSING */
    Value blend;            /* see blend() */
    Choice *outer;          /* that waits for this one, within blend() */
    const struct Result *result;
};

Value choose(Compiler *c, RtTerm test, Value yes, Value no);

/* A choice among numbers, or among vectors, as one number or vector. Else the value as it is. */
Value blend(Compiler *c, Value value);

/* Each gives a value that is no choice, and may decide to get there. `settle` passes over a missing
 * entry of a table, on which Lua would fail. `settle_exactly` is for code that asks about it. */
Value settle(Compiler *c, Value value);
Value settle_exactly(Compiler *c, Value value);
Value split(Compiler *c, Value value); /* never blends, so what was known stays known */

/* operators.c: `operation` is one of lua_arith's or lua_compare's. */

Value arithmetic(Compiler *c, int operation, Value a, Value b);
bool compare(Compiler *c, int operation, Value a, Value b);
Value concatenate(Compiler *c, Value a, Value b);

/* A vec3, or a table of three numbers. Decides nothing. */
bool to_vector(Compiler *c, const Memory *memory, Value value, RtTerm terms[3]);

/* tables.c and palette.c */

Value table_new(Compiler *c);
Value raw_field(Compiler *c, const Memory *memory, Value table, Value key);
Value metafield(Compiler *c, Value value, const char *name);
Value get_field(Compiler *c, Value table, Value key);
void set_field(Compiler *c, Value table, Value key, Value value);
Value length_of(Compiler *c, Value value);
Value look_up(Compiler *c, Value table, RtTerm index);

/* calls.c, library.c, run.c, instructions.c and loops.c */

Values call(Compiler *c, Value function, Values arguments);
const Closure *closure_of(Compiler *c, Value function);
void capture_registers(Compiler *c, int first);

typedef struct Primitive Primitive;
Values call_primitive(Compiler *c, const Primitive *primitive, Values arguments);

/* Enters the primitives in the library. The API is on top of the stack. */
void open_library(lua_State *L);

/* Gives the branch in which the call ends, with its results as `open`, or NULL if none does. */
const Branch *run(Compiler *c, const Closure *closure, Values arguments, const Branch *caller);
void jump(Compiler *c, int pc);
void execute(Compiler *c, const Instruction *i);
void execute_loop(Compiler *c, const Instruction *i);

/* Turns are counted only to name the loop that is to blame, if the function is too long. */
void note_turn(Compiler *c, int start, int end, bool is_counted);
const Loop *endless_loop(const CallFrame *frame); /* or NULL */

/* result.c and check.c */

typedef struct Result {
    bool exists;
    RtTerm channels[3];
    RtTerm fault; /* where the function returns nothing */
} Result;

Result result_of(Compiler *c, const Memory *memory, Value value, bool is_color);

typedef struct {
    int parameter_count; /* 4 for (p, n, u, v), 3 for (color, u, v), and else 1 */
    bool is_color, is_direction;
    bool may_lie_elsewhere; /* NaN at all the points of the check proves nothing */
    bool has_box;
    RtVec3 low, high;
} Purpose;

/* Holds the formula against the function in the slot `function`. `fault` may be NULL. */
void check_against_lua(Compiler *c, int function, const Purpose *purpose, const RtFormula *formula,
                       const RtFormula *fault);
