/* A model file as it was read: its message, and what has been made of that. Once it is loaded it
 * never changes, so all poses and threads share it. */
#pragma once

#include "base/list.h"
#include "base/references.h"
#include "image/bytes.h"
#include "model/message.h"
#include "rtlua/model.h"

/* A node at one moment. */
typedef struct {
    Transform world; /* in the file's coordinates */
    Steps steps;
    bool is_driven, is_moved; /* by the animation: itself, and itself or a node above it */
    const Bytes *weights;     /* the channel of its morph weights, or NULL */
} NodePose;

typedef struct {
    NodePose *nodes; /* by number; the first is for none */
    double time;
} Pose;

typedef struct {
    References references;
    List contents;               /* the Bytes of each record */
    List numbered[RECORD_KINDS]; /* where each of a kind is in `contents`, as a size_t */
    void *kept;                  /* what those point into, once the message is gone */
    Transform upright;
    RtMaterial *given;      /* in place of all the file's, or NULL */
    RtMaterial **materials; /* by number */
    Pose rest;
    RtShape **resting; /* each part at rest, in its own look */
} ModelFile;

static inline size_t count_of(const ModelFile *file, RecordKind kind) {
    return file->numbered[kind].count;
}

/* Its arrays come next. */
static inline const Bytes *record_of(const ModelFile *file, RecordKind kind, size_t number) {
    return (const Bytes *)file->contents.items +
           ((const size_t *)file->numbered[kind].items)[number - 1];
}

static inline const void *head_of(const ModelFile *file, RecordKind kind, size_t number) {
    return record_of(file, kind, number)->at;
}

static inline const char *text_of(Bytes content) {
    return content.size && !content.at[content.size - 1] ? (const char *)content.at : "";
}

static inline const char *name_of(const ModelFile *file, RecordKind kind, size_t number) {
    return number ? text_of(*record_of(file, kind, number)) : "";
}

static inline size_t floats_in(Bytes array) { return array.size / sizeof(float); }

/* The floats that each vertex has in one of a mesh's arrays. */
static inline size_t width_of(const Bytes *arrays, MeshArray array) {
    size_t points = arrays[ARRAY_POINTS].size;
    return points ? 3 * arrays[array].size / points : 0;
}

/* file.c */
bool take_record(Bytes *message, uint64_t *kind, Bytes *content);

/* Enters the message's records, and checks that every reference and size in them holds. */
bool file_index(ModelFile *file, Bytes message, RtError *error);

/* Copies what later poses need, so that the message can go. */
bool file_detach(ModelFile *file, RtError *error);
void file_release(ModelFile *file);

/* The look of a part in a variant, which may be 0. */
const Look *look_of(const ModelFile *file, size_t part, size_t variant);

/* pose.c. `animation` may be 0. The nodes go back through free(). */
bool find_pose(const ModelFile *file, size_t animation, double time, Pose *pose, RtError *error);
double duration_of(const ModelFile *file, size_t animation);

/* How many numbers a channel gives, and their values at a time. */
size_t channel_width(const Bytes *channel);
double channel_value(const Bytes *channel, double time, size_t which);
