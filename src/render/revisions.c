#include "render/revisions.h"
#include "base/memory.h"
#include "base/stack.h"
#include "compile/space.h"
#include "math/angle.h"
#include "math/floats.h"
#include "render/aovs.h"
#include "render/inventory.h"
#include "rtlua/formula.h"
#include "scene/camera.h"
#include "scene/shapes/walk.h"
#include "scene/sky.h"

/* What the tests go by. */
typedef struct {
    const RtFrame *frame;
    uint32_t contents;
    Inventory inventory;
} Evidence;

static bool has_all(const Evidence *evidence, uint32_t contents) {
    return (evidence->contents & contents) == contents;
}

/* Each part is paired with itself too. */
static bool any_pair(const Inventory *all, bool (*test)(const Part *, const Part *)) {
    for (const Part *a = all->parts; a < all->parts + all->count; a++)
        for (const Part *b = a; b < all->parts + all->count; b++)
            if (test(a, b)) return true;
    return !all->is_whole;
}

static bool prefilters_guides(const Evidence *evidence) {
    return evidence->frame->denoise && guides_are_noisy(evidence->frame);
}

static bool may_show_joint(const Part *a, const Part *b) {
    bool counts_twice = part_has(a, TRAIT_CUTOUT | TRAIT_TRANSMISSIVE | TRAIT_EMITTING);
    if (a == b) return a->shape->form == FORM_MESH && counts_twice;
    bool look_alike = a->material->digest == b->material->digest && !material_has_maps(a->material);
    return (counts_twice || !look_alike) && parts_may_coincide(a, b);
}

/* A large world of nothing but spheres is given the benefit of the doubt. */
static bool has_joints(const Evidence *evidence) {
    return (evidence->inventory.is_whole || has_all(evidence, HAS_FLAT_FACES)) &&
           any_pair(&evidence->inventory, may_show_joint);
}

static bool may_hold(const Part *glass, const Part *other) {
    return part_has(glass, TRAIT_MEDIUM) && part_has(other, TRAIT_MEDIUM | TRAIT_PRINCIPLED) &&
           (!part_is_closed(glass) || parts_touch(glass, other));
}

static bool may_nest(const Part *a, const Part *b) {
    return a != b && (may_hold(a, b) || may_hold(b, a));
}

static bool has_nested_glass(const Evidence *evidence) {
    return has_all(evidence, HAS_GLASS) && any_pair(&evidence->inventory, may_nest);
}

static bool has_smooth_mesh(const Evidence *evidence) {
    return has_all(evidence, HAS_VERTEX_NORMALS);
}
static bool has_cutout_edges(const Evidence *evidence) {
    return has_all(evidence, HAS_CUTOUT_IMAGE);
}
static bool has_tinted_emit(const Evidence *evidence) {
    return has_all(evidence, HAS_TINTED_EMIT | HAS_VERTEX_COLORS);
}
static bool catches_clear_light(const Evidence *evidence) {
    return has_all(evidence, HAS_CATCHER | HAS_CUTOUT_LIGHT);
}

static bool has_rough_glass(const Evidence *evidence) { return has_all(evidence, HAS_ROUGH_GLASS); }
static bool has_coated_bumps(const Evidence *evidence) {
    return has_all(evidence, HAS_COATED_BUMPS);
}

static bool has_revised_model(const Evidence *evidence) {
    return has_all(evidence, HAS_REVISED_MODEL);
}

static bool has_anchor(const Evidence *evidence) {
    const RtFrame *frame = evidence->frame;
    return anchor_for(frame->world, &frame->camera, frame->width, frame->height).reach > 0;
}

/* Fifty bounces leave under a two-hundredth of the light at any lower albedo. */
static bool is_bright(const RtMaterial *material) {
    const float *color = material->flat.color;
    return material->kind < MATERIAL_NORMAL && material->kind != MATERIAL_CATCHER &&
           fmaxf(color[0], fmaxf(color[1], color[2])) > 0.9F;
}

