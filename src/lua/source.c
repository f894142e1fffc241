#include "lua/source.h"
#include "base/memory.h"
#include <errno.h>
#include <lauxlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *at;
    size_t size;
} Text;

typedef struct {
    const char *start, *advice;
} Sign;

#define IN_UTF16 "the file is saved as UTF-16: save it as UTF-8"
#define CURLY "a curly quote: type a straight one"
#define DASH "a typographic dash or minus: type - or --"
#define SPACE "a no-break or other special space: type a plain one"
#define INVISIBLE "an invisible character: delete it"

/* At the start of a file. */
static const Sign KINDS[] = {
    {"\xFF\xFE", IN_UTF16},
    {"\xFE\xFF", IN_UTF16},
    {"version https://git-lfs", "the file is a Git LFS pointer: run git lfs pull"},
};

/* Where Lua stopped. */
static const Sign STRAYS[] = {
    {"\u2018", CURLY},     {"\u2019", CURLY},
    {"\u201C", CURLY},     {"\u201D", CURLY},
    {"\u201E", CURLY},     {"\u2010", DASH},
    {"\u2011", DASH},      {"\u2013", DASH},
    {"\u2014", DASH},      {"\u2212", DASH},
    {"\u00A0", SPACE},     {"\u2002", SPACE},
    {"\u2003", SPACE},     {"\u2009", SPACE},
    {"\u202F", SPACE},     {"\u3000", SPACE},
    {"\u00AD", INVISIBLE}, {"\u200B", INVISIBLE},
    {"\u200E", INVISIBLE}, {"\u2060", INVISIBLE},
    {"\uFEFF", INVISIBLE}, {"```", "a fence from Markdown: delete the line"},
};

static Text after(Text text, size_t count) { return (Text){text.at + count, text.size - count}; }

static bool starts_with(Text text, const char *start) {
    return text.size >= strlen(start) && memcmp(text.at, start, strlen(start)) == 0;
}

static const char *advice_among(const Sign *signs, size_t count, Text text) {
    for (size_t i = 0; i < count; i++)
        if (starts_with(text, signs[i].start)) return signs[i].advice;
    return NULL;
}

static const char *next_byte(lua_State *L, void *unread, size_t *size) {
    (void)L;
    Text *text = unread;
    *size = text->size > 0;
    *text = after(*text, *size);
    return text->at - *size;
}

/* Lua's message has no column, but fed a byte at a time, its lexer stops one byte past the token
 * at fault. This is the text from that token's last byte on. */
static Text from_fault(lua_State *L, Text text) {
    lua_pushlstring(L, text.at, text.size);
    lua_pushliteral(L, " "); /* so that there is a byte past the last token too */
    lua_concat(L, 2);
    Text unread = {lua_tostring(L, -1), text.size + 1};
    lua_load(L, next_byte, &unread, "", "t");
    lua_pop(L, 2);
    return after(text, unread.size < text.size ? text.size - unread.size - 1 : 0);
}

static const char *advice_on_token(lua_State *L, Text text, const char *message) {
    if (strstr(message, "invalid escape sequence") || strstr(message, "digit expected near"))
        return "in a string \\ starts an escape: write a path with /";
    if (strstr(message, "unfinished string"))
        return strstr(message, "\u201D") || strstr(message, "\u2019") ? CURLY : NULL;
    Text fault = from_fault(L, text);
    if (*fault.at == '\0') return "a NUL byte: the file is damaged, or is not plain text";
    const char *advice = advice_among(STRAYS, COUNT_OF(STRAYS), fault);
    if (advice || !strstr(message, "near '<\\")) return advice;
    return "a character that Lua allows only in strings and comments";
}

const char *source_encoding_advice(const char *text, size_t size) {
    if (size >= 2 && !text[0] != !text[1]) return IN_UTF16;
    return advice_among(KINDS, COUNT_OF(KINDS), (Text){text, size});
}

/* NULL if Lua's own message says it all. */
static const char *advice_on(lua_State *L, Text text, const char *message) {
    const char *kind = source_encoding_advice(text.at, text.size);
    return kind ? kind : advice_on_token(L, text, message);
}

bool source_add_advice(lua_State *L, const char *text, size_t size) {
    if (size == 0 || *text == *LUA_SIGNATURE) return false;
    const char *advice = advice_on(L, (Text){text, size}, lua_tostring(L, -1));
    if (advice) {
        lua_pushfstring(L, " (%s)", advice);
        lua_concat(L, 2);
    }
    return advice != NULL;
}

int source_load(lua_State *L, const char *text, size_t size, const char *name, const char *mode) {
    int status = luaL_loadbufferx(L, text, size, name, mode);
    if (status == LUA_ERRSYNTAX) source_add_advice(L, text, size);
    return status;
}

/* Without a byte order mark, the text of a #! line, and DOS's Ctrl-Z at the end. Lua's own loader
 * ends that line only at LF, and so would skip all of a file whose lines end in CR. */
static Text code_in(Text file) {
    if (starts_with(file, "\uFEFF")) file = after(file, strlen("\uFEFF"));
    if (starts_with(file, LUA_SIGNATURE)) return file;
    if (starts_with(file, "#")) file = after(file, strcspn(file.at, "\r\n"));
    if (file.size > 0 && file.at[file.size - 1] == '\x1A') file.size--;
    return file;
}

const char *push_hidden_extension(lua_State *L, const char *path) {
    static const char *const extensions[] = {".lua", ".txt"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        bool is_there = access(lua_pushfstring(L, "%s%s", path, extensions[i]), F_OK) == 0;
        lua_pop(L, 1);
        if (is_there) return lua_pushfstring(L, " (did you mean '%s%s'?)", path, extensions[i]);
    }
    return lua_pushliteral(L, "");
}

/* Takes a stream, and returns the rest of it. */
static int read_all(lua_State *L) {
    FILE *stream = lua_touserdata(L, 1);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (size_t size = BUFSIZ; size == BUFSIZ; luaL_addsize(&text, size))
        size = fread(luaL_prepbuffsize(&text, BUFSIZ), 1, BUFSIZ, stream);
    luaL_pushresult(&text);
    return 1;
}

int source_push_file(lua_State *L, const char *path) {
    FILE *stream = path ? fopen(path, "rbe") : stdin;
    if (!stream) {
        lua_pushfstring(L, "cannot open %s: %s", path, strerror(errno));
        push_hidden_extension(L, path);
        lua_concat(L, 2);
        return LUA_ERRFILE;
    }
    lua_pushcfunction(L, read_all);
    lua_pushlightuserdata(L, stream);
    int status = lua_pcall(L, 1, 1, 0); /* protected, so that the stream is closed */
    int problem = ferror(stream) ? errno : 0;
    if (path) fclose(stream);
    if (!problem) return status;
    lua_pop(L, 1);
    lua_pushfstring(L, "cannot read %s: %s", path ? path : "stdin", strerror(problem));
    return LUA_ERRFILE;
}

int source_load_file(lua_State *L, const char *path, const char *mode) {
    int result = lua_gettop(L) + 1;
    const char *name = path ? lua_pushfstring(L, "@%s", path) : lua_pushliteral(L, "=stdin");
    int status = source_push_file(L, path);
    if (status == LUA_OK) {
        Text code = code_in((Text){lua_tostring(L, -1), lua_rawlen(L, -1)});
        status = source_load(L, code.at, code.size, name, mode);
    }
    lua_replace(L, result);
    lua_settop(L, result);
    return status;
}
