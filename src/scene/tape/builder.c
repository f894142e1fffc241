#include "scene/tape/builder.h"
#include "base/memory.h"

uint32_t step_cost(uint32_t code) {
    switch (code) {
    case TERM_CONSTANT:
    case TERM_INPUT: return 0;
    case RT_OP_DIVIDE:
    case RT_OP_SQRT: return 2;
    case RT_OP_EXP:
    case RT_OP_LOG:
    case RT_OP_LOG2:
    case RT_OP_LOG10:
    case RT_OP_SIN:
    case RT_OP_COS:
    case RT_OP_MODULO:
    case RT_OP_REMAINDER:
    case RT_OP_HASH:
    case TERM_LOOKUP:
    case STEP_LOOKUP: return 6;
    case RT_OP_TAN:
    case RT_OP_ASIN:
    case RT_OP_ACOS:
    case RT_OP_ATAN:
    case RT_OP_POWER: return 10;
    case RT_OP_PERLIN:
    case RT_OP_VORONOI:
    case RT_OP_CRACKS:
    case RT_OP_PATCHES:
    case TERM_IMAGE:
    case STEP_IMAGE: return 60;
    default: return 1;
    }
}

bool branch_encloses(const TapeBuilder *builder, uint32_t outer, uint32_t inner) {
    while (outer && inner > outer) inner = builder->branches[inner].parent;
    return !outer || inner == outer;
}

void add_step(TapeBuilder *builder, PendingStep step) {
    PendingStep *steps = reserve(builder->steps, &builder->step_room, builder->step_count + 1,
                                 sizeof step, builder->error);
    builder->failed |= !steps;
    if (!steps) return;
    builder->steps = steps;
    steps[builder->step_count++] = step;
    builder->branches[step.branch].step_count++;
}
