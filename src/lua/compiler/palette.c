/* Reading a table at an index that varies. */
#include "lua/compiler/compiler.h"

/* Up to so many entries, tests are quicker than a lookup in memory. */
enum { FEW = 3 };

/* A table's entries from its lowest whole key to its highest. */
typedef struct {
    double first;
    int count;
    Value *entries;
} Palette;

static Palette read_palette(Compiler *c, Value table) {
    lua_State *L = c->L;
    double low = HUGE_VAL, high = -HUGE_VAL;
    push_known(c, table.kind == IS_TABLE ? table.table->cells : table);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (!lua_isinteger(L, -2)) continue;
        low = fmin(low, lua_tonumber(L, -2));
        high = fmax(high, lua_tonumber(L, -2));
    }
    lua_pop(L, 1);
    if (low > high) return (Palette){0};
    if (high - low >= RT_MAX_LOOKUP || fabs(low) > 0x1p24)
        refuse(c,
               "this table is too large to index by a number that varies: the limit is %d entries "
               "(use texture.image for a picture)",
               RT_MAX_LOOKUP);
    Palette palette = {low, (int)(high - low) + 1, NEW(c, Value, high - low + 1)};
    for (int i = 0; i < palette.count; i++) {
        Value entry =
            raw_field(c, &c->frame->branch->memory, table, integer_value((lua_Integer)low + i));
        palette.entries[i] = is_nil(entry) ? (Value){.kind = IS_MISSING} : entry;
    }
    spend(c, (size_t)palette.count / 2);
    return palette;
}

/* For known numbers, or known vectors. Nil for a palette of anything else. */
static Value gather(Compiler *c, const Palette *palette, RtTerm index) {
    bool is_vector = palette->entries[0].kind == IS_VECTOR, whole = true;
    for (const Value *entry = palette->entries; entry < palette->entries + palette->count;
         entry++) {
        if (is_vector ? entry->kind != IS_VECTOR || !is_known(c, *entry) : !is_known_number(*entry))
            return (Value){0};
        whole = whole && is_integer(*entry);
    }
    Value found = {.kind = IS_VECTOR};
    double *numbers = NEW(c, double, palette->count);
    RtTerm place =
        rt_apply(c->graph, RT_OP_SUBTRACT, index, rt_constant(c->graph, palette->first), 0);
    for (int part = 0; part < (is_vector ? 3 : 1); part++) {
        for (int i = 0; i < palette->count; i++) {
            Value entry = palette->entries[i];
            rt_term_is_constant(c->graph, is_vector ? entry.terms[part] : term_of(c, entry),
                                &numbers[i]);
        }
        found.terms[part] = rt_lookup(c->graph, numbers, (size_t)palette->count, place);
    }
    return is_vector ? found : number_value(c, found.terms[0], whole);
}

/* Among the entries from `from` up to `to`. */
static Value bisect(Compiler *c, const Palette *palette, RtTerm index, int from, int to) {
    if (to - from == 1) return palette->entries[from];
    int middle = (from + to) / 2;
    RtTerm test =
        rt_apply(c->graph, RT_OP_LESS, index, rt_constant(c->graph, palette->first + middle), 0);
    Value low = bisect(c, palette, index, from, middle);
    return choose(c, test, low, bisect(c, palette, index, middle, to));
}

Value look_up(Compiler *c, Value table, RtTerm index) {
    if (!rt_term_is_whole(c->graph, index))
        refuse(c,
               "this index can have a fraction, and then finds nothing: put math.floor around it");
    Palette palette = read_palette(c, table);
    if (palette.count == 0) return (Value){0};
    Value found = palette.count > FEW ? gather(c, &palette, index) : (Value){0};
    if (is_nil(found)) found = bisect(c, &palette, index, 0, palette.count);
    double low = 0, high = 0, last = palette.first + palette.count - 1;
    rt_term_range(c->graph, index, &low, &high);
    if (low >= palette.first && high <= last) return found;
    RtTerm first = rt_constant(c->graph, palette.first), end = rt_constant(c->graph, last + 1);
    RtTerm from_first = rt_apply(c->graph, RT_OP_AT_MOST, first, index, 0);
    RtTerm within = rt_apply(c->graph, RT_OP_SELECT, from_first,
                             rt_apply(c->graph, RT_OP_LESS, index, end, 0), 0);
    /* One too low at both ends is the slip of counting from 0, on which Lua is let fail. */
    if (low == palette.first - 1 && high == last - 1) return choose(c, within, found, (Value){0});
    c->strays = rt_apply(c->graph, RT_OP_SELECT, within, c->strays, rt_constant(c->graph, 1));
    return choose(c, within, found, (Value){.kind = IS_MISSING});
}
