/* A texture within a formula. All but images become terms, so a tape calls no other. */
#include "scene/formula/graph.h"
#include <stdlib.h>

static RtTerm by_constant(RtGraph *graph, RtOperation operation, RtTerm a, double b) {
    return rt_apply(graph, operation, a, rt_constant(graph, b), 0);
}

static void sample_checker(RtGraph *graph, const RtTexture *checker, const RtTerm *inputs,
                           RtTerm color[3]) {
    RtTerm sum = 0, cells[2][3];
    for (int axis = 0; axis < 3; axis++) {
        RtTerm scaled =
            by_constant(graph, RT_OP_MULTIPLY, inputs[axis], (double)checker->flat.scale);
        sum = rt_apply(graph, RT_OP_ADD, sum, rt_apply(graph, RT_OP_FLOOR, scaled, 0, 0), 0);
    }
    for (int cell = 0; cell < 2; cell++) {
        for (int i = 0; i < 3; i++)
            cells[cell][i] = rt_constant(graph, (double)checker->flat.colors[cell][i]);
        if (checker->cells[cell]) rt_sample(graph, checker->cells[cell], inputs, cells[cell]);
    }
    RtTerm is_odd = by_constant(graph, RT_OP_MODULO, sum, 2);
    for (int i = 0; i < 3; i++)
        color[i] = rt_apply(graph, RT_OP_SELECT, is_odd, cells[1][i], cells[0][i]);
}

/* As in kernel/textures/texture.h. */
static RtTerm sample_marble(RtGraph *graph, const RtTexture *marble, const RtTerm *inputs) {
    RtTerm sum = 0, p[3];
    for (int octave = 0; octave < 7; octave++) {
        for (int i = 0; i < 3; i++)
            p[i] = by_constant(graph, RT_OP_MULTIPLY, inputs[i], 1 << octave);
        RtTerm noise = rt_apply(graph, RT_OP_PERLIN, p[0], p[1], p[2]);
        sum = rt_apply(graph, RT_OP_ADD, sum, by_constant(graph, RT_OP_DIVIDE, noise, 1 << octave),
                       0);
    }
    RtTerm stir = by_constant(graph, RT_OP_MULTIPLY, rt_apply(graph, RT_OP_ABS, sum, 0, 0), 10),
           along =
               by_constant(graph, RT_OP_MULTIPLY, inputs[RT_INPUT_Z], (double)marble->flat.scale);
    RtTerm wave = rt_apply(graph, RT_OP_SIN, rt_apply(graph, RT_OP_ADD, along, stir, 0), 0, 0);
    return by_constant(graph, RT_OP_ADD, by_constant(graph, RT_OP_MULTIPLY, wave, 0.5), 0.5);
}

static RtTerm copy_term(RtGraph *graph, const RtFormula *formula, const Term *term,
                        const RtTerm *inputs, const RtTerm *copies) {
    RtTerm a = copies[term->operands[0]], b = copies[term->operands[1]];
    switch (term->kind) {
    case TERM_CONSTANT: return rt_constant(graph, term->value);
    case TERM_INPUT: return inputs[term->which];
    case TERM_LOOKUP: return rt_lookup(graph, formula->numbers + term->which, term->count, a);
    case TERM_IMAGE: return graph_image(graph, formula->images[term->which], a, b, term->count);
    default: return rt_apply(graph, (RtOperation)term->kind, a, b, copies[term->operands[2]]);
    }
}

static void sample_formula(RtGraph *graph, const RtFormula *formula, const RtTerm *inputs,
                           RtTerm color[3]) {
    RtTerm *copies = allocate(formula->term_count, sizeof *copies, &graph->error);
    graph->has_failed = !copies;
    if (!copies) return;
    for (size_t i = 0; i < formula->term_count; i++)
        copies[i] = copy_term(graph, formula, &formula->terms[i], inputs, copies);
    for (int i = 0; i < 3; i++) color[i] = copies[formula->results[i]];
    free(copies);
}

void rt_sample(RtGraph *graph, RtTexture *texture, const RtTerm inputs[RT_INPUTS],
               RtTerm color[3]) {
    color[0] = color[1] = color[2] = 0;
    if (graph->has_failed) return;
    switch (texture->flat.kind) {
    case TEXTURE_CHECKER: sample_checker(graph, texture, inputs, color); break;
    case TEXTURE_NOISE:
        color[0] = color[1] = color[2] = sample_marble(graph, texture, inputs);
        break;
    case TEXTURE_FORMULA: sample_formula(graph, texture->formula, inputs, color); break;
    case TEXTURE_IMAGE:
        for (uint32_t i = 0; i < 3; i++)
            color[i] = graph_image(graph, texture, inputs[RT_INPUT_U], inputs[RT_INPUT_V], i);
    }
}

/* With constants for its inputs, every term folds to a constant. */
bool rt_texture_color(const RtTexture *texture, const double inputs[RT_INPUTS], RtVec3 *color,
                      RtError *error) {
    RtGraph *graph = rt_graph_new(error);
    if (!graph) return false;
    RtTerm constants[RT_INPUTS], channels[3];
    for (int i = 0; i < RT_INPUTS; i++) constants[i] = rt_constant(graph, inputs[i]);
    rt_sample(graph, (RtTexture *)texture, constants, channels);
    *color = rt_vec3(graph_term(graph, channels[0])->value, graph_term(graph, channels[1])->value,
                     graph_term(graph, channels[2])->value);
    bool ok = rt_graph_check(graph, error);
    rt_graph_free(graph);
    return ok;
}
