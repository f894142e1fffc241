/* Formulas: arithmetic that the kernel works out wherever it needs a colour, a density or a
 * distance. One is put together term by term in a graph, which folds constants and shares equal
 * terms as it goes:
 *
 *     RtTerm x = rt_input(graph, RT_INPUT_X);
 *     RtTerm stripes = rt_apply(graph, RT_OP_MODULO, x, rt_constant(graph, 1), 0);
 *     RtFormula *formula = rt_formula(graph, &stripes, 1, &error); */
#pragma once

#include "rtlua/linkage.h"
#include "rtlua/material.h"
#include <stddef.h>
#include <stdint.h>

RT_BEGIN_API

#define RT_MAX_FORMULA_STEPS 50000 /* the operations that its results depend on */
#define RT_MAX_GRAPH_TERMS 250000  /* all that were made on the way */
#define RT_MAX_LOOKUP 65536        /* numbers in one table */

#define RT_MAX_MODULUS 4194304

/* A point, a unit normal and texture coordinates. A sky has its direction for the point. Only a
 * texture on a surface has the others: elsewhere they are 0. */
typedef enum {
    RT_INPUT_X,
    RT_INPUT_Y,
    RT_INPUT_Z,
    RT_INPUT_NX,
    RT_INPUT_NY,
    RT_INPUT_NZ,
    RT_INPUT_U,
    RT_INPUT_V,
    RT_INPUTS
} RtInput;

/* True is 1 and false is 0. Angles are in radians. Digests hold these numbers, so a new operation
 * goes at the end. */
typedef enum {
    /* Of a. */
    RT_OP_NEGATE,
    RT_OP_ABS,
    RT_OP_FLOOR,
    RT_OP_SQRT,
    RT_OP_EXP,
    RT_OP_LOG,
    RT_OP_LOG2,
    RT_OP_LOG10,
    RT_OP_SIN,
    RT_OP_COS,
    RT_OP_TAN,
    RT_OP_ASIN,
    RT_OP_ACOS,
    RT_OP_NOT, /* a == 0 */

    /* Of a and b. */
    RT_OP_ADD,
    RT_OP_SUBTRACT,
    RT_OP_MULTIPLY,
    RT_OP_DIVIDE,
    RT_OP_MODULO,    /* with the sign of b, as in Lua */
    RT_OP_REMAINDER, /* with the sign of a, as in C */
    RT_OP_POWER,
    RT_OP_ATAN, /* of a over b, in the right quadrant */
    RT_OP_MIN,  /* a < b ? a : b */
    RT_OP_MAX,  /* a > b ? a : b */
    RT_OP_LESS,
    RT_OP_AT_MOST,
    RT_OP_EQUAL,

    /* Of a, b and c, which for all but the first are a point. */
    RT_OP_SELECT,  /* a != 0 ? b : c */
    RT_OP_PERLIN,  /* from -1 to 1 */
    RT_OP_HASH,    /* a random number from 0 to 1 for each unit cube */
    RT_OP_VORONOI, /* the distance to the nearest site; each unit cube has one */
    RT_OP_CRACKS,  /* how much farther the second nearest is */
    RT_OP_PATCHES, /* a random number from 0 to 1 for the nearest */

    /* Of a and b, cut to integers of 32 bits. NaN and what does not fit count as -2^31. */
    RT_OP_BIT_AND,
    RT_OP_BIT_OR,
    RT_OP_BIT_XOR,
    RT_OPERATIONS
} RtOperation;

/* What an operation means, in doubles. It ignores the operands that it has no use for. */
double rt_operate(RtOperation operation, double a, double b, double c);

typedef struct RtGraph RtGraph;
typedef struct RtFormula RtFormula;

/* A number in a graph. 0 is the constant 0 in every graph. */
typedef uint32_t RtTerm;

RtGraph *rt_graph_new(RtError *error);
void rt_graph_free(RtGraph *graph);

/* A graph that has run out of room or memory gives 0 for each new term, and this then says why. */
bool rt_graph_check(const RtGraph *graph, RtError *error);

RtTerm rt_constant(RtGraph *graph, double value);
RtTerm rt_input(RtGraph *graph, RtInput input);
RtTerm rt_apply(RtGraph *graph, RtOperation operation, RtTerm a, RtTerm b, RtTerm c);

/* values[index], for a whole index from 0. One that is out of range gives the nearer end, and NaN
 * the first value. Copies the values, of which there is at least one. */
RtTerm rt_lookup(RtGraph *graph, const double *values, size_t count, RtTerm index);

/* A texture's colour at these inputs, as terms and in doubles. */
void rt_sample(RtGraph *graph, RtTexture *texture, const RtTerm inputs[RT_INPUTS], RtTerm color[3]);
bool rt_texture_color(const RtTexture *texture, const double inputs[RT_INPUTS], RtVec3 *color,
                      RtError *error);

/* Sets `*value` if it is a constant. */
bool rt_term_is_constant(const RtGraph *graph, RtTerm term, double *value);

/* Whether it is sure to have no fraction. */
bool rt_term_is_whole(const RtGraph *graph, RtTerm term);

/* Bounds that are sure, if not always tight. They may be infinite. */
void rt_term_range(const RtGraph *graph, RtTerm term, double *low, double *high);

/* Whether a whole term is likely to pass 2^24, where floats drop its last digits. */
bool rt_term_outgrows_floats(const RtGraph *graph, RtTerm term);

/* RT_OP_MODULO for such a term, in steps that floats can take exactly. The modulus is whole, and
 * from 1 to RT_MAX_MODULUS. */
RtTerm rt_residue(RtGraph *graph, RtTerm whole, double modulus);

/* Sets `*gap` to b - a, if both are one whole term plus or minus constants. */
bool rt_terms_differ_by(const RtGraph *graph, RtTerm a, RtTerm b, double *gap);

/* `count` is 1 for a number, which also serves as a grey, or 3 for a colour. The formula is
 * immutable, and does not need the graph. */
RtFormula *rt_formula(const RtGraph *graph, const RtTerm *results, int count, RtError *error);
void rt_formula_release(RtFormula *formula);

/* In doubles, where the kernel uses floats. A number comes in all three components. */
bool rt_formula_evaluate(const RtFormula *formula, const double inputs[RT_INPUTS], RtVec3 *result,
                         RtError *error);

RtTexture *rt_formula_texture(RtFormula *formula, RtError *error);

RT_END_API
