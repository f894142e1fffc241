#include "scene/tape/draft.h"
#include "base/memory.h"

uint32_t step_cost(uint32_t code) {
    switch (code) {
    case TERM_CONSTANT:
    case TERM_INPUT: return 0;
    case RT_DIVIDE:
    case RT_SQRT: return 2;
    case RT_EXP:
    case RT_LOG:
    case RT_LOG2:
    case RT_LOG10:
    case RT_SIN:
    case RT_COS:
    case RT_MODULO:
    case RT_REMAINDER:
    case RT_HASH:
    case TERM_LOOKUP:
    case STEP_LOOKUP: return 6;
    case RT_TAN:
    case RT_ASIN:
    case RT_ACOS:
    case RT_ATAN:
    case RT_POWER: return 10;
    case RT_PERLIN:
    case RT_VORONOI:
    case RT_CRACKS:
    case RT_PATCHES:
    case TERM_IMAGE:
    case STEP_IMAGE: return 60;
    default: return 1;
    }
}

bool branch_encloses(const Draft *draft, uint32_t outer, uint32_t inner) {
    while (outer && inner > outer) inner = draft->branches[inner].parent;
    return !outer || inner == outer;
}

void add_step(Draft *draft, DraftStep step) {
    DraftStep *steps =
        reserve(draft->steps, &draft->step_room, draft->step_count + 1, sizeof step, draft->error);
    draft->failed |= !steps;
    if (!steps) return;
    draft->steps = steps;
    steps[draft->step_count++] = step;
    draft->branches[step.branch].step_count++;
}
