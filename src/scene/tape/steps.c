/* Chooses the steps for each term. Where a step takes in the work of an operand, as a multiply-add
 * does, the operand's own step is left unread and is dropped later. */
#include "scene/tape/builder.h"
#include <string.h>

/* Each squaring doubles the error, so higher powers take the long way. */
enum { MAX_POWER_BY_SQUARING = 16 };

/* A step on the way to the one that is `like`. */
static Value add_product(TapeBuilder *builder, const PendingStep *like, Value a, Value b) {
    Value product = builder->value_count++;
    add_step(builder,
             (PendingStep){
                 .code = RT_OP_MULTIPLY, .branch = like->branch, .out = {product}, .in = {a, b}});
    return product;
}

/* Makes `step` a product or a root, if its exponent allows. */
static void reduce_power(TapeBuilder *builder, PendingStep *step) {
    const Term *exponent = &builder->formula->terms[step->in[1]];
    if (exponent->kind != TERM_CONSTANT) return;
    if (exponent->value == 0.5) step->code = RT_OP_SQRT;
    double size = fabs(exponent->value);
    if (!(size >= 1 && size <= MAX_POWER_BY_SQUARING) || size != floor(size)) return;
    Value base = step->in[0], power = base;
    unsigned bits = (unsigned)size;
    for (int bit = 30 - __builtin_clz(bits); bit >= 0; bit--) {
        power = add_product(builder, step, power, power);
        if (bits >> bit & 1) power = add_product(builder, step, power, base);
    }
    if (exponent->value > 0 && power != base && !builder->failed) {
        const PendingStep *last = &builder->steps[--builder->step_count];
        *step = (PendingStep){
            RT_OP_MULTIPLY, step->branch, {step->out[0]}, {last->in[0], last->in[1]}, 0, 0};
        return;
    }
    step->code = exponent->value > 0 ? RT_OP_MULTIPLY : RT_OP_DIVIDE;
    step->in[0] = value_one(builder);
    step->in[1] = power;
}

static bool is_square(const Term *term) {
    return term->kind == RT_OP_MULTIPLY && term->operands[0] == term->operands[1];
}

/* If `sum` adds or subtracts two squares. A square costs less to work out again than to store, so
 * it may have other uses. */
static bool fuse_squares(const TapeBuilder *builder, PendingStep *step, RtTerm sum, RtTerm addend) {
    const Term *terms = builder->formula->terms, *left = &terms[terms[sum].operands[0]],
               *right = &terms[terms[sum].operands[1]];
    if ((terms[sum].kind != RT_OP_ADD && terms[sum].kind != RT_OP_SUBTRACT) || !is_square(left) ||
        !is_square(right))
        return false;
    step->code = STEP_ADD_SQUARES + terms[sum].kind - RT_OP_ADD;
    memcpy(step->in, (Value[]){left->operands[0], right->operands[0], addend}, 3 * sizeof(Value));
    return true;
}

static bool is_lone_product(const TapeBuilder *builder, RtTerm term) {
    return builder->formula->terms[term].kind == RT_OP_MULTIPLY && builder->facts[term].uses == 1;
}

static bool fuse_two_products(const TapeBuilder *builder, PendingStep *step) {
    RtTerm left = step->in[0], right = step->in[1];
    if (!is_lone_product(builder, left) || !is_lone_product(builder, right)) return false;
    step->code = STEP_ADD_PRODUCTS + step->code - RT_OP_ADD;
    memcpy(step->in, builder->formula->terms[left].operands, 2 * sizeof(Value));
    memcpy(step->in + 2, builder->formula->terms[right].operands, 2 * sizeof(Value));
    return true;
}

static void fuse_third_factor(const TapeBuilder *builder, PendingStep *step) {
    int side = is_lone_product(builder, step->in[1]);
    if (!is_lone_product(builder, step->in[side])) return;
    const RtTerm *factors = builder->formula->terms[step->in[side]].operands;
    step->code = STEP_MULTIPLY_TWICE_ADD;
    memcpy(step->in, (Value[]){factors[0], factors[1], step->in[1 - side], step->in[2]},
           sizeof step->in);
}

/* Not on the way to a floor: 10 * 0.7 - 7 is 0 only if the product is rounded. */
static bool fuse_product(const TapeBuilder *builder, PendingStep *step) {
    if (builder->facts[step->out[0]].is_rounded) return false;
    for (int side = 0; side < 2; side++) {
        if (!is_lone_product(builder, step->in[side])) continue;
        const Term *product = &builder->formula->terms[step->in[side]];
        step->code = step->code == RT_OP_ADD ? STEP_MULTIPLY_ADD
                     : side                  ? STEP_SUBTRACT_PRODUCT
                                             : STEP_MULTIPLY_SUBTRACT;
        step->in[2] = step->in[1 - side];
        memcpy(step->in, product->operands, 2 * sizeof(Value));
        if (step->code == STEP_MULTIPLY_ADD) fuse_third_factor(builder, step);
        return true;
    }
    return false;
}

