/* Reading fields, and writing those of the function's own tables. */
#include "lua/compiler/compiler.h"
#include <string.h>

Value table_new(Compiler *c) {
    LocalTable *table = NEW(c, LocalTable, 1);
    lua_newtable(c->L);
    table->cells = pop_value(c);
    table->anchor = cell_new(c, 0);
    spend(c, 4);
    return (Value){IS_TABLE, .table = table};
}

Value raw_field(Compiler *c, const Memory *memory, Value table, Value key) {
    push_known(c, table.kind == IS_TABLE ? table.table->cells : table);
    push_known(c, key);
    lua_rawget(c->L, -2);
    Value value = pop_value(c);
    lua_pop(c->L, 1);
    return table.kind == IS_TABLE && !is_nil(value) ? cell_get(memory, (int)value.integer) : value;
}

Value metafield(Compiler *c, Value value, const char *name) {
    if (value.kind == IS_TABLE) {
        const Memory *memory = &c->frame->branch->memory;
        Value metatable = settle(c, cell_get(memory, value.table->anchor));
        if (type_of(c, metatable) != LUA_TTABLE) return (Value){0};
        lua_pushstring(c->L, name);
        return settle(c, raw_field(c, memory, metatable, pop_value(c)));
    }
    push_known(c, value);
    Value field = luaL_getmetafield(c->L, -1, name) == LUA_TNIL ? (Value){0} : pop_value(c);
    lua_pop(c->L, 1);
    return field;
}

static int real_index(lua_State *L) {
    lua_gettable(L, 1);
    return 1;
}

static int real_length(lua_State *L) {
    lua_len(L, 1);
    return 1;
}

static Value known_field(Compiler *c, Value table, Value key) {
    lua_pushcfunction(c->L, real_index);
    return nth(ask_lua(c, list_of((Value[]){table, key}, 2)), 0);
}

static Value vector_field(Compiler *c, Value vector, Value key) {
    static const char NAMES[] = "xyzrgb";
    const char *name = text_of(c, key);
    const char *found = name && strlen(name) == 1 ? strchr(NAMES, name[0]) : NULL;
    if (found) return number_value(c, vector.terms[(found - NAMES) % 3], false);
    return known_field(c, (Value){IS_VECTOR, .is_doubtful = vector.is_doubtful}, key);
}

static Value local_field(Compiler *c, Value table, Value key) {
    Value value = raw_field(c, &c->frame->branch->memory, table, key);
    Value fallback = metafield(c, table, "__index");
    if (is_nil(fallback) || !is_nil(settle_exactly(c, value))) return value;
    if (fallback.kind == IS_TABLE) return raw_field(c, &c->frame->branch->memory, fallback, key);
    if (type_of(c, fallback) != LUA_TFUNCTION) return known_field(c, fallback, key);
    return nth(call(c, fallback, list_of((Value[]){table, key}, 2)), 0);
}

static void check_key(Compiler *c, Value key) {
    if (key.kind > IS_OBJECT)
        reject(c, key, "a table's key must be a number, a string or a boolean");
}

Value get_field(Compiler *c, Value table, Value key) {
    table = settle(c, table);
    key = settle(c, key);
    if (key.kind == IS_NUMBER) {
        if (type_of(c, table) != LUA_TTABLE) reject(c, table, "indexing by a number needs a table");
        if (!is_nil(metafield(c, table, "__index")))
            refuse(c, "a table with __index cannot be read at an index that varies: copy its "
                      "entries to a plain list");
        return look_up(c, table, key.terms[0]);
    }
    check_key(c, key);
    Value value;
    if (table.kind == IS_VECTOR)
        value = vector_field(c, table, key);
    else if (table.kind == IS_TABLE)
        value = local_field(c, table, key);
    else if (table.kind == IS_OBJECT)
        value = known_field(c, table, key);
    else if (text_of(c, key))
        reject(c, table,
               lua_pushfstring(c->L, "'%s' must be read from a table or a vec3", text_of(c, key)));
    else
        reject(c, table, "indexing needs a table");
    if (value.kind == IS_NIL || value.kind == IS_OBJECT) value.name = text_of(c, key);
    return value;
}

static _Noreturn void refuse_assignment(Compiler *c, Value table, Value key) {
    if (table.kind == IS_VECTOR) refuse(c, "a vec3 cannot be changed: make a new one instead");
    if (table.kind != IS_OBJECT) reject(c, table, "an assignment to a field needs a table");
    if (text_of(c, key))
        refuse(c,
               "'%s' is outside the function, which runs for many points at once and cannot change "
               "it: write 'local %s'",
               text_of(c, key), text_of(c, key));
    refuse(c, "this table is outside the function, which runs for many points at once and cannot "
              "change it: fill it before, or make a local one inside");
}

/* With a branch for each value that the index can have. */
static Value pin_down(Compiler *c, RtTerm index) {
    enum { MOST_VALUES = 64 };
    double low = 0, high = 0;
    rt_term_range(c->graph, index, &low, &high);
    if (!rt_term_is_whole(c->graph, index) || !(high - low < MOST_VALUES && fabs(low) < 0x1p24))
        refuse(c,
               "the index in an assignment may vary only among %d whole numbers, as "
               "math.floor(x) %% 8 + 1 does",
               MOST_VALUES);
    lua_Integer value = (lua_Integer)low;
    while ((double)value < high && !decide(c, rt_apply(c->graph, RT_OP_EQUAL, index,
                                                       rt_constant(c->graph, (double)value), 0)))
        value++;
    return integer_value(value);
}

void set_field(Compiler *c, Value table, Value key, Value value) {
    lua_State *L = c->L;
    table = settle(c, table);
    key = split(c, key);
    if (table.kind != IS_TABLE) refuse_assignment(c, table, key);
    if (key.kind == IS_NUMBER) key = pin_down(c, key.terms[0]);
    check_key(c, key);
    if (is_nil(key) || (key.kind == IS_FLOAT && isnan(key.number)))
        reject(c, key, "a table needs a key");
    Value cell = raw_field(c, NULL, table.table->cells, key);
    if (is_nil(cell)) {
        cell = integer_value(cell_new(c, table.table->anchor));
        push_known(c, table.table->cells);
        push_known(c, key);
        push_known(c, cell);
        lua_rawset(L, -3);
        lua_pop(L, 1);
    }
    cell_set(c, &c->frame->branch->memory, (int)cell.integer, value);
}

static Value entry_at(Compiler *c, Value table, lua_Integer index) {
    return raw_field(c, &c->frame->branch->memory, table, integer_value(index));
}

/* A list that ends in the last cell that any branch has given it need not be searched. */
static lua_Integer local_length(Compiler *c, Value table) {
    push_known(c, table.table->cells);
    lua_Integer length = (lua_Integer)lua_rawlen(c->L, -1);
    lua_pop(c->L, 1);
    Value last = entry_at(c, table, length);
    if (!is_nil(last) && last.kind != IS_CHOICE) return length;
    for (length = 0; !is_nil(settle(c, entry_at(c, table, length + 1)));) length++;
    spend(c, (size_t)length / 4);
    return length;
}

Value length_of(Compiler *c, Value value) {
    value = settle(c, value);
    if (value.kind == IS_TABLE) return integer_value(local_length(c, value));
    if (value.kind != IS_OBJECT) reject(c, value, "'#' needs a table or a string");
    lua_pushcfunction(c->L, real_length);
    return nth(ask_lua(c, list_of(&value, 1)), 0);
}
