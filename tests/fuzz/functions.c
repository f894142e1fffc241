/* The input is the body of a texture function, which is compiled and traced. */
#include "fuzz.h"
#include "lua/interpreter/script.h"
#include <lua.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Input;

static int try_body(lua_State *L) {
    const Input *input = lua_touserdata(L, 1);
    lua_getglobal(L, "try_body");
    lua_pushlstring(L, (const char *)input->bytes, input->size);
    lua_call(L, 1, 0);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const RunOptions options = {.name = "fuzz", .threads = 1, .quiet = true};
    static const Script script = {.path = FUZZ_FOLDER "/functions.lua"};
    static Interpreter *interpreter;
    RtError error;
    if (!interpreter) {
        Scheduler *scheduler = scheduler_new(&options, &error);
        interpreter = scheduler ? interpreter_new(&script, scheduler, &error) : NULL;
        if (!interpreter || !interpreter_run_script(interpreter, &error)) abort();
    }
    if (interpreter_call(interpreter, try_body, &(Input){bytes, size}, &error)) return 0;
    fprintf(stderr, "%s\n", error.message);
    abort();
}
