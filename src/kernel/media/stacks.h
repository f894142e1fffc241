/* The clear solids that a path is in: nested dielectrics, after Schmidt and Budge.
 *
 * They are stacked by priority and then by size, and the top one fills the place where the path is.
 * A surface is real only where the top changes. A solid is known by its medium and not by its
 * shape, since a script may build one from loose faces. This is for one path, not a vector. */
#pragma once

#include "kernel/shapes/measure.h"

enum { MAX_MEDIA = 8, HIDDEN_UNIT = TRAIT_HIDDEN_FROM_CAMERA };

typedef struct {
    const FlatMedium *medium;
    float ior;    /* the medium's own, where the path went in */
    float volume; /* infinite if it is open: the path may never leave it, so it displaces nothing */
    bool has_tinted; /* it has been on top, and its colour has been applied */
    bool is_doubled; /* its faces are there twice, wound both ways */
    bool is_sheet;   /* it is open but not endless, and has neither absorption nor priority */
    bool is_upright; /* where the path went in, as no water is */
    bool is_inside_out;
    uint8_t hidden;  /* its TRAITS_OF_HIDING, in HIDDEN_UNITs */
    uint16_t copies; /* further solids of its medium, for which the stack had no room */
} Enclosure;

typedef struct {
    uint32_t count;
    Enclosure entries[MAX_MEDIA];
} MediumStack;

/* The surface of one solid. */
typedef struct {
    Enclosure solid;
    float bulk; /* see bulk_of */
    bool enters;
} Crossing;

INLINE bool absorbs(const FlatMedium *medium) {
    return medium->absorption[0] + medium->absorption[1] + medium->absorption[2] > 0;
}

INLINE uint8_t hiding_of(const FlatMaterial *material) {
    return (uint8_t)((material->traits & TRAITS_OF_HIDING) / HIDDEN_UNIT);
}

INLINE Crossing crossing_of(const FlatMaterial *material, Measure measure, float normal_y,
                            bool enters) {
    const FlatMedium *medium = &material->fields->medium;
    double bulk = bulk_of(&measure);
    float held = (float)(bulk < 1e38 ? bulk : 1e38);
    bool is_open = measure.volume == 0, is_plain = medium->priority == 0 && !absorbs(medium);
    return (Crossing){{medium, medium->ior, is_open ? INFINITY : held,
                       .is_sheet = is_open && is_plain && bulk < 1e38,
                       .is_upright = fabsf(normal_y) < 0.5F},
                      held,
                      enters};
}

/* A sheet of the books' glass is more often a window than a pool, so nothing counts as being in it.
 */
INLINE bool is_window(const Crossing *crossing) {
    return crossing->solid.is_sheet && crossing->solid.medium->is_relative;
}

INLINE bool outranks(const Enclosure *entry, const Crossing *crossing) {
    const FlatMedium *own = entry->medium, *other = crossing->solid.medium;
    if (own->priority != other->priority) return own->priority > other->priority;
    return is_same_size((double)entry->volume, (double)crossing->bulk)
               ? own->id < other->id
               : entry->volume < crossing->bulk;
}

INLINE uint32_t place_in_stack(const MediumStack *stack, const Crossing *crossing) {
    uint32_t at = stack->count;
    while (at > 0 && outranks(&stack->entries[at - 1], crossing)) at--;
    return at;
}

/* The entry of this very solid, or else the highest of its medium, or else the stack's count. */
INLINE uint32_t find_solid(const MediumStack *stack, const Enclosure *solid) {
    uint32_t found = stack->count;
    for (uint32_t at = 0; at < stack->count; at++) {
        if (stack->entries[at].medium->id != solid->medium->id) continue;
        found = at;
        if (stack->entries[at].volume == solid->volume) break;
    }
    return found;
}

INLINE void drop_entry(MediumStack *stack, uint32_t at) {
    for (stack->count--; at < stack->count; at++) stack->entries[at] = stack->entries[at + 1];
}

/* False if that was only one of an entry's copies. */
INLINE bool leave_solid(MediumStack *stack, uint32_t at) {
    bool is_last = stack->entries[at].copies == 0;
    if (is_last)
        drop_entry(stack, at);
    else
        stack->entries[at].copies--;
    return is_last;
}

/* A full stack counts one more of a medium that it has, and returns false. Or else it forgets its
 * lowest solid. */
INLINE bool enter_solid(MediumStack *stack, const Crossing *crossing) {
    if (stack->count == MAX_MEDIA) {
        uint32_t same = find_solid(stack, &crossing->solid);
        if (same < MAX_MEDIA) {
            stack->entries[same].copies++;
            return false;
        }
        drop_entry(stack, 0);
    }
    uint32_t place = place_in_stack(stack, crossing);
    for (uint32_t at = stack->count++; at > place; at--)
        stack->entries[at] = stack->entries[at - 1];
    stack->entries[place] = crossing->solid;
    return true;
}

INLINE float stack_ior(const MediumStack *stack) {
    float ior = 1;
    for (const Enclosure *entry = stack->entries; entry < stack->entries + stack->count; entry++)
        ior = entry->medium->is_relative ? ior * entry->ior : entry->ior;
    return ior;
}

