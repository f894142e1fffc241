/* Assimp aborts or hangs on some files, so models are read by a program of their own, in reader/.
 * It is started with one of the two words below and a path. To the file that is its standard input
 * it writes a message: a run of records without pointers. Whoever unpacks that trusts none of it.
 *
 * The records of each kind are numbered from 1 as they come, and refer only to earlier ones. Where
 * a reference may be 0, that means none. */
#pragma once

#include "base/embedded.h"
#include "math/steps.h"
#include "rtlua/texture.h"
#include <stdint.h>

/* A list of one: the reader's executable. */
extern const EmbeddedFile MODEL_READER[];

#define WANT_SHAPES "shapes"
#define WANT_MATERIALS "shapes and materials"

typedef enum {
    RECORD_FOUND,       /* a path; text ends in a zero */
    RECORD_MISSED,      /* a path */
    RECORD_WARNING,     /* text */
    RECORD_NO_PROFILES, /* empty: the ICC profiles of its images do not count */
    RECORD_REVISED,     /* empty: see HAS_REVISED_MODEL */
    RECORD_UP,          /* an RtVec3, if the file says which way that is */
    RECORD_IMAGE_PATH,  /* this and the next are numbered together */
    RECORD_IMAGE_BYTES, /* a PNG or the like */
    RECORD_MATERIAL,    /* a MaterialRecord */
    RECORD_NAME,        /* text */
    RECORD_VARIANT,     /* its name */
    RECORD_ANIMATION,   /* its name */
    RECORD_NODE,        /* a NodeRecord */
    RECORD_SKIN,        /* Joints */
    RECORD_CAMERA,      /* a CameraRecord */
    RECORD_LIGHT,       /* a LightRecord */
    RECORD_MESH,        /* a MeshHead, and then a RECORD_ARRAY for each MeshArray */
    RECORD_PART,        /* a PartHead, and one for each PartArray */
    RECORD_CHANNEL,     /* a ChannelHead, and one for each ChannelArray */
    RECORD_ARRAY,
    RECORD_ERROR, /* text; this or the next comes last */
    RECORD_END,
    RECORD_KINDS
} RecordKind;

enum { RECORD_ALIGNMENT = 8 };

typedef struct {
    uint64_t kind, size; /* of what follows, without its padding */
} RecordHead;

typedef enum {
    SLOT_COLOR,
    SLOT_METALLIC,
    SLOT_ROUGHNESS,
    SLOT_TRANSMISSION,
    SLOT_COAT,
    SLOT_EMIT,
    SLOT_ALPHA,
    SLOT_NORMAL, /* the factor of a normal map is its strength */
    SLOT_BUMP,
    SLOT_COAT_NORMAL,
    SLOT_COAT_ROUGHNESS,
    SLOT_SPECULAR,
    SLOT_SPECULAR_COLOR,
    SLOT_SHEEN,
    SLOT_SHEEN_ROUGHNESS,
    SLOT_ANISOTROPY,
    SLOT_ANISOTROPY_ANGLE, /* its map has directions, which its factor turns */
    SLOT_IRIDESCENCE,
    SLOT_IRIDESCENCE_THICKNESS,
    SLOT_IRIDESCENCE_IOR,
    SLOT_DISPERSION,
    SLOT_TRANSLUCENCY,
    SLOT_TRANSLUCENT_COLOR,
    SLOTS
} Slot;

#define MISSING_IMAGE UINT32_MAX

/* One input of a material. Without an image, it is what the view makes of white. */
typedef struct {
    uint32_t image, on_second_uvs;
    RtImageView view;
} MaterialInput;

/* A material, in the terms of rt_principled. The message has only the inputs of `sent_slots`, one
 * after the other. The rest are those of the plain material. */
typedef struct {
    double ior, absorb_distance;
    RtVec3 absorb;
    uint32_t is_thin, is_unlit, is_single_sided;
    uint32_t has_vertex_alpha; /* which multiplies its alpha, before any cutoff */
    uint64_t sent_slots;
    MaterialInput inputs[SLOTS];
} MaterialRecord;

