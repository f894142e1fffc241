/* The interpreter of tapes. Put a block of points into the registers, run a tape, and read its
 * results:
 *
 *     set_inputs(&registers, RT_INPUT_X, vector, points);    for each vector of the block
 *     run_tape_at_points(tape, &registers, count);
 *     Vecs color = tape_result(tape, &registers, vector);
 *
 * A point's result does not depend on the others, and may be any float, NaN included. */
#pragma once

#include "kernel/flat/tape.h"
#include "kernel/textures/image.h"
#include "kernel/textures/noise.h"
#include "kernel/textures/operations.h"

enum { TAPE_VECTORS = TAPE_POINTS / LANES };

/* The size of the block that starts at `first`, among `count` points. */
INLINE uint32_t block_points(uint32_t first, uint32_t count) {
    return count - first < TAPE_POINTS ? count - first : TAPE_POINTS;
}

/* A quarter of a megabyte, of which a tape touches only the rows that it uses. It needs no
 * clearing, and a run leaves the inputs as they are. */
typedef struct {
    Floats rows[TAPE_REGISTERS][TAPE_VECTORS];
} Registers;

typedef struct {
    const FlatTape *tape;
    Registers *registers;
    const char *banks[2]; /* what operands count from */
    uint32_t points;
} Machine;

INLINE Machine machine_for(const FlatTape *tape, Registers *registers, uint32_t points) {
    return (Machine){
        tape, registers, {(const char *)registers, (const char *)tape->constants}, points};
}

INLINE const Floats *row_at(const Machine *machine, Operand operand) {
    return (const Floats *)(machine->banks[operand.is_constant] + operand.offset);
}

INLINE Floats *register_at(Registers *registers, uint32_t offset) {
    return (Floats *)((char *)registers + offset);
}

/* Runs the statements for each vector v of the block, with the operands' values in a, b, c and d.
 * The compiler drops the loads of those that go unused. */