/* The index that an opaque surface's gloss is against. An upright sheet is a window. */
INLINE float ior_around_gloss(const MediumStack *stack) {
    return stack->count == 1 && stack->entries->is_sheet && stack->entries->is_upright
               ? 1
               : stack_ior(stack);
}

/* A closed shape that a path leaves without having been in it is wound the wrong way. If it
 * absorbs, it must count as the solid that it looks like, or else all beyond it would be black. */
INLINE void turn_right_side_out(const MediumStack *stack, Crossing *crossing) {
    if (crossing->solid.volume == INFINITY || !absorbs(crossing->solid.medium)) return;
    uint32_t at = find_solid(stack, &crossing->solid);
    crossing->solid.is_inside_out =
        at < stack->count ? stack->entries[at].is_inside_out : !crossing->enters;
    crossing->enters ^= crossing->solid.is_inside_out;
}

/* What happens to a path that goes through the surfaces in one place. */
enum { MAX_CROSSED = MAX_MEDIA };
typedef struct {
    bool is_real;   /* the solid on top changes */
    bool is_known;  /* the stack changes; if not, the surface must count as if it stood in air */
    uint32_t tints; /* the solids whose colour the path gets */
    const FlatMedium *tinting[MAX_CROSSED + 1];
    const Enclosure *stray; /* a solid that it has left without having been in it */
    Enclosure left;         /* the last that it did leave */
} Transition;

INLINE void cross_outward(MediumStack *stack, const Crossing *crossing, Transition *transition) {
    uint32_t at = find_solid(stack, &crossing->solid);
    if (at == stack->count) {
        transition->is_real |= place_in_stack(stack, crossing) == stack->count;
        transition->stray = &crossing->solid;
        return;
    }
    Enclosure left = stack->entries[at];
    if (!leave_solid(stack, at)) {
        transition->is_real |= left.medium->is_relative;
        return;
    }
    transition->left = left;
    transition->is_known = true;
    transition->is_real |= at == stack->count;
    if (left.has_tinted) transition->tinting[transition->tints++] = crossing->solid.medium;
}

/* At a doubled face a path leaves and enters the same solid. It is going in the first time. */
INLINE void cross_inward(MediumStack *stack, Crossing crossing, Transition *transition) {
    uint32_t id = crossing.solid.medium->id;
    if (transition->left.is_doubled && transition->left.medium->id == id) return;
    crossing.solid.is_doubled = transition->stray && transition->stray->medium->id == id;
    bool is_on_top = place_in_stack(stack, &crossing) == stack->count,
         is_stacked = enter_solid(stack, &crossing);
    transition->is_real |= is_stacked ? is_on_top : crossing.solid.medium->is_relative;
    transition->is_known |= is_stacked;
}

/* Makes the stack that of the far side. */
INLINE Transition cross_surfaces(MediumStack *stack, const Crossing *crossings, uint32_t count) {
    Transition transition = {0};
    for (uint32_t i = 0; i < count; i++)
        if (!crossings[i].enters) cross_outward(stack, &crossings[i], &transition);
    for (uint32_t i = 0; i < count; i++)
        if (crossings[i].enters) cross_inward(stack, crossings[i], &transition);
    Enclosure *top = stack->count ? &stack->entries[stack->count - 1] : NULL;
    if (top && !top->has_tinted) {
        top->has_tinted = true;
        transition.tinting[transition.tints++] = top->medium;
    }
    return transition;
}

/* The stacks of a batch's paths, by slot. Each has two places. The stack beyond a surface is
 * written to the one that is not in use, before it is known whether the path goes through. A path's
 * `media` is twice the count of its stack, plus the place, plus the traits that hide any of its
 * solids. */
typedef struct {
    Enclosure entries[MAX_MEDIA][2][MAX_BATCH_PATHS];
} MediumStacks;

#define COUNT_OF_MEDIA(media) ((media) % HIDDEN_UNIT / 2)

INLINE const Enclosure *stacked_entry(const MediumStacks *all, uint32_t slot, uint32_t media,
                                      uint32_t level) {
    return &all->entries[level][media % 2][slot];
}

INLINE void load_stack(const MediumStacks *all, uint32_t slot, uint32_t media, MediumStack *stack) {
    stack->count = COUNT_OF_MEDIA(media);
    for (uint32_t i = 0; i < stack->count; i++)
        stack->entries[i] = *stacked_entry(all, slot, media, i);
}

/* Beside the stack that `media` stands for. Returns what stands for the new one. */
INLINE uint32_t store_stack(const FlatWorld *world, MediumStacks *all, uint32_t slot,
                            uint32_t media, const MediumStack *stack) {
    uint32_t place = 1 - media % 2, hidden = 0;
    for (uint32_t i = 0; i < stack->count; i++) all->entries[i][place][slot] = stack->entries[i];
    for (uint32_t i = 0; has_hidden(world) && i < stack->count; i++)
        hidden |= stack->entries[i].hidden;
    return 2 * stack->count + place + hidden * HIDDEN_UNIT;
}
