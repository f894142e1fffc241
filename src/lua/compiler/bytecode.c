/* The bytes come from this process's own Lua, so they are trusted to be well formed. */
#include "lua/compiler/compiler.h"
#include <string.h>

/* The signature, six numbers that describe the machine, and a count of upvalues. */
enum { HEADER_SIZE = 4 + 2 + 6 + 3 + sizeof(lua_Integer) + sizeof(lua_Number) + 1 };

/* The high bits of a constant's type tell true from false, and a float from an integer. */
enum { TYPE_BITS = 15, VARIANT_BIT = 16 };

/* In place of a step from line to line, says that the line is in the second list. */
enum { ABSOLUTE_LINE = -128 };

typedef struct {
    Compiler *c;
    const unsigned char *at;
    const char *file;
} Reader;

static void read_bytes(Reader *reader, void *to, size_t size) {
    memcpy(to, reader->at, size);
    reader->at += size;
}

/* Seven bits to a byte, high ones first. The last byte has its top bit set. */
static int read_count(Reader *reader) {
    int count = 0;
    do count = count << 7 | (*reader->at & 127);
    while (*reader->at++ < 128);
    return count;
}

static Value read_string(Reader *reader) {
    int size = read_count(reader);
    if (size == 0) return (Value){0};
    lua_pushlstring(reader->c->L, (const char *)reader->at, (size_t)size - 1);
    reader->at += size - 1;
    return pop_value(reader->c);
}

static void read_code(Reader *reader, Prototype *prototype) {
    prototype->length = read_count(reader);
    Instruction *code = prototype->code = NEW(reader->c, Instruction, prototype->length);
    for (int pc = 0; pc < prototype->length; pc++) {
        uint32_t word = 0;
        read_bytes(reader, &word, sizeof word);
        code[pc] = (Instruction){.op = (Opcode)(word & 127),
                                 .a = (int)(word >> 7 & 255),
                                 .k = word >> 15 & 1,
                                 .b = (int)(word >> 16 & 255),
                                 .c = (int)(word >> 24),
                                 .bx = (int)(word >> 15),
                                 .ax = (int)(word >> 7)};
        if (code[pc].op == OP_JMP && jump_length(&code[pc]) < 0)
            code[pc + 1 + jump_length(&code[pc])].last_jump_back = pc;
    }
}

static Value read_constant(Reader *reader) {
    int type = *reader->at++;
    if ((type & TYPE_BITS) == LUA_TSTRING) return read_string(reader);
    if ((type & TYPE_BITS) == LUA_TBOOLEAN) return boolean_value(type & VARIANT_BIT);
    Value value = {0};
    if (type == LUA_TNIL) return value;
    value.kind = type & VARIANT_BIT ? IS_FLOAT : IS_INTEGER;
    if (value.kind == IS_FLOAT) read_bytes(reader, &value.number, sizeof value.number);
    if (value.kind == IS_INTEGER) read_bytes(reader, &value.integer, sizeof value.integer);
    return value;
}

static void read_lines(Reader *reader, const Prototype *prototype, int line) {
    int count = read_count(reader);
    const signed char *steps = (const signed char *)reader->at;
    reader->at += count;
    for (int left = read_count(reader); left > 0; left--) {
        int pc = read_count(reader);
        prototype->code[pc].line = read_count(reader);
    }
    for (int pc = 0; pc < count; pc++) {
        line = steps[pc] == ABSOLUTE_LINE ? prototype->code[pc].line : line + steps[pc];
        prototype->code[pc].line = line;
    }
}

static void read_names(Reader *reader, const Prototype *prototype) {
    for (int locals = read_count(reader); locals > 0; locals--) {
        read_string(reader);
        read_count(reader);
        read_count(reader);
    }
    for (int i = 0, count = read_count(reader); i < count; i++)
        prototype->captures[i].name = text_of(reader->c, read_string(reader));
}

static void read_function(Reader *reader, Prototype *prototype) {
    int source_size = read_count(reader);
    reader->at += source_size ? source_size - 1 : 0;
    int first_line = read_count(reader);
    read_count(reader);
    *prototype = (Prototype){reader->file, .parameter_count = reader->at[0],
                             .register_count = reader->at[2]};
    reader->at += 3;
    read_code(reader, prototype);

    int count = read_count(reader);
    prototype->constants = NEW(reader->c, Value, count);
    for (int i = 0; i < count; i++) prototype->constants[i] = read_constant(reader);

    prototype->capture_count = read_count(reader);
    prototype->captures = NEW(reader->c, Capture, prototype->capture_count);
    for (int i = 0; i < prototype->capture_count; i++, reader->at += 3)
        prototype->captures[i] = (Capture){reader->at[0], reader->at[1], "?"};

    count = read_count(reader);
    prototype->children = NEW(reader->c, Prototype, count);
    for (int i = 0; i < count; i++) read_function(reader, &prototype->children[i]);
    read_lines(reader, prototype, first_line);
    read_names(reader, prototype);
}

/* lua_dump wants the function on top, so the buffer may start only once it has begun. */
typedef struct {
    luaL_Buffer buffer;
    bool has_begun;
} Dump;

static int add_to_dump(lua_State *L, const void *bytes, size_t size, void *context) {
    Dump *dump = context;
    if (!dump->has_begun) luaL_buffinit(L, &dump->buffer);
    dump->has_begun = true;
    luaL_addlstring(&dump->buffer, bytes, size);
    return 0;
}

const Prototype *read_prototype(Compiler *c) {
    lua_Debug about;
    lua_pushvalue(c->L, -1);
    lua_getinfo(c->L, ">S", &about);
    lua_pushstring(c->L, script_file(&about));
    Reader reader = {c, .file = text_of(c, pop_value(c))};
    Dump dump = {.has_begun = false};
    lua_dump(c->L, add_to_dump, &dump, false);
    luaL_pushresult(&dump.buffer);
    reader.at = (const unsigned char *)lua_tostring(c->L, -1) + HEADER_SIZE;
    Prototype *prototype = NEW(c, Prototype, 1);
    read_function(&reader, prototype);
    lua_pop(c->L, 1);
    return prototype;
}
