/* Paints an SVG document's elements, in order, as layers of an outline. */
#include "outline/outline.h"
#include "outline/svg/figures.h"
#include "outline/svg/values.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    Geos geos;
    Document document;
    List layers;
    size_t visits, points; /* `use` multiplies both */
    double least_opacity;
} Painter;

/* An element as it is drawn. Its parent here, from which it inherits, may be a `use`. */
typedef struct Scope {
    const struct Scope *parent;
    const Element *element;
    Affine map;
    Point viewport;
    double opacity; /* with that of the groups around it */
    int depth;
    bool is_clip; /* only its geometry counts */
} Scope;

static bool same(const char *a, const char *b) { return strcmp(a, b) == 0; }
static bool is_named(const Element *element, const char *names) {
    return has_word(names, element->name, strlen(element->name));
}

static const char *inherited(const Scope *scope, const char *key, const char *fallback) {
    for (; scope; scope = scope->parent) {
        const char *value = attribute_of(scope->element, key);
        if (*value && !same(value, "inherit")) return value;
    }
    return fallback;
}

static bool is_set(const char *value) { return *value && !same(value, "none"); }
static void leave_out(Painter *painter, const char *what) {
    document_leave_out(&painter->document, what);
}

/* Paint is either solid or not there. */
static bool shows(Painter *painter, double opacity) {
    if (opacity > 0 && opacity < 1) leave_out(painter, "transparency");
    return opacity >= painter->least_opacity;
}

/* The mean of its stops, which may be those of another that it refers to. */
static RtVec3 gradient_color(const Document *document, const Element *gradient, double *opacity) {
    for (int i = 0; i < MAX_SVG_DEPTH && gradient && !gradient->first_child; i++)
        gradient = document_find(document, attribute_of(gradient, "href"));
    RtVec3 sum = rt_splat(0), color;
    double count = 0, alphas = 0, alpha;
    for (const Element *stop = gradient ? gradient->first_child : NULL; stop; stop = stop->next) {
        if (!is_named(stop, "stop")) continue;
        parse_color(attribute_of(stop, "stop-color"), &color, &alpha);
        alpha *= parse_opacity(attribute_of(stop, "stop-opacity"));
        sum = rt_add(sum, rt_scale(color, alpha));
        alphas += alpha;
        count++;
    }
    *opacity = count > 0 ? alphas / count : 1;
    return alphas > 0 ? rt_min(rt_scale(sum, 1 / alphas), rt_splat(1)) : rt_splat(0.5);
}

/* It has no colour if nothing is painted. */
static Fill paint_of(Painter *painter, const Scope *scope, const char *paint, const char *opacity) {
    Fill fill = {.has_color = true};
    double alpha = 1;
    if (same(paint, "none")) return (Fill){0};
    if (strcasecmp(paint, "currentColor") == 0) paint = inherited(scope, "color", "black");
    if (strncmp(paint, "url(", 4) == 0) {
        const Element *server = document_find(&painter->document, paint);
        bool is_gradient = server && is_named(server, "linearGradient radialGradient");
        leave_out(painter, is_gradient ? "gradients (each is one colour)" : "patterns");
        fill.color = gradient_color(&painter->document, server, &alpha);
    } else if (!parse_color(paint, &fill.color, &alpha)) {
        leave_out(painter, "unknown colours");
    }
    fill.has_color =
        shows(painter, alpha * scope->opacity * parse_opacity(inherited(scope, opacity, "")));
    return fill;
}

static void add_layer(Painter *painter, const Scope *scope, Area *area, Fill fill) {
    layers_add(&painter->geos, &painter->layers, area_transform(&painter->geos, area, scope->map),
               fill);
}

static void paint_fill(Painter *painter, const Scope *scope, const Path *path) {
    Fill fill = {0};
    if (!scope->is_clip)
        fill = paint_of(painter, scope, inherited(scope, "fill", "black"), "fill-opacity");
    if (!scope->is_clip && !fill.has_color) return;
    bool is_even_odd =
        same(inherited(scope, scope->is_clip ? "clip-rule" : "fill-rule", ""), "evenodd");
    add_layer(painter, scope,
              area_of_fill(&painter->geos, path, is_even_odd ? FILL_EVEN_ODD : FILL_NONZERO), fill);
}

static void paint_stroke(Painter *painter, const Scope *scope, const Path *path) {
    double width =
        parse_length(inherited(scope, "stroke-width", ""), mean_side(scope->viewport), 1);
    if (scope->is_clip || !(width > 0)) return;
    Fill fill = paint_of(painter, scope, inherited(scope, "stroke", "none"), "stroke-opacity");
    if (!fill.has_color) return;
    if (is_set(inherited(scope, "stroke-dasharray", ""))) leave_out(painter, "the gaps in dashes");
    if (is_set(inherited(scope, "marker-start", "")) ||
        is_set(inherited(scope, "marker-mid", "")) || is_set(inherited(scope, "marker-end", "")))
        leave_out(painter, "markers");
    const char *cap = inherited(scope, "stroke-linecap", ""),
               *join = inherited(scope, "stroke-linejoin", "");
    Stroke stroke = {
        width, fmin(fmax(parse_length(inherited(scope, "stroke-miterlimit", ""), 1, 4), 1), 100),
        same(cap, "round")    ? GEOSBUF_CAP_ROUND
        : same(cap, "square") ? GEOSBUF_CAP_SQUARE
                              : GEOSBUF_CAP_FLAT,
        same(join, "round")   ? GEOSBUF_JOIN_ROUND
        : same(join, "bevel") ? GEOSBUF_JOIN_BEVEL
                              : GEOSBUF_JOIN_MITRE};
    add_layer(painter, scope, area_of_stroke(&painter->geos, path, &stroke), fill);
}

