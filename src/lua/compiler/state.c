/* The compiler's memory, its patience, and the ways in which it gives up. */
#include "lua/compiler/compiler.h"
#include <stdarg.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 14, MOST_BYTES = 1 << 27 };

/* A unit of work is about an instruction. */
enum { MOST_WORK = 5000000 };

void *compiler_allocate(Compiler *c, size_t size) {
    size = (size / sizeof(double) + 1) * sizeof(double);
    if (size > c->room_left) {
        c->room_left = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        if ((c->bytes += c->room_left) > MOST_BYTES) refuse_as_too_long(c);
        c->room = lua_newuserdatauv(c->L, c->room_left, 0);
        lua_rawsetp(c->L, c->blocks, c->room);
    }
    c->room_left -= size;
    return memset(c->room + c->room_left, 0, size);
}

static const char *push_message(Compiler *c, const char *text) {
    for (const CallFrame *frame = c->frame; frame; frame = frame->caller) {
        const Prototype *prototype = frame->closure->prototype;
        if (prototype->file)
            return lua_pushfstring(c->L, "%s:%d: %s: %s", prototype->file,
                                   prototype->code[frame->pc].line, c->subject, text);
    }
    return lua_pushfstring(c->L, "%s%s: %s", c->place, c->subject, text);
}

void refuse(Compiler *c, const char *format, ...) {
    RtError error;
    va_list values;
    va_start(values, format);
    vsnprintf(error.message, sizeof error.message, format, values);
    va_end(values);
    push_message(c, error.message);
    lua_error(c->L);
    __builtin_unreachable();
}

void refuse_as_too_long(Compiler *c) {
    for (CallFrame *frame = c->frame; frame; frame = frame->caller) {
        const Loop *loop = endless_loop(frame);
        if (!loop) continue;
        c->frame = frame;
        frame->pc = loop->start;
        refuse(c, "this loop has no end in sight. Loops are written out in full, so give it a "
                  "bound, as in 'for i = 1, 20 do if done then break end ... end'");
    }
    refuse(c,
           "the function is too long once its loops and calls are written out: the limit is %d "
           "operations (use fewer turns, or work out what is constant before the function)",
           RT_MAX_FORMULA_STEPS);
}

void spend(Compiler *c, size_t work) {
    RtError error;
    if ((c->work += work) > MOST_WORK) refuse_as_too_long(c);
    if (rt_graph_check(c->graph, &error)) return;
    if (strstr(error.message, "too long")) refuse_as_too_long(c);
    refuse(c, "%s", error.message);
}

void spend_on(Compiler *c, Value made) {
    if (made.kind != IS_OBJECT) return;
    push_known(c, made);
    size_t length = lua_rawlen(c->L, -1), work = lua_istable(c->L, -1) ? 2 * length : length / 4;
    lua_pop(c->L, 1);
    spend(c, work);
}

void abandon(Compiler *c, const char *why) {
    if (why) {
        push_message(c, why);
        c->last_words = text_of(c, pop_value(c));
    }
    if (c->frame) longjmp(c->frame->on_abandon, 1);
    lua_pushstring(c->L, c->last_words);
    lua_error(c->L);
    __builtin_unreachable();
}

void reject(Compiler *c, Value value, const char *need) {
    blame(c, value, lua_pushfstring(c->L, "%s, not %s", need, describe(c, value)));
}

void blame(Compiler *c, Value value, const char *why) {
    const Guard *guard = c->frame->branch->guard;
    if (!value.is_doubtful && !(guard && is_nil(value) && !is_unknown_name(value)))
        refuse(c, "%s", why);
    if (value.kind != IS_MISSING)
        c->fault = rt_apply(c->graph, RT_OP_MAX, c->fault, guard_term(c, guard, NULL), 0);
    abandon(c, why);
}
