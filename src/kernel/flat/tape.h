/* A formula as the kernel reads it: a list of steps, each of which works on whole rows of numbers.
 * A row has a number for each point of a block, so the points share the cost of finding out what a
 * step is. */
#pragma once

#include "kernel/flat/texture.h"

enum {
    TAPE_POINTS = 64,   /* in a block */
    TAPE_VALUES = 1000, /* that a tape can keep at once */

    /* Rows that can be written: the inputs, one for results that nobody wants, and the values. */
    TAPE_REGISTERS = RT_INPUTS + 1 + TAPE_VALUES,
};

/* A step's code is an RtOperation or one of these. RT_OP_NOT and RT_OP_SELECT do not occur.
 * RT_OP_SIN gives the cosine too, and RT_OP_VORONOI the cracks and the patch. */
enum {
    STEP_MULTIPLY_ADD = RT_OPERATIONS, /* a * b + c */
    STEP_MULTIPLY_SUBTRACT,            /* a * b - c */
    STEP_SUBTRACT_PRODUCT,             /* c - a * b */
    STEP_MULTIPLY_TWICE_ADD,           /* a * b * c + d */
    STEP_ADD_PRODUCTS, /* a * b + c * d; this and the next three round each product */
    STEP_SUBTRACT_PRODUCTS,
    STEP_ADD_SQUARES,      /* a * a + b * b + c */
    STEP_SUBTRACT_SQUARES, /* a * a - b * b + c */
    STEP_LOOKUP,           /* in the `count` numbers from `which` on */
    STEP_IMAGE,            /* red, green and blue of image `which` at (a, b) */

    /* c where a and b compare so, and else d. Both triples are in the order of the RtOperations. */
    STEP_IF_LESS,
    STEP_IF_AT_MOST,
    STEP_IF_EQUAL,

    /* A branch has a row of masks, which says what points take it. */
    STEP_FORK_LESS, /* those of the mask c where a and b compare so, and then the rest of c */
    STEP_FORK_AT_MOST,
    STEP_FORK_EQUAL,

    /* A fork and a merge in one: d where they compare so, and then the rest of c. A `which` of all
       ones has it the other way round. */
    STEP_LEAVE_LESS,
    STEP_LEAVE_AT_MOST,
    STEP_LEAVE_EQUAL,

    STEP_ALL,   /* the mask of all points */
    STEP_MERGE, /* b where the mask a is set; the rest of the row stays as it is */
    STEP_SKIP,  /* passes over the next `count` steps if the mask a is empty */
};

typedef struct {
    uint32_t offset;      /* of a row, in bytes */
    uint32_t is_constant; /* so it counts from the constants, and not from the registers */
} Operand;

typedef struct {
    uint32_t code;
    uint32_t out[3]; /* offsets of registers, which may be among those that it reads */
    Operand in[4];   /* a, b, c and d */
    uint32_t which, count;
} TapeStep;

typedef struct FlatTape {
    TapeStep *steps;
    uint32_t step_count, constant_count;
    uint32_t inputs; /* a bit for each RtInput that it reads */
    Operand results[3];
    float (*constants)[TAPE_POINTS];
    float *numbers;
    const FlatTexture **images;
} FlatTape;