static bool strokes_first(const Scope *scope) {
    const char *order = inherited(scope, "paint-order", "");
    const char *stroke = strstr(order, "stroke"), *fill = strstr(order, "fill");
    return stroke && (!fill || stroke < fill);
}

static void paint_figure(Painter *painter, const Scope *scope) {
    Path path = {.error = painter->geos.error};
    const char *visibility = inherited(scope, "visibility", "visible");
    if (!draw_figure(&painter->document, scope->element, scope->viewport, &path)) {
        if (is_named(scope->element, "text flowRoot"))
            leave_out(painter, "text (convert it to paths)");
        if (is_named(scope->element, "image")) leave_out(painter, "images");
        if (is_named(scope->element, "foreignObject")) leave_out(painter, "foreign objects");
    }
    painter->points += path.points.count;
    geos_check(&painter->geos,
               !path.failed && (painter->points <= RT_MAX_OUTLINE_POINTS ||
                                FAIL(path.error, "it has too many points: the limit is %d",
                                     RT_MAX_OUTLINE_POINTS)));
    if (path.points.count && same(visibility, "visible")) {
        if (strokes_first(scope)) paint_stroke(painter, scope, &path);
        paint_fill(painter, scope, &path);
        if (!strokes_first(scope)) paint_stroke(painter, scope, &path);
    }
    path_free(&path);
}

/* Of those from `first` on. */
static void clip_layers(Painter *painter, size_t first, Area *clip) {
    Layer *layers = painter->layers.items;
    for (size_t i = first; i < painter->layers.count; i++)
        layers[i].area = area_intersection(&painter->geos, layers[i].area, clip);
}

static void paint_element(Painter *painter, const Scope *parent, const Element *element);

/* A switch draws only its first child that needs no extension, which is how Illustrator hides its
 * own data. */
static void paint_children(Painter *painter, const Scope *scope) {
    for (const Element *child = scope->element->first_child; child; child = child->next) {
        if (*attribute_of(child, "requiredExtensions")) continue;
        paint_element(painter, scope, child);
        if (is_named(scope->element, "switch") && !is_named(child, "title desc metadata")) break;
    }
}

/* A side of the root that is missing, or a percentage, follows from its viewBox. */
static Point page_size(const Element *root, Rect box) {
    Point size = lengths_of(root, "width", "height", (Point){0, 0}, (Point){0, 0}),
          own = rect_size(box);
    if (size.x > 0 && size.y > 0) return size;
    return point_scale(own, size.x > 0 ? size.x / own.x : size.y > 0 ? size.y / own.y : 1);
}

/* An svg or a symbol. */
static void paint_viewport(Painter *painter, Scope scope) {
    const Element *element = scope.element, *user = scope.parent->element;
    Rect box = {{0, 0}, {0, 0}};
    bool has_box = parse_view_box(attribute_of(element, "viewBox"), &box);
    Point size = lengths_of(element, "width", "height", scope.viewport, scope.viewport);
    if (is_named(user, "use")) size = lengths_of(user, "width", "height", scope.viewport, size);
    if (!element->parent)
        size = has_box ? page_size(element, box) : size;
    else
        scope.map = affine_compose(
            scope.map,
            affine_translation(lengths_of(element, "x", "y", scope.viewport, (Point){0, 0})));
    Affine outer = scope.map;
    if (has_box)
        scope.map = affine_compose(
            outer, fit_view_box(box, size, attribute_of(element, "preserveAspectRatio")));
    scope.viewport = has_box ? rect_size(box) : size;
    size_t first = painter->layers.count;
    paint_children(painter, &scope);
    if (size.x > 0 && size.y > 0 && !same(attribute_of(element, "overflow"), "visible"))
        clip_layers(painter, first,
                    area_transform(&painter->geos,
                                   area_of_rect(&painter->geos, (Rect){{0, 0}, size}), outer));
}

static void paint_use(Painter *painter, Scope scope) {
    const Element *used = document_find(&painter->document, attribute_of(scope.element, "href"));
    for (const Scope *outer = &scope; outer; outer = outer->parent)
        if (outer->element == used) used = NULL;
    Point offset = lengths_of(scope.element, "x", "y", scope.viewport, (Point){0, 0});
    scope.map = affine_compose(scope.map, affine_translation(offset));
    if (used)
        paint_element(painter, &scope, used);
    else
        leave_out(painter, "uses of what it does not hold");
}

