#include "lua/interpreter/completion.h"
#include "lua/types.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path, *word; /* the last word is the unfinished one */
    Completions *found;
} Search;

static bool is_letter(char c) { return isalnum((unsigned char)c) || c == '_'; }
static bool is_joint(char c) { return c == '.' || c == ':'; }

/* From the table on top of the stack. */
static void add_keys(lua_State *L, const Search *search) {
    Completions *found = search->found;
    if (!lua_istable(L, -1)) return;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING && lua_rawlen(L, -2) <= LONGEST_COMPLETION &&
            strncmp(lua_tostring(L, -2), search->word, found->typed) == 0 &&
            found->count < MOST_COMPLETIONS)
            snprintf(found->names[found->count++], sizeof *found->names, "%s", lua_tostring(L, -2));
}

/* Replaces the value on top of the stack by its field, or by nil. */
static void enter(lua_State *L, const char *name, size_t length) {
    int owner = lua_gettop(L);
    lua_pushlstring(L, name, length);
    if (!lua_istable(L, owner) || lua_rawget(L, owner) == LUA_TNIL) {
        if (!is_namespace(L, owner) || !push_hidden_names(L, owner)) lua_newtable(L);
        lua_pushlstring(L, name, length);
        lua_rawget(L, -2);
    }
    lua_copy(L, -1, owner);
    lua_settop(L, owner);
}

static int gather(lua_State *L) {
    const Search *search = lua_touserdata(L, 1);
    lua_pushglobaltable(L);
    for (const char *name = search->path; name < search->word; name += strcspn(name, ".:") + 1)
        enter(L, name, strcspn(name, ".:"));
    add_keys(L, search);
    if (push_hidden_names(L, lua_gettop(L))) add_keys(L, search);
    return 0;
}

static int by_name(const void *a, const void *b) { return strcmp(a, b); }

void completions_find(Completions *found, Interpreter *interpreter, const char *text,
                      size_t length) {
    Search search = {.word = text + length, .found = found};
    while (search.word > text && is_letter(search.word[-1])) search.word--;
    search.path = search.word;
    while (search.path > text && (is_letter(search.path[-1]) || is_joint(search.path[-1])))
        search.path--;
    for (const char *at = search.path; at + 1 < search.word; at++)
        if (at[0] == '.' && at[1] == '.') search.path = at + 2;
    found->count = 0;
    found->typed = (size_t)(text + length - search.word);
    interpreter_call(interpreter, gather, &search, &(RtError){{0}});
    qsort(found->names, (size_t)found->count, sizeof *found->names, by_name);
}