static inline MaterialRecord plain_material(void) {
    static const double FACTORS[SLOTS] = {[SLOT_COLOR] = 1,
                                          [SLOT_ROUGHNESS] = 1,
                                          [SLOT_ALPHA] = 1,
                                          [SLOT_NORMAL] = 1,
                                          [SLOT_BUMP] = 1,
                                          [SLOT_SPECULAR] = 1,
                                          [SLOT_SPECULAR_COLOR] = 1,
                                          [SLOT_SHEEN_ROUGHNESS] = 0.3,
                                          [SLOT_IRIDESCENCE_THICKNESS] = 400,
                                          [SLOT_IRIDESCENCE_IOR] = 1.3};
    MaterialRecord record = {.ior = 1.5, .absorb = {1, 1, 1}, .absorb_distance = 1};
    for (int slot = 0; slot < SLOTS; slot++) {
        RtImageView *view = &record.inputs[slot].view;
        *view = rt_plain_view();
        view->wrap[0] = view->wrap[1] = RT_WRAP_REPEAT;
        view->factor = rt_splat(FACTORS[slot]);
    }
    return record;
}

typedef struct {
    uint32_t parent, unused;
    Transform transform; /* within the parent */
    Steps steps;         /* the same, for an animation to replace some of */
} NodeRecord;

typedef struct {
    uint64_t node;
    Transform inverse_bind; /* from the mesh's coordinates to the node's */
} Joint;

/* Cameras and lights point along their node's -z, with +y up. */
typedef struct {
    uint32_t node, is_ortho;
    double span; /* the view's height: in degrees, unless its rays are parallel */
} CameraRecord;

typedef enum { LIGHT_SUN, LIGHT_POINT, LIGHT_SPOT } ModelLight;

typedef struct {
    uint32_t node, kind;
    RtVec3 color;
    double inner,
        outer; /* radians from a spot's axis to where it starts to fade, and to its edge */
} LightRecord;

typedef struct {
    uint32_t srgb_colors;
} MeshHead;

/* What one morph target adds to one vertex. Most targets move few. */
typedef struct {
    uint32_t target, vertex;
    float by[3];
} Move;

/* From the points to the weights, each has so many floats for each vertex, or is empty. */
typedef enum {
    ARRAY_FACE_SIZES, /* these two as in RtMesh */
    ARRAY_CORNERS,
    ARRAY_POINTS,
    ARRAY_NORMALS,
    ARRAY_COLORS,
    ARRAY_UVS,
    ARRAY_SECOND_UVS,
    ARRAY_ALPHAS,
    ARRAY_TANGENTS,    /* the fourth number is the sign of the bitangent */
    ARRAY_JOINTS,      /* any number of places in the skin, from 0 */
    ARRAY_WEIGHTS,     /* one for each of those */
    ARRAY_POINT_MOVES, /* this and the rest are Moves, target by target */
    ARRAY_NORMAL_MOVES,
    ARRAY_TANGENT_MOVES,
    MESH_ARRAYS
} MeshArray;

enum { VERTEX_ARRAYS = ARRAY_POINT_MOVES, MOVE_ARRAYS = MESH_ARRAYS - ARRAY_POINT_MOVES };

/* One mesh in one node. */
typedef struct {
    uint32_t node, name, skin;
} PartHead;

typedef enum {
    PART_LOOKS,     /* the first is its own, and the others are for variants */
    PART_INSTANCES, /* a Transform within the node for each copy; or empty, for one */
    PART_WEIGHTS,   /* a float for each morph target at rest; may be empty */
    PART_ARRAYS
} PartArray;

typedef struct {
    uint32_t variant, mesh, material, material_name;
} Look;

typedef enum {
    PROPERTY_TRANSLATION,
    PROPERTY_ROTATION,
    PROPERTY_SCALE,
    PROPERTY_WEIGHTS,
    PROPERTIES
} NodeProperty;

/* In floats. There may be any number of weights. */
static const size_t PROPERTY_WIDTHS[PROPERTIES] = {3, 4, 3, 0};

typedef enum { INTERPOLATE_STEP, INTERPOLATE_LINEAR, INTERPOLATE_CUBIC } Interpolation;

/* The keys of one property of one node. */
typedef struct {
    uint32_t animation, node, property, interpolation;
} ChannelHead;

/* Floats. A cubic key has three values: the slope before it, its own, and the slope after. */
typedef enum { CHANNEL_TIMES, CHANNEL_VALUES, CHANNEL_ARRAYS } ChannelArray;
