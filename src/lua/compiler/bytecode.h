/* A Lua 5.4 function's instructions, read from what lua_dump writes. */
#pragma once

#include "lua/compiler/value.h"

#if LUA_VERSION_NUM != 504
#error "The function compiler reads the bytecode of Lua 5.4."
#endif

/* Lua's opcodes, by Lua's numbers. Those between OP_ADDI and OP_MMBIN are all arithmetic. */
// clang-format off
typedef enum {
    OP_MOVE, OP_LOADI, OP_LOADF, OP_LOADK, OP_LOADKX, OP_LOADFALSE, OP_LFALSESKIP, OP_LOADTRUE,
    OP_LOADNIL, OP_GETUPVAL, OP_SETUPVAL, OP_GETTABUP, OP_GETTABLE, OP_GETI, OP_GETFIELD,
    OP_SETTABUP, OP_SETTABLE, OP_SETI, OP_SETFIELD, OP_NEWTABLE, OP_SELF, OP_ADDI,
    OP_MMBIN = 46, OP_MMBINI, OP_MMBINK, OP_UNM, OP_BNOT, OP_NOT, OP_LEN, OP_CONCAT, OP_CLOSE,
    OP_TBC, OP_JMP, OP_EQ, OP_LT, OP_LE, OP_EQK, OP_EQI, OP_LTI, OP_LEI, OP_GTI, OP_GEI, OP_TEST,
    OP_TESTSET, OP_CALL, OP_TAILCALL, OP_RETURN, OP_RETURN0, OP_RETURN1, OP_FORLOOP, OP_FORPREP,
    OP_TFORPREP, OP_TFORCALL, OP_TFORLOOP, OP_SETLIST, OP_CLOSURE, OP_VARARG, OP_VARARGPREP,
    OP_EXTRAARG
} Opcode;
// clang-format on

/* The operands in every way that they can be read. The opcode says which ways count. */
typedef struct {
    Opcode op;
    int a, b, c, bx, ax;
    bool k;
    int line;
    int last_jump_back; /* the last OP_JMP that leads back to here, or 0 */
} Instruction;

static inline int signed_b(const Instruction *i) { return i->b - 127; }
static inline int signed_bx(const Instruction *i) { return i->bx - 65535; }
static inline int jump_length(const Instruction *i) { return i->ax - 16777215; }

typedef struct {
    bool is_register; /* of the enclosing function; or else one of its upvalues */
    int index;
    const char *name;
} Capture;

typedef struct Prototype {
    const char *file; /* NULL for a built-in script */
    int parameter_count, register_count, capture_count, length;
    Instruction *code;
    Value *constants;
    Capture *captures;
    struct Prototype *children;
} Prototype;

typedef struct Compiler Compiler;

/* For the Lua function on top of the stack. */
const Prototype *read_prototype(Compiler *c);
