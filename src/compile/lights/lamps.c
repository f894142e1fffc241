#include "compile/lights/lamps.h"
#include "kernel/flat/sight.h"

/* A sun narrower than this, in radians, is a single direction. */
#define NARROWEST_SUN 1e-4

/* 1 less the cosine, without the subtraction. No direction has more than 2. */
static double versine(double angle) { return 2 * pow(sin(angle / 2), 2); }

/* `unit` is the length that the lamp's own unit has in the world's space. */
static LightSource source_of_lamp(const Lamp *lamp, double unit) {
    LightSource source = {.kind = LIGHT_SUN, .axes.y = lamp->direction, .color = lamp->color};
    if (lamp->kind == LAMP_SPOT) {
        source.kind = LIGHT_SPOT;
        source.color = rt_scale(lamp->color, unit * unit);
        /* A point light gets an edge and a core that no direction reaches. */
        source.spread = lamp->core < M_PI ? versine(lamp->angle) : 4;
        source.core = lamp->core < M_PI ? versine(lamp->core) : 3;
    } else if (lamp->angle > NARROWEST_SUN) {
        source.color = rt_scale(lamp->color, 1 / (M_PI * pow(sin(lamp->angle), 2)));
        source.spread = versine(lamp->angle);
    }
    return source;
}

typedef struct {
    LightList *list;
    const Space *space;
} LampSearch;

static Step add_lamp(void *context, const RtShape *shape, const Placement *placement) {
    const LampSearch *search = context;
    const Lamp *lamp = (const Lamp *)shape;
    if (shape->form != FORM_LAMP) return shape->contents & HAS_LAMP ? WALK_INTO : WALK_ON;
    if (shape->material) return WALK_ON; /* it is among the shapes */
    Transform whole = placement_at(placement, 0);
    double unit = fabs(transform_stretch(&whole)) * search->space->scale;
    LightList *list = search->list;
    LightSource source = source_of_lamp(lamp, unit);
    source.flags = placement->hidden & HIDDEN_FROM_VIEW;
    list->stack.count = 0;
    return step_unless_failed(stack_add(&list->stack, &(Space){lamp->position, unit}, placement,
                                        search->space, list->error) &&
                              light_list_add(list, source));
}

bool lamps_add(LightList *list, const RtShape *world, const Space *space) {
    Placement placement = placement_none();
    return shape_walk(world, &placement, add_lamp, &(LampSearch){list, space});
}
