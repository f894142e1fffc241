/* Assimp aborts or hangs on some files, so models are read by a program of their own, in reader/.
 * It is started with one of the two words below and a path. To the file that is its standard input
 * it writes a message: a run of records without pointers. Whoever unpacks that trusts none of it.
 */
#pragma once

#include "base/embedded.h"
#include "math/transform.h"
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
    RECORD_IMAGE_PATH,  /* images and materials are numbered from 1 as they come */
    RECORD_IMAGE_BYTES, /* a PNG or the like */
    RECORD_MATERIAL,    /* a MaterialRecord */
    RECORD_MESH,        /* a MeshHead, and then a RECORD_ARRAY for each MeshArray */
    RECORD_ARRAY,
    RECORD_ERROR, /* text; this or the next comes last */
    RECORD_END,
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
    SLOT_NORMAL,
    SLOT_BUMP,
    SLOTS
} Slot;

#define MISSING_IMAGE UINT32_MAX

/* One input of a material. Without an image, it is the view's factor. */
typedef struct {
    uint32_t image;
    RtImageView view;
} MaterialInput;

/* A material, in the terms of rt_principled. */
typedef struct {
    MaterialInput inputs[SLOTS];
    double ior, coat_roughness;
    uint64_t is_thin;
} MaterialRecord;

typedef struct {
    uint32_t material; /* 0 for none */
    uint32_t srgb_colors;
} MeshHead;

/* The last three may be empty. */
typedef enum {
    ARRAY_PLACES,     /* a Transform for each use of the mesh */
    ARRAY_FACE_SIZES, /* these two as in RtMesh */
    ARRAY_CORNERS,
    ARRAY_POINTS, /* three floats a vertex */
    ARRAY_NORMALS,
    ARRAY_COLORS,
    ARRAY_UVS, /* of which the third means nothing */
    MESH_ARRAYS
} MeshArray;
