#include "lua/ample_stack.h"
#include "base/stack.h"

typedef struct {
    lua_State *L;
    int arguments, results, status;
} ProtectedCall;

static void call_protected(void *context) {
    ProtectedCall *call = context;
    call->status = lua_pcall(call->L, call->arguments, call->results, 0);
}

/* An error is caught on the one stack, and raised again on the other. */
void call_pushed_with_ample_stack(lua_State *L, int arguments, int results) {
    if (stack_is_ample()) {
        lua_call(L, arguments, results);
        return;
    }
    ProtectedCall call = {L, arguments, results, LUA_OK};
    with_ample_stack(call_protected, &call);
    if (call.status != LUA_OK) lua_error(L);
}

int call_with_ample_stack(lua_State *L, lua_CFunction function) {
    if (stack_is_ample()) return function(L);
    lua_pushcfunction(L, function);
    lua_insert(L, 1);
    call_pushed_with_ample_stack(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}
