/* Lua's operators. */
#include "lua/compiler/compiler.h"

/* In the order of lua_arith's numbers. */
static const struct {
    const char *sign, *event;
    RtOperation operation;
} OPERATORS[] = {
    {"+", "__add", RT_OP_ADD},      {"-", "__sub", RT_OP_SUBTRACT},  {"*", "__mul", RT_OP_MULTIPLY},
    {"%", "__mod", RT_OP_MODULO},   {"^", "__pow", RT_OP_POWER},     {"/", "__div", RT_OP_DIVIDE},
    {"//", "__idiv", RT_OP_DIVIDE}, {"&", "__band", RT_OP_BIT_AND},  {"|", "__bor", RT_OP_BIT_OR},
    {"~", "__bxor", RT_OP_BIT_XOR}, {"<<", "__shl", RT_OP_MULTIPLY}, {">>", "__shr", RT_OP_DIVIDE},
    {"-", "__unm", RT_OP_NEGATE},   {"~", "__bnot", RT_OP_BIT_XOR},
};

static int real_arithmetic(lua_State *L) {
    int operation = (int)lua_tointeger(L, 1);
    lua_settop(L, operation >= LUA_OPUNM ? 2 : 3);
    lua_arith(L, operation);
    return 1;
}

static int real_comparison(lua_State *L) {
    lua_pushboolean(L, lua_compare(L, 2, 3, (int)lua_tointeger(L, 1)));
    return 1;
}

static int real_concatenation(lua_State *L) {
    lua_concat(L, 2);
    return 1;
}

static Value in_lua(Compiler *c, lua_CFunction function, int operation, Value a, Value b) {
    lua_pushcfunction(c->L, function);
    return nth(ask_lua(c, list_of((Value[]){integer_value(operation), a, b}, 3)), 0);
}

bool to_vector(Compiler *c, const Memory *memory, Value value, RtTerm terms[3]) {
    if (value.kind != IS_VECTOR &&
        (type_of(c, value) != LUA_TTABLE || !is_nil(raw_field(c, memory, value, integer_value(4)))))
        return false;
    for (int i = 0; i < 3; i++) {
        if (value.kind == IS_VECTOR) {
            terms[i] = value.terms[i];
            continue;
        }
        Value part = blend(c, raw_field(c, memory, value, integer_value(i + 1)));
        if (!is_number(part)) return false;
        terms[i] = float_term(c, part);
    }
    return true;
}

/* In floats, a hash of large integers would come out the same in most cells. */
static Value large_remainder(Compiler *c, Value a, Value b) {
    double modulus = is_known_number(b) ? known_number(b) : 0;
    if (modulus < 1 || modulus > RT_MAX_MODULUS || modulus != floor(modulus))
        refuse(
            c,
            "these whole numbers are too large for the tracer's floats: write noise.hash(p) for a "
            "random number, or take the remainder by a constant up to %d",
            RT_MAX_MODULUS);
    return number_value(c, rt_residue(c->graph, term_of(c, a), modulus), is_integer(b));
}

static Value of_numbers(Compiler *c, int operation, Value a, Value b) {
    if (operation == LUA_OPMOD && a.is_integer && rt_term_is_whole(c->graph, term_of(c, b)) &&
        rt_term_outgrows_floats(c->graph, a.terms[0]))
        return large_remainder(c, a, b);
    RtOperation kind = OPERATORS[operation].operation;
    bool whole = is_integer(a) && is_integer(b) && operation != LUA_OPPOW && operation != LUA_OPDIV;
    RtTerm first = whole ? term_of(c, a) : float_term(c, a),
           second = whole ? term_of(c, b) : float_term(c, b);
    RtTerm term = rt_apply(c->graph, kind, first, second, 0);
    if (operation == LUA_OPIDIV) term = rt_apply(c->graph, RT_OP_FLOOR, term, 0, 0);
    return number_value(c, term, whole);
}

static Value as_bits(Compiler *c, int operation, Value operand) {
    if (!rt_term_is_whole(c->graph, term_of(c, operand)))
        refuse(c, "'%s' needs whole numbers: put math.floor around them",
               OPERATORS[operation].sign);
    lua_Integer known = 0;
    if (operand.kind == IS_FLOAT && lua_numbertointeger(operand.number, &known))
        return integer_value(known);
    return is_known_number(operand) ? operand : number_value(c, term_of(c, operand), true);
}

static bool is_low_mask(Value v) {
    return v.kind == IS_INTEGER && v.integer >= 0 && v.integer < LUA_MAXINTEGER &&
           (v.integer & (v.integer + 1)) == 0;
}

static Value shifted(Compiler *c, int operation, Value a, Value count) {
    bool is_left = operation == LUA_OPSHL;
    if (count.kind == IS_INTEGER && count.integer >= 0 && count.integer < 53)
        return of_numbers(c, is_left ? LUA_OPMUL : LUA_OPIDIV, a,
                          integer_value((lua_Integer)1 << count.integer));
    RtTerm power = rt_apply(c->graph, RT_OP_POWER, rt_constant(c->graph, 2), term_of(c, count), 0);
    RtTerm moved = rt_apply(c->graph, OPERATORS[operation].operation, term_of(c, a), power, 0);
    return number_value(c, rt_apply(c->graph, RT_OP_FLOOR, moved, 0, 0), true);
}