/* Light leaves a thinner volume long before its fiftieth bounce. */
static Step find_dense_fog(void *unused, const RtShape *shape, const Placement *placement) {
    enum { DENSE = 6 };
    (void)unused;
    if (shape->form != FORM_VOLUME) return shape->contents & HAS_VOLUME ? WALK_INTO : WALK_ON;
    const Volume *volume = (const Volume *)shape;
    RtBounds bounds = rt_shape_bounds(volume->wrapper.inner);
    Extent extent = extent_transformed((Transform[]){placement_at(placement, 0)},
                                       (Extent){bounds.low, bounds.high});
    bool keeps_light = is_bright(shape->material) || material_has_maps(shape->material);
    return keeps_light && volume->density * rt_largest(rt_sub(extent.high, extent.low)) > DENSE
               ? WALK_STOP
               : WALK_ON;
}

static bool has_dense_fog(const Evidence *evidence) {
    const RtFrame *frame = evidence->frame;
    return frame->max_depth == 0 && has_all(evidence, HAS_VOLUME) &&
           !shape_walk(frame->world, (Placement[]){placement_none()}, find_dense_fog, NULL);
}

static bool holds(Extent extent, RtVec3 point) {
    return rt_largest(rt_max(rt_sub(extent.low, point), rt_sub(point, extent.high))) <= 0;
}

/* In a bright room around the camera, or between flat mirrors or sheets of glass. */
static bool traps_light(const Evidence *evidence) {
    const RtFrame *frame = evidence->frame;
    const Inventory *all = &evidence->inventory;
    if (frame->max_depth > 0) return false;
    if (!all->is_whole) return has_all(evidence, HAS_FLAT_FACES);
    RtVec3 camera = camera_lens(&frame->camera, frame->width, frame->height).position;
    Extent room = extent_empty();
    int walls = 0, mirrors = 0;
    for (const Part *part = all->parts; part < all->parts + all->count; part++) {
        if (!is_bright(part->material)) continue;
        if (!(part->shape->contents & HAS_PLANE) && holds(part->extent, camera)) return true;
        if (part->shape->form == FORM_SPHERE) continue;
        room = extent_union(room, part->extent);
        walls += part->shape->contents & HAS_PLANE ? 2 : 1;
        mirrors += part->material->kind == MATERIAL_METAL ||
                   part->material->contents & (HAS_BLURRED_MIRROR | HAS_GLASS | HAS_THIN_GLASS);
    }
    return mirrors >= 2 || (walls >= 4 && holds(room, camera));
}

static bool has_emitter_above(const Inventory *all, double radiance) {
    for (const Part *part = all->parts; part < all->parts + all->count; part++) {
        const FlatMaterial *flat = &part->material->flat;
        const float *emit =
            part_has(part, TRAIT_PRINCIPLED) ? flat->fields->values.emit : flat->color;
        if (part_has(part, TRAIT_EMITTING) && rt_largest(read_floats(emit)) > radiance) return true;
    }
    return false;
}

/* A dim light's caustics were never specks, and its picture is the same but for the noise. A
 * catcher showed none at all. Any image or formula may hold a sun. */
static bool has_caustics(const Evidence *evidence) {
    enum { BRIGHT = 50 };
    const RtSky *sky = evidence->frame->background;
    return evidence->frame->caustics && has_all(evidence, HAS_CASTER) &&
           (has_all(evidence, HAS_LAMP) || (sky && (sky->lamps || sky->image || sky->formula)) ||
            has_emitter_above(&evidence->inventory, has_all(evidence, HAS_CATCHER) ? 0 : BRIGHT));
}

/* In any channel. */
static bool spans_over(RtVec3 a, RtVec3 b, double ratio) {
    return rt_largest(rt_sub(rt_max(a, b), rt_scale(rt_min(a, b), ratio))) > 0;
}

/* A formula that cannot be tried counts as uneven. */
static bool is_uneven(const RtFormula *sky) {
    enum { TRIES = 256 };
    RtVec3 least = {INFINITY, INFINITY, INFINITY}, greatest = {0, 0, 0};
    double sum = 0, brightest = 0;
    for (int i = 0; i < TRIES; i++) {
        RtVec3 way = spiral_direction(i, TRIES), color;
        if (!rt_formula_evaluate(sky, (double[RT_INPUTS]){way.x, way.y, way.z}, &color,
                                 &(RtError){0}))
            return true;
        least = rt_min(least, color);
        greatest = rt_max(greatest, color);
        sum += color.x + color.y + color.z;
        brightest = fmax(brightest, color.x + color.y + color.z);
    }
    return brightest > 2 * sum / TRIES || spans_over(least, greatest, 3);
}

