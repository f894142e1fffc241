/* 3MF: XML in a ZIP archive. Assimp lacks the production extension, by which slicers keep each
 * object in a file of its own, and gives all of a mesh the material of its last face. */
#include "base/xml.h"
#include "model/reader/draft.h"
#include "model/reader/inflate.h"
#include "model/reader/text.h"
#include "rtlua/image.h"
#include <stdlib.h>

enum { MAX_NESTING = 64 };

/* An object in another, or in the build. */
typedef struct {
    const char *path, *id;
    struct aiMatrix4x4 transform;
} Component;

/* What a corner can be given. */
typedef struct {
    unsigned material;
    bool has_color, has_uv;
    AiColor color;
    AiVector uv;
} Property;

typedef struct {
    const char *name; /* a texture's is its path */
    unsigned first_mesh, mesh_count;
    unsigned material; /* for a group of uvs */
    List components, properties;
} Resource;

typedef struct {
    Draft draft;
    Content zip;
    Table resources; /* the address of each, by its file and id */
    Table files;     /* that have been read */
    Resource build;
} Package;

/* One of its files, while that is read. */
typedef struct {
    Package *package;
    Reader *reader;
    const char *path;
    Resource *open;
    const char *group, *index; /* the open object's property */
    List points, meshes;       /* its AiVectors, and a MeshDraft for each kind of property */
    Table mesh_numbers;        /* of each of those, from 1 */
} Part;

static Digest key_of(const char *path, const char *id) {
    return digest_text(digest_text(0, path + (*path == '/')), id);
}