/* Paints the clip path after the layers from `first` on, and takes it back to cut those with. */
static void apply_clip_path(Painter *painter, const Scope *clipped, size_t first) {
    const Element *clip =
        document_find(&painter->document, attribute_of(clipped->element, "clip-path"));
    if (!clip || same(attribute_of(clip, "clipPathUnits"), "objectBoundingBox")) {
        leave_out(painter, "some clipping");
        return;
    }
    Affine map = affine_compose(clipped->map, parse_transform(attribute_of(clip, "transform")));
    size_t end = painter->layers.count;
    paint_children(painter, &(Scope){NULL, clip, map, clipped->viewport, 1, clipped->depth, true});
    clip_layers(painter, first, layers_take_from(&painter->geos, &painter->layers, end));
}

/* Takes back the layers from `first` on. Like paint, a mask is all or nothing: its light layers
 * show what is under them, and its dark ones hide it again. */
static Area *take_mask(Painter *painter, size_t first, bool is_all_light) {
    Geos *geos = &painter->geos;
    Area *shown = area_union(geos, NULL, 0);
    for (size_t i = first; i < painter->layers.count; i++) {
        Layer layer = ((Layer *)painter->layers.items)[i];
        bool is_light = rt_dot(layer.fill.color, rt_splat(1.0 / 3)) > rt_srgb_to_linear(0.5);
        shown = is_light || is_all_light ? area_union(geos, (Area *[]){shown, layer.area}, 2)
                                         : area_difference(geos, shown, layer.area);
    }
    painter->layers.count = first;
    return shown;
}

/* One that paints nothing, as with only an image, is left out. */
static void apply_mask(Painter *painter, const Scope *masked, size_t first) {
    const Element *mask = document_find(&painter->document, attribute_of(masked->element, "mask"));
    size_t end = painter->layers.count;
    if (mask && !same(attribute_of(mask, "maskContentUnits"), "objectBoundingBox"))
        paint_children(
            painter, &(Scope){NULL, mask, masked->map, masked->viewport, 1, masked->depth, false});
    if (mask && painter->layers.count > end)
        clip_layers(painter, first,
                    take_mask(painter, end, same(attribute_of(mask, "mask-type"), "alpha")));
    else
        leave_out(painter, "some masks");
}

static void paint_element(Painter *painter, const Scope *parent, const Element *element) {
    Scope scope = {parent,
                   element,
                   affine_compose(parent->map, parse_transform(attribute_of(element, "transform"))),
                   parent->viewport,
                   parent->opacity * parse_opacity(attribute_of(element, "opacity")),
                   parent->depth + 1,
                   parent->is_clip};
    if (!painter->geos.failed &&
        (++painter->visits > MAX_SVG_ELEMENTS || scope.depth > MAX_SVG_DEPTH))
        geos_check(&painter->geos, FAIL(painter->geos.error,
                                        "it draws too much: the limits are %d elements, %d deep",
                                        MAX_SVG_ELEMENTS, MAX_SVG_DEPTH));
    if (painter->geos.failed || same(attribute_of(element, "display"), "none")) return;
    size_t first = painter->layers.count;
    if (is_named(element, "g a switch"))
        paint_children(painter, &scope);
    else if (is_named(element, "svg") ||
             (is_named(element, "symbol") && is_named(parent->element, "use")))
        paint_viewport(painter, scope);
    else if (is_named(element, "use"))
        paint_use(painter, scope);
    else
        paint_figure(painter, &scope);
    if (painter->layers.count == first) return;
    if (is_set(attribute_of(element, "mask"))) apply_mask(painter, &scope, first);
    if (is_set(attribute_of(element, "filter"))) leave_out(painter, "filters");
    if (is_set(attribute_of(element, "clip-path"))) apply_clip_path(painter, &scope, first);
}

/* Shadows and highlights would hide the drawing, so what is no more than half opaque is left out,
 * unless there is nothing else. */
static void paint_page(Painter *painter) {
    static const double LEAST_OPACITIES[] = {0.501, 0.001};
    Scope page = {.element = &(Element){.name = ""}, .map = affine_scaling(1, -1), .opacity = 1};
    for (size_t i = 0; i < COUNT_OF(LEAST_OPACITIES) && !painter->layers.count; i++) {
        painter->least_opacity = LEAST_OPACITIES[i];
        painter->visits = painter->points = 0;
        paint_element(painter, &page, document_element(&painter->document, 0));
    }
}

RtOutline *rt_outline_svg(const char *path, RtError *warning, RtError *error) {
    RtError cause;
    Painter painter = {.document = {.error = &cause}};
    if (geos_open(&painter.geos, &cause) &&
        geos_check(&painter.geos, document_read(&painter.document, path)))
        paint_page(&painter);
    document_free(&painter.document);
    RtOutline *outline = outline_of_layers(&painter.geos, &painter.layers);
    if (!outline) error_set(error, "cannot read '%s': %s", path, cause.message);
    if (!warning) return outline;
    *warning->message = '\0';
    if (*painter.document.left_out)
        error_set(warning, "left out of '%s': %s", path, painter.document.left_out);
    else if (outline && outline->placements.count == 0)
        error_set(warning, "'%s' draws nothing on its page", path);
    return outline;
}