#define EACH_VECTOR(...)                                                                           \
    do {                                                                                           \
        const Floats *as = row_at(machine, step->in[0]), *bs = row_at(machine, step->in[1]),       \
                     *cs = row_at(machine, step->in[2]), *ds = row_at(machine, step->in[3]);       \
        for (uint32_t v = 0; v < vectors; v++) {                                                   \
            __attribute__((unused)) Floats a = as[v], b = bs[v], c = cs[v], d = ds[v];             \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    } while (0)

#define GIVE(value) EACH_VECTOR(first[v] = (value))
#define FORK(test) EACH_VECTOR(first[v] = zero_unless(test, c), second[v] = zero_unless(~(test), c))

INLINE void leave(Mask test, Floats mask, Floats value, Floats *result, Floats *rest) {
    *result = choose(test & (Mask)mask, value, *result);
    *rest = zero_unless(~test, mask);
}

#define LEAVE(test) EACH_VECTOR(leave((test) ^ (int32_t)step->which, c, d, &first[v], &second[v]))

INLINE Floats table_entry(const float *table, uint32_t count, Floats index) {
    return gather_floats(table, to_words(clamp(index, splat(0), splat((float)(count - 1)))));
}

/* The steps that take far longer than a call. */
APART void take_long_step(const Machine *machine, const TapeStep *step, uint32_t vectors) {
    const FlatTape *tape = machine->tape;
    Floats *first = register_at(machine->registers, step->out[0]),
           *second = register_at(machine->registers, step->out[1]),
           *third = register_at(machine->registers, step->out[2]);
    switch (step->code) {
    case RT_OP_EXP: GIVE(natural_exp(a)); break;
    case RT_OP_LOG: GIVE(natural_log(a)); break;
    case RT_OP_LOG2: GIVE(log_to_base(a, 2, 1 / LN_2)); break;
    case RT_OP_LOG10: GIVE(log_to_base(a, 10, 0.434294482F)); break;
    case RT_OP_TAN: GIVE(tangent(a)); break;
    case RT_OP_ASIN: GIVE(arc_tangent(a, other_side(a))); break;
    case RT_OP_ACOS: GIVE(arc_tangent(other_side(a), a)); break;
    case RT_OP_ATAN: GIVE(arc_tangent(a, b)); break;
    case RT_OP_MODULO: GIVE(modulo(a, b)); break;
    case RT_OP_REMAINDER: GIVE(remainder_of(a, b)); break;
    case RT_OP_POWER: GIVE(power(a, b)); break;
    case RT_OP_BIT_AND: GIVE(to_floats(to_words(a) & to_words(b))); break;
    case RT_OP_BIT_OR: GIVE(to_floats(to_words(a) | to_words(b))); break;
    case RT_OP_BIT_XOR: GIVE(to_floats(to_words(a) ^ to_words(b))); break;
    case RT_OP_PERLIN: GIVE(perlin((Vecs){a, b, c})); break;
    case RT_OP_HASH: GIVE(cell_noise((Vecs){a, b, c})); break;
    case STEP_LOOKUP: GIVE(table_entry(tape->numbers + step->which, step->count, a)); break;
    case STEP_ALL: GIVE((Floats)lanes_in_use(v * LANES, machine->points)); break;
    case RT_OP_SIN:
        EACH_VECTOR(SineCosine both = sine_and_cosine(a);
                    first[v] = both.sine, second[v] = both.cosine);
        break;
    case RT_OP_VORONOI:
        EACH_VECTOR(Sites sites = voronoi((Vecs){a, b, c});
                    first[v] = sites.nearest, second[v] = sites.second - sites.nearest,
                    third[v] = sites.patch);
        break;
    case STEP_IMAGE:
        EACH_VECTOR(Vecs color = image_color(tape->images[step->which], (Square){a, b}, AS_COLOR);
                    first[v] = color.x, second[v] = color.y, third[v] = color.z);
        break;
    default: break;
    }
}

INLINE bool is_empty(const Floats *masks, uint32_t vectors) {
    Mask all = {0};
    for (uint32_t v = 0; v < vectors; v++) all |= (Mask)masks[v];
    return !any(all);
}

INLINE void interpret(const Machine *machine, uint32_t vectors) {
    Registers *registers = machine->registers;
    const TapeStep *step = machine->tape->steps, *end = step + machine->tape->step_count;
    for (; step < end; step++) {
        Floats *first = register_at(registers, step->out[0]),
               *second = register_at(registers, step->out[1]);
        switch (step->code) {
        case RT_OP_NEGATE: GIVE(-a); break;
        case RT_OP_ABS: GIVE(absolute(a)); break;
        case RT_OP_FLOOR: GIVE(round_down(a)); break;
        case RT_OP_SQRT: GIVE(square_root(a)); break;
        case RT_OP_ADD: GIVE(a + b); break;
        case RT_OP_SUBTRACT: GIVE(a - b); break;
        case RT_OP_MULTIPLY: GIVE(a * b); break;
        case RT_OP_DIVIDE: GIVE(a / b); break;
        case RT_OP_MIN: GIVE(minimum(a, b)); break;
        case RT_OP_MAX: GIVE(maximum(a, b)); break;
        case RT_OP_LESS: GIVE(one_where(a < b)); break;
        case RT_OP_AT_MOST: GIVE(one_where(a <= b)); break;
        case RT_OP_EQUAL: GIVE(one_where(a == b)); break;
        case STEP_MULTIPLY_ADD: GIVE(mul_add(a, b, c)); break;
        case STEP_MULTIPLY_SUBTRACT: GIVE(mul_add(a, b, -c)); break;
        case STEP_SUBTRACT_PRODUCT: GIVE(mul_add(-a, b, c)); break;
        case STEP_MULTIPLY_TWICE_ADD: GIVE(mul_add(a * b, c, d)); break;
        case STEP_ADD_PRODUCTS: GIVE(a * b + c * d); break;
        case STEP_SUBTRACT_PRODUCTS: GIVE(a * b - c * d); break;
        case STEP_ADD_SQUARES: GIVE(a * a + b * b + c); break;
        case STEP_SUBTRACT_SQUARES: GIVE(a * a - b * b + c); break;
        case STEP_IF_LESS: GIVE(choose(a < b, c, d)); break;
        case STEP_IF_AT_MOST: GIVE(choose(a <= b, c, d)); break;
        case STEP_IF_EQUAL: GIVE(choose(a == b, c, d)); break;
        case STEP_FORK_LESS: FORK(a < b); break;
        case STEP_FORK_AT_MOST: FORK(a <= b); break;
        case STEP_FORK_EQUAL: FORK(a == b); break;
        case STEP_LEAVE_LESS: LEAVE(a < b); break;
        case STEP_LEAVE_AT_MOST: LEAVE(a <= b); break;
        case STEP_LEAVE_EQUAL: LEAVE(a == b); break;
        case STEP_MERGE: GIVE(choose((Mask)a, b, first[v])); break;
        case STEP_SKIP:
            if (is_empty(row_at(machine, step->in[0]), vectors)) step += step->count;
            break;
        default: take_long_step(machine, step, vectors);
        }
    }
}

/* On the first `points` of the block, from 1 to TAPE_POINTS. A full block has a copy of the
 * interpreter to itself, in which the loops over vectors are unrolled. */
APART void run_tape(const FlatTape *tape, Registers *registers, uint32_t points) {
    Machine machine = machine_for(tape, registers, points);
    uint32_t vectors = (points + LANES - 1) / LANES;
    if (vectors >= TAPE_VECTORS)
        interpret(&machine, TAPE_VECTORS);
    else
        interpret(&machine, vectors);
}

/* For points that lie on no surface, where the other inputs are 0. */
INLINE void run_tape_at_points(const FlatTape *tape, Registers *registers, uint32_t points) {
    if (tape->inputs & (READS_NORMAL | READS_UV))
        memset(registers->rows[RT_INPUT_NX], 0,
               (RT_INPUTS - RT_INPUT_NX) * sizeof *registers->rows);
    run_tape(tape, registers, points);
}

/* Three inputs in a row, such as those from RT_INPUT_X on. */
INLINE void set_inputs(Registers *registers, RtInput first, uint32_t vector, Vecs values) {
    registers->rows[first][vector] = values.x;
    registers->rows[first + 1][vector] = values.y;
    registers->rows[first + 2][vector] = values.z;
}

/* A number comes in all three components. */
INLINE Vecs tape_result(const FlatTape *tape, Registers *registers, uint32_t vector) {
    Machine machine = machine_for(tape, registers, 0);
    return (Vecs){row_at(&machine, tape->results[0])[vector],
                  row_at(&machine, tape->results[1])[vector],
                  row_at(&machine, tape->results[2])[vector]};
}

/* The chosen lanes become the points from `at` on, where there must be room for a whole vector. */
INLINE void pack_input(Registers *registers, RtInput input, uint32_t at, Floats values,
                       uint32_t bits) {
    store_packed((float *)registers->rows[input] + at, (Words)values, bits);
}

INLINE void pack_inputs(Registers *registers, RtInput first, uint32_t at, Vecs values,
                        uint32_t bits) {
    for (uint32_t i = 0; i < 3; i++)
        pack_input(registers, first + i, at, component(values, i), bits);
}

/* The way back: the results from `at` on, in the lanes that their points came from. */
INLINE Vecs unpack_result(const FlatTape *tape, Registers *registers, uint32_t at, uint32_t bits) {
    Machine machine = machine_for(tape, registers, 0);
    Floats channels[3];
    for (int i = 0; i < 3; i++)
        channels[i] = (Floats)unpack(
            load_words((const float *)row_at(&machine, tape->results[i]) + at), bits);
    return (Vecs){channels[0], channels[1], channels[2]};
}
