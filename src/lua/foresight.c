#include "lua/foresight.h"
#include "frames/names.h"
#include "frames/stdout.h"

/* The last three bytes of a dump, when they are the constant "-": the tag of a short string, its
 * length as Lua 5.4 encodes it, and the character. */
enum { DASH_CONSTANT = LUA_TSTRING << 16 | 0x82 << 8 | '-' };

/* Stops the dump, with 1, at the first match. */
static int find_dash(lua_State *L, const void *block, size_t size, void *state) {
    (void)L;
    unsigned *recent = state;
    for (size_t i = 0; i < size; i++) {
        *recent = (*recent << 8 | ((const unsigned char *)block)[i]) & 0xFFFFFF;
        if (*recent == DASH_CONSTANT) return 1;
    }
    return 0;
}

void foresee_argument(const char *argument) {
    if (is_stdout(argument)) stdout_hold();
}

void foresee_chunk(lua_State *L) {
    unsigned recent = 0;
    if (lua_dump(L, find_dash, &recent, true)) stdout_hold();
}