/* The default gradient spans a ratio of 2, and its shadows are within a hundredth of an even sky's.
 */
static bool catches_uneven_sky(const Evidence *evidence) {
    const RtSky *sky = evidence->frame->background;
    return has_all(evidence, HAS_CATCHER) && sky &&
           (sky->image || spans_over(sky->bottom, sky->top, 2) ||
            (sky->formula && is_uneven(sky->formula)));
}

static bool catches_sdf_light(const Evidence *evidence) {
    const Inventory *all = &evidence->inventory;
    if (!has_all(evidence, HAS_CATCHER | HAS_SDF)) return false;
    for (const Part *part = all->parts; part < all->parts + all->count; part++)
        if (part->shape->form == FORM_SDF && part_has(part, TRAIT_EMITTING)) return true;
    return !all->is_whole;
}

static bool has_clear_glass(const Evidence *evidence) {
    return evidence->frame->transparent && evidence->contents & (HAS_GLASS | HAS_THIN_GLASS);
}

static bool has_sky_backdrop(const Evidence *evidence) {
    return evidence->frame->background && evidence->frame->background->backdrop;
}

#define DRAWS(what) "another version of rtlua made it, which draws " what " differently"
#define OR_DEPTH ", or 'max_depth' has changed"

/* A test may say yes too often, which costs a frame. A no too many mixes two looks in one video. */
static const struct {
    bool (*touches)(const Evidence *evidence);
    const char *explanation;
} REVISIONS[] = {
    /* 0.2.0 */
    {prefilters_guides, DRAWS("denoised glass, cut-outs, fog and blur")},
    {has_smooth_mesh, DRAWS("smooth meshes")},
    {has_cutout_edges, DRAWS("the edges of cut-outs")},
    {has_tinted_emit, DRAWS("vertex colours on 'emit'")},
    {catches_clear_light, DRAWS("the shadows of a light that has an alpha")},
    {has_anchor, DRAWS("a subject that is far from the other shapes")},
    {has_nested_glass, DRAWS("things in glass")},
    {has_joints, DRAWS("surfaces in one place")},
    {has_dense_fog, DRAWS("dense fog") OR_DEPTH},
    {traps_light, DRAWS("light that bounces over 50 times") OR_DEPTH},
    {has_caustics, DRAWS("caustics") ", or 'caustics' has changed"},
    {has_rough_glass, DRAWS("rough glass")},
    {has_coated_bumps, DRAWS("a coat over a normal or bump map")},
    {catches_uneven_sky, DRAWS("the sky's shadows on a catcher")},
    {catches_sdf_light, DRAWS("the shadows of an sdf's light on a catcher")},
    {has_revised_model, DRAWS("this model file")},
    {has_clear_glass, DRAWS("glass in a transparent picture")},
    {has_sky_backdrop, DRAWS("a sky's backdrop")},
};

_Static_assert(COUNT_OF(REVISIONS) <= 32, "a bit for each");

typedef struct {
    const RtFrame *frame;
    uint32_t bits;
} RevisionsCall;

static void call_revisions(void *context) {
    RevisionsCall *call = context;
    Evidence evidence;
    evidence.frame = call->frame;
    evidence.contents = call->frame->world->contents;
    inventory_take(&evidence.inventory, call->frame->world);
    for (size_t i = 0; i < COUNT_OF(REVISIONS); i++)
        call->bits |= (uint32_t)REVISIONS[i].touches(&evidence) << i;
}

uint32_t revisions_of(const RtFrame *frame) {
    RevisionsCall call = {frame, 0};
    if (frame->world) with_ample_stack(call_revisions, &call);
    return call.bits;
}

const char *revisions_explain(uint32_t bits) {
    size_t first = (size_t)__builtin_ctz(bits);
    return first < COUNT_OF(REVISIONS) ? REVISIONS[first].explanation : DRAWS("this scene");
}