static Resource *find_resource(const Package *package, const char *path, const char *id) {
    uint64_t address = table_find(&package->resources, key_of(path, id));
    return (Resource *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static double number_of(const Part *part, const XmlTag *tag, const char *key) {
    char *text = (char *)xml_attribute(tag, key);
    double number = 0;
    if (!take_numbers(&text, &number, 1))
        give_up(part->reader, "it is damaged: a %s has no number for '%s'", tag->name, key);
    return number;
}

static const char *attribute_or(const XmlTag *tag, const char *key, const char *fallback) {
    const char *value = xml_attribute(tag, key);
    return *value ? value : fallback;
}

/* A tag's own strings do not last. */
static char *kept(Reader *reader, const char *text) {
    return memcpy(zeros(reader, strlen(text) + 1, 1), text, strlen(text));
}

static void open_resource(Part *part, const XmlTag *tag) {
    Reader *reader = part->reader;
    const char *id = xml_attribute(tag, "id");
    part->open = zeros(reader, 1, sizeof *part->open);
    part->open->name = kept(reader, attribute_or(tag, "name", id));
    *entry(reader, &part->package->resources, key_of(part->path, id)) = (uintptr_t)part->open;
    part->group = kept(reader, xml_attribute(tag, "pid"));
    part->index = kept(reader, attribute_or(tag, "pindex", "0"));
}

static void open_texture(Part *part, const XmlTag *tag) {
    open_resource(part, tag);
    const char *path = part->open->name = kept(part->reader, xml_attribute(tag, "path"));
    Content file = zip_member(part->reader, part->package->zip, path);
    if (file.bytes) draft_texture(&part->package->draft, path, file);
}

static void open_uv_group(Part *part, const XmlTag *tag) {
    open_resource(part, tag);
    const Resource *texture = find_resource(part->package, part->path, xml_attribute(tag, "texid"));
    if (texture)
        part->open->material =
            draft_material(&part->package->draft, texture->name, rt_splat(1), texture->name);
}

static void open_build(Part *part, const XmlTag *tag) {
    open_resource(part, tag);
    if (part->package->files.count == 1) part->open = &part->package->build;
}

/* From #RRGGBB or #RRGGBBAA. */
static AiColor color_of(const char *text) {
    bool has_alpha = strlen(text) > 7;
    unsigned long bits = strtoul(text + (*text == '#'), NULL, 16);
    if (!has_alpha) bits = bits << 8 | 255;
    float c[4];
    for (int i = 0; i < 4; i++) c[i] = (float)(bits >> (24 - 8 * i) & 255) / 255;
    return (AiColor){c[0], c[1], c[2], c[3]};
}

static void add_base(Part *part, const XmlTag *tag) {
    AiColor c = color_of(xml_attribute(tag, "displaycolor"));
    RtVec3 linear = rt_vec3(rt_srgb_to_linear((double)c.r), rt_srgb_to_linear((double)c.g),
                            rt_srgb_to_linear((double)c.b));
    if (c.a > 0 && c.a < 1) leave_out(part->reader, "the alpha of materials");
    APPEND(part->reader, &part->open->properties, Property) = (Property){
        .material = draft_material(&part->package->draft,
                                   kept(part->reader, xml_attribute(tag, "name")), linear, "")};
}

static void add_color(Part *part, const XmlTag *tag) {
    APPEND(part->reader, &part->open->properties, Property) =
        (Property){.has_color = true, .color = color_of(xml_attribute(tag, "color"))};
}

static void add_uv(Part *part, const XmlTag *tag) {
    RtVec3 uv = rt_vec3(number_of(part, tag, "u"), number_of(part, tag, "v"), 0);
    APPEND(part->reader, &part->open->properties, Property) =
        (Property){.material = part->open->material, .has_uv = true, .uv = floats_of(uv)};
}

static void add_vertex(Part *part, const XmlTag *tag) {
    APPEND(part->reader, &part->points, AiVector) = floats_of(
        rt_vec3(number_of(part, tag, "x"), number_of(part, tag, "y"), number_of(part, tag, "z")));
}

static Property property_at(const Resource *group, const char *index, Property fallback) {
    size_t i = strtoul(index, NULL, 10);
    return group && *index && i < group->properties.count ? ((Property *)group->properties.items)[i]
                                                          : fallback;
}

static MeshDraft *mesh_for(Part *part, Property property) {
    Digest key = DIGEST_NUMBERS(0, property.material, property.has_color, property.has_uv);
    uint64_t *number = entry(part->reader, &part->mesh_numbers, key);
    if (!*number) {
        APPEND(part->reader, &part->meshes, MeshDraft) = (MeshDraft){.material = property.material};
        *number = part->meshes.count;
    }
    return (MeshDraft *)part->meshes.items + *number - 1;
}

/* Each corner gets a vertex of its own. */
static void add_triangle(Part *part, const XmlTag *tag) {
    static const char *const vertices[] = {"v1", "v2", "v3"}, *const indices[] = {"p1", "p2", "p3"};
    Reader *reader = part->reader;
    const Resource *group =
        find_resource(part->package, part->path, attribute_or(tag, "pid", part->group));
    Property first = property_at(group, attribute_or(tag, "p1", part->index), (Property){0});
    MeshDraft *mesh = mesh_for(part, first);
    APPEND(reader, &mesh->sizes, unsigned) = 3;
    for (int i = 0; i < 3; i++) {
        double vertex = number_of(part, tag, vertices[i]);
        if (!(vertex >= 0 && vertex < (double)part->points.count))
            give_up(reader, "a face has the vertex %g, but there are only %zu", vertex,
                    part->points.count);
        Property own = property_at(group, xml_attribute(tag, indices[i]), first);
        APPEND(reader, &mesh->corners, unsigned) = (unsigned)mesh->points.count;
        APPEND(reader, &mesh->points, AiVector) = ((AiVector *)part->points.items)[(size_t)vertex];
        if (first.has_color) APPEND(reader, &mesh->colors, AiColor) = own.color;
        if (first.has_uv) APPEND(reader, &mesh->uvs, AiVector) = own.uv;
    }
    if (*xml_attribute(tag, "paint_color") || *xml_attribute(tag, "mmu_segmentation"))
        leave_out(reader, "a slicer's painting");
}

static void close_mesh(Part *part) {
    Draft *draft = &part->package->draft;
    part->open->first_mesh = (unsigned)draft->meshes.count;
    part->open->mesh_count = (unsigned)part->meshes.count;
    for (size_t i = 0; i < part->meshes.count; i++)
        draft_mesh(draft, (MeshDraft *)part->meshes.items + i);
    part->points.count = part->meshes.count = 0;
    free(part->mesh_numbers.entries);
    part->mesh_numbers = (Table){0};
}

/* Its transform is where the three axes go, and then the origin. */
static void add_component(Part *part, const XmlTag *tag) {
    char *text = (char *)attribute_or(tag, "transform", NULL);
    double n[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    while (text && is_blank(*text)) text++;
    if (text && take_numbers(&text, n, 12) < 12)
        give_up(part->reader, "it is damaged: a transform has too few numbers");
    float m[12];
    for (int i = 0; i < 12; i++) m[i] = (float)n[i];
    APPEND(part->reader, &part->open->components, Component) = (Component){
        kept(part->reader, attribute_or(tag, "path", part->path)),
        kept(part->reader, xml_attribute(tag, "objectid")),
        {m[0], m[3], m[6], m[9], m[1], m[4], m[7], m[10], m[2], m[5], m[8], m[11], 0, 0, 0, 1}};
}

static const struct {
    const char *name;
    void (*read)(Part *part, const XmlTag *tag);
    const char *left_out;
} TAGS[] = {{"triangle", .read = add_triangle},
            {"vertex", .read = add_vertex},
            {"color", .read = add_color},
            {"tex2coord", .read = add_uv},
            {"base", .read = add_base},
            {"component", .read = add_component},
            {"item", .read = add_component},
            {"object", .read = open_resource},
            {"basematerials", .read = open_resource},
            {"colorgroup", .read = open_resource},
            {"texture2d", .read = open_texture},
            {"texture2dgroup", .read = open_uv_group},
            {"build", .read = open_build},
            {"multiproperties", .left_out = "layers of materials"},
            {"compositematerials", .left_out = "mixed materials"},
            {"pbmetallicdisplayproperties", .left_out = "metallic finishes"},
            {"pbspeculardisplayproperties", .left_out = "specular finishes"},
            {"translucentdisplayproperties", .left_out = "translucent finishes"},
            {"beamlattice", .left_out = "beam lattices"},
            {"slicestack", .left_out = "slices"},
            {"booleanshape", .left_out = "boolean shapes"},
            {"displacementmesh", .left_out = "displaced meshes"},
            {"levelset", .left_out = "level sets"}};

static bool open_tag(void *context, const XmlTag *tag) {
    Part *part = context;
    for (size_t i = 0; i < COUNT_OF(TAGS); i++) {
        if (strcmp(tag->name, TAGS[i].name) != 0) continue;
        if (TAGS[i].read)
            TAGS[i].read(part, tag);
        else
            leave_out(part->reader, "%s", TAGS[i].left_out);
        break;
    }
    return true;
}

static bool close_tag(void *part, const char *name) {
    if (strcmp(name, "mesh") == 0) close_mesh(part);
    return true;
}

/* Such as &amp;, &#252; or &#xFC;. */
static bool is_reference(const char *text) {
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; i < COUNT_OF(entities); i++)
        if (starts_with(text, entities[i])) return true;
    if (text[1] != '#') return false;
    char *end = NULL;
    unsigned long code = strtoul(text + 2 + (text[2] == 'x'), &end, text[2] == 'x' ? 16 : 10);
    return *end == ';' && code >= '\t' && code <= 0x10FFFF;
}

/* Some exporters write a name such as "Nut & bolt" as it is. */
static Content escape_ampersands(Reader *reader, Content text) {
    List mended = {0};
    const char *rest = text.bytes;
    for (const char *at = rest; (at = strchr(at, '&')); at++) {
        if (is_reference(at)) continue;
        add_bytes(reader, &mended, rest, (size_t)(at - rest));
        add_text(reader, &mended, "&amp;");
        rest = at + 1;
    }
    if (!mended.count) return text;
    add_text(reader, &mended, rest);
    return content_of(mended);
}

static void read_member(const Package *package, const char *path, XmlHandlers handlers,
                        void *context) {
    Reader *reader = package->draft.reader;
    Content file = zip_member(reader, package->zip, path);
    if (!file.bytes) give_up(reader, "it is damaged: it lacks its '%s'", path);
    file = escape_ampersands(reader, as_text(reader, file));
    RtError cause;
    if (!xml_read(file.bytes, file.size, &handlers, context, &cause))
        give_up(reader, "it is damaged: its '%s' breaks off: %s", path, cause.message);
}

static void read_part(Package *package, const char *path) {
    Reader *reader = package->draft.reader;
    if ((*entry(reader, &package->files, key_of(path, "")))++) return;
    Part part = {package, reader, path, .open = &(Resource){0}, .group = "", .index = ""};
    read_member(package, path, (XmlHandlers){.open = open_tag, .close = close_tag}, &part);
}

static bool note_root(void *context, const XmlTag *tag) {
    Part *root = context;
    if (!root->path && strstr(xml_attribute(tag, "Type"), "/3dmodel"))
        root->path = kept(root->reader, xml_attribute(tag, "Target"));
    return true;
}

static const char *find_root_part(const Package *package) {
    Part root = {.reader = package->draft.reader};
    read_member(package, "_rels/.rels", (XmlHandlers){.open = note_root}, &root);
    return root.path ? root.path : "3D/3dmodel.model";
}

static AiNode *node_of(Package *package, const Resource *object, int depth) {
    Reader *reader = package->draft.reader;
    if (depth > MAX_NESTING) give_up(reader, "it is damaged: an object holds itself");
    AiNode *node =
        draft_node(&package->draft, object->name, object->first_mesh, object->mesh_count);
    List children = {0};
    for (size_t i = 0; i < object->components.count; i++) {
        const Component *component = (Component *)object->components.items + i;
        read_part(package, component->path);
        const Resource *inner = find_resource(package, component->path, component->id);
        if (!inner) give_up(reader, "it is damaged: its object %s is not there", component->id);
        AiNode *child = node_of(package, inner, depth + 1);
        child->mTransformation = component->transform;
        child->mParent = node;
        APPEND(reader, &children, void *) = child;
    }
    node->mChildren = children.items;
    node->mNumChildren = (unsigned)children.count;
    return node;
}

const AiScene *read_3mf(Reader *reader, Content file) {
    Package package = {.draft = draft_new(reader), .zip = file, .build = {.name = ""}};
    read_part(&package, find_root_part(&package));
    return draft_finish(&package.draft, node_of(&package, &package.build, 0));
}