/* A mask of low bits becomes a remainder, which is exact for large products too. */
static Value of_bits(Compiler *c, int operation, Value a, Value b) {
    a = as_bits(c, operation, a);
    b = operation == LUA_OPBNOT ? integer_value(-1) : as_bits(c, operation, b);
    if (operation == LUA_OPSHL || operation == LUA_OPSHR) return shifted(c, operation, a, b);
    if (operation == LUA_OPBAND && is_low_mask(a)) return of_bits(c, operation, b, a);
    if (operation == LUA_OPBAND && is_low_mask(b))
        return of_numbers(c, LUA_OPMOD, a, integer_value(b.integer + 1));
    RtTerm first = term_of(c, a), second = term_of(c, b);
    if (rt_term_outgrows_floats(c->graph, first) || rt_term_outgrows_floats(c->graph, second))
        refuse(c,
               "these whole numbers are too large for '%s' in the tracer's floats: write "
               "noise.hash(p) for a random number",
               OPERATORS[operation].sign);
    return number_value(c, rt_apply(c->graph, OPERATORS[operation].operation, first, second, 0),
                        true);
}

static Value as_vector(Compiler *c, int operation, Value operand) {
    Value vector = {.kind = IS_VECTOR};
    if (is_number(operand))
        vector.terms[0] = vector.terms[1] = vector.terms[2] = float_term(c, operand);
    else if (!to_vector(c, &c->frame->branch->memory, operand, vector.terms))
        reject(c, operand,
               lua_pushfstring(c->L, "'%s' needs a vec3 or a number", OPERATORS[operation].sign));
    return vector;
}

static Value of_vectors(Compiler *c, int operation, Value a, Value b) {
    if (operation > LUA_OPDIV && operation != LUA_OPUNM)
        refuse(c, "a vec3 has no '%s': use it on x, y and z in turn", OPERATORS[operation].sign);
    a = as_vector(c, operation, a);
    b = as_vector(c, operation, b);
    for (int i = 0; i < 3; i++)
        a.terms[i] = rt_apply(c->graph, OPERATORS[operation].operation, a.terms[i], b.terms[i], 0);
    return a;
}

/* An operator with one operand gets it twice, as a metamethod does. */
Value arithmetic(Compiler *c, int operation, Value a, Value b) {
    a = settle(c, a);
    b = settle(c, b);
    if (is_known_number(a) && is_known_number(b))
        return in_lua(c, real_arithmetic, operation, a, b);
    bool is_bitwise = operation >= LUA_OPBAND && operation != LUA_OPUNM;
    if (is_number(a) && is_number(b))
        return is_bitwise ? of_bits(c, operation, a, b) : of_numbers(c, operation, a, b);
    for (int i = 0; i < 2; i++) {
        Value operand = i ? b : a;
        if (operand.kind == IS_VECTOR) return of_vectors(c, operation, a, b);
        if (type_of(c, operand) != LUA_TTABLE) continue;
        Value method = metafield(c, operand, OPERATORS[operation].event);
        if (!is_nil(method)) return nth(call(c, method, list_of((Value[]){a, b}, 2)), 0);
    }
    if ((text_of(c, a) || is_known_number(a)) && (text_of(c, b) || is_known_number(b)))
        return in_lua(c, real_arithmetic, operation, a, b);
    reject(c, is_number(a) ? b : a,
           lua_pushfstring(c->L, "'%s' needs a number or a vec3", OPERATORS[operation].sign));
}

static bool vectors_are_equal(Compiler *c, Value a, Value b) {
    RtTerm all = rt_constant(c->graph, 1);
    for (int i = 0; i < 3; i++)
        all = rt_apply(c->graph, RT_OP_SELECT,
                       rt_apply(c->graph, RT_OP_EQUAL, a.terms[i], b.terms[i], 0), all, 0);
    return decide(c, all);
}

bool compare(Compiler *c, int operation, Value a, Value b) {
    static const RtOperation KINDS[] = {
        [LUA_OPEQ] = RT_OP_EQUAL, [LUA_OPLT] = RT_OP_LESS, [LUA_OPLE] = RT_OP_AT_MOST};
    a = operation == LUA_OPEQ ? settle_exactly(c, a) : settle(c, a);
    b = operation == LUA_OPEQ ? settle_exactly(c, b) : settle(c, b);
    bool are_numbers = is_number(a) && is_number(b);
    if (are_numbers && (a.kind == IS_NUMBER || b.kind == IS_NUMBER)) {
        RtTerm first = term_of(c, a), second = term_of(c, b);
        return decide(c, rt_apply(c->graph, KINDS[operation], first, second, 0));
    }
    if (are_numbers || (a.kind == IS_OBJECT && b.kind == IS_OBJECT))
        return in_lua(c, real_comparison, operation, a, b).truth;
    if (operation != LUA_OPEQ) reject(c, is_number(a) ? b : a, "a comparison needs a number");
    if (a.kind == IS_VECTOR && b.kind == IS_VECTOR) return vectors_are_equal(c, a, b);
    return is_same(a, b) || (is_nil(a) && is_nil(b));
}

Value concatenate(Compiler *c, Value a, Value b) {
    a = split(c, a);
    b = split(c, b);
    if (!is_known(c, a) || !is_known(c, b))
        refuse(c, "text cannot be made of a number that varies: write color(r, g, b) for a colour, "
                  "and index a table by a number");
    Value text = in_lua(c, real_concatenation, 0, a, b);
    spend_on(c, text);
    return text;
}
