/* Takes the branches of one call through its code, the hindmost first. */
#include "lua/compiler/compiler.h"

/* Each takes C stack: about 1 KB, and 5 under a sanitizer. */
enum { DEEPEST_CALL = 500 };

/* A branch that jumps back waits at the loop's end, so that all take each turn together. */
void jump(Compiler *c, int pc) {
    CallFrame *frame = c->frame;
    const Instruction *code = frame->closure->prototype->code;
    frame->branch->pc = pc;
    if (pc > frame->pc) return;
    bool is_counted = code[frame->pc].op != OP_JMP;
    int end = is_counted ? frame->pc : code[pc].last_jump_back;
    frame->branch->rank = 2 * end + 1;
    note_turn(c, pc, end, is_counted);
}

/* Before others of its rank, so that a loop with many ways out has no long search. */
static void enqueue(CallFrame *frame, Branch *branch) {
    Branch **place = &frame->waiting;
    while (*place && (*place)->rank < branch->rank) place = &(*place)->next;
    branch->next = *place;
    *place = branch;
}

static void take_instruction(Compiler *c, Branch *branch) {
    CallFrame *frame = c->frame;
    frame->branch = branch;
    frame->pc = branch->pc++;
    branch->rank = 0;
    if (setjmp(frame->on_abandon)) return;
    spend(c, 1);
    execute(c, &frame->closure->prototype->code[frame->pc]);
    if (frame->branch->rank == 0) frame->branch->rank = 2 * frame->branch->pc;
    enqueue(frame, frame->branch);
}

const Branch *run(Compiler *c, const Closure *closure, Values arguments, const Branch *caller) {
    const Prototype *prototype = closure->prototype;
    CallFrame frame = {c->frame, closure, .depth = c->frame ? c->frame->depth + 1 : 1};
    if (frame.depth > DEEPEST_CALL)
        refuse(c,
               "these calls have no end in sight. They are written out in full, so count them, as "
               "in 'if depth == 0 then return ... end' (the limit is %d deep)",
               DEEPEST_CALL);
    luaL_checkstack(c->L, 2 * LUA_MINSTACK, NULL);
    Branch *branch = frame.waiting = branch_new(c, prototype);
    branch->memory = caller->memory;
    for (int i = 0; i < prototype->parameter_count; i++)
        branch->registers[i].value = nth(arguments, i);
    if (arguments.count > prototype->parameter_count)
        frame.extra = list_of(arguments.at + prototype->parameter_count,
                              arguments.count - prototype->parameter_count);
    c->frame = &frame;
    for (int top = lua_gettop(c->L); (branch = frame.waiting ? join_hindmost(c) : NULL);) {
        if (!frame.waiting) branch->guard = caller->guard; /* it has all the points that are left */
        if (branch->pc == prototype->length) break;
        for (branch->next = NULL; branch; branch = frame.forked) {
            frame.forked = branch->next;
            take_instruction(c, branch);
            lua_settop(c->L, top);
        }
    }
    c->frame = frame.caller;
    return branch;
}