static void fuse_sum(const TapeBuilder *builder, PendingStep *step) {
    if (fuse_squares(builder, step, step->out[0], 0) || fuse_two_products(builder, step) ||
        fuse_product(builder, step))
        return;
    for (int side = 0; side < 2 && step->code == RT_OP_ADD; side++)
        if (builder->facts[step->in[side]].uses == 1)
            fuse_squares(builder, step, step->in[side], step->in[1 - side]);
}

/* Has `step` make the comparison behind a condition, as one of the three codes from `first` on.
 * Returns whether that comparison is the condition's opposite. */
static bool take_comparison(const TapeBuilder *builder, PendingStep *step, uint32_t first,
                            RtTerm condition) {
    const Term *terms = builder->formula->terms;
    bool opposite = false;
    for (; terms[condition].kind == RT_OP_NOT; opposite = !opposite)
        condition = terms[condition].operands[0];
    const Term *test = &terms[condition];
    bool compares = test->kind >= RT_OP_LESS && test->kind <= RT_OP_EQUAL;
    step->code = first + (compares ? test->kind : RT_OP_EQUAL) - RT_OP_LESS;
    step->in[0] = compares ? test->operands[0] : condition;
    step->in[1] = compares ? test->operands[1] : 0;
    return opposite == compares;
}

void write_fork(TapeBuilder *builder, uint32_t fork) {
    const Branch *branch = &builder->branches[fork];
    PendingStep step = {.branch = branch->parent, .in[2] = mask_of(builder, branch->parent)};
    bool opposite = take_comparison(builder, &step, STEP_FORK_LESS, branch->condition);
    step.out[opposite] = mask_of(builder, fork);
    step.out[!opposite] = mask_of(builder, fork + 1);
    add_step(builder, step);
}

/* For one of the results of a step that has several. An earlier step may have it to spare. */
static void add_shared(TapeBuilder *builder, PendingStep step, uint32_t code, uint32_t result) {
    Value wanted = step.out[0], latest = 0;
    for (int i = 0; i < 3; i++)
        if (step.in[i] > latest && builder->formula->terms[step.in[i]].kind != TERM_CONSTANT)
            latest = step.in[i];
    uint32_t *shared = &builder->facts[latest].shared;
    PendingStep *twin = *shared && !builder->failed ? &builder->steps[*shared - 1] : NULL;
    if (twin && twin->code == code && twin->which == step.which && !twin->out[result] &&
        memcmp(twin->in, step.in, sizeof step.in) == 0 &&
        branch_encloses(builder, twin->branch, step.branch)) {
        twin->out[result] = wanted;
        return;
    }
    step.code = code;
    step.out[0] = 0;
    step.out[result] = wanted;
    add_step(builder, step);
    *shared = (uint32_t)builder->step_count;
}

void write_term(TapeBuilder *builder, RtTerm at) {
    const Term *term = &builder->formula->terms[at];
    const RtTerm *operands = term->operands;
    PendingStep step = {term->kind,  builder->facts[at].branch,
                        {at},        {operands[0], operands[1], operands[2]},
                        term->which, term->count};
    switch (term->kind) {
    case TERM_CONSTANT:
    case TERM_INPUT: return;
    case RT_OP_SIN:
    case RT_OP_COS: add_shared(builder, step, RT_OP_SIN, term->kind - RT_OP_SIN); return;
    case RT_OP_VORONOI:
    case RT_OP_CRACKS:
    case RT_OP_PATCHES:
        add_shared(builder, step, RT_OP_VORONOI, term->kind - RT_OP_VORONOI);
        return;
    case TERM_IMAGE: add_shared(builder, step, STEP_IMAGE, term->count); return;
    case TERM_LOOKUP: step.code = STEP_LOOKUP; break;
    case RT_OP_NOT: step.code = RT_OP_EQUAL; break;
    case RT_OP_POWER: reduce_power(builder, &step); break;
    case RT_OP_ADD:
    case RT_OP_SUBTRACT: fuse_sum(builder, &step); break;
    case RT_OP_SELECT: {
        bool opposite = take_comparison(builder, &step, STEP_IF_LESS, operands[0]);
        step.in[2 + opposite] = operands[1];
        step.in[3 - opposite] = operands[2];
        break;
    }
    default: break;
    }
    add_step(builder, step);
}
