/* A model while shapes are being added to it. */
#pragma once

#include "bvh/bvh.h"
#include "compile/cache.h"
#include "scene/shapes/walk.h"

/* The shapes and instances of one model. A Ref has room for a few more. */
enum { MAX_ITEMS = 60000000 };

typedef struct {
    Model *model;
    Cache *cache;
    RtError *error;
    List items;      /* a BvhItem for each shape and instance */
    Table materials; /* for each digest, its Ref */
    Transform last_frame;
    Tag tag;        /* of the shape or instance that is being added */
    bool is_sparse; /* it is to hold only a few shapes */
} Builder;

bool builder_open(Builder *builder, Space space, Cache *cache, RtError *error);

/* Builds the tree if all went well so far. Frees the builder, and returns the model or NULL. */
Model *builder_close(Builder *builder, bool ok);

/* For a shape that has `own` as its material, which may be NULL. */
bool builder_skin(Builder *builder, const RtMaterial *own, const Placement *placement, Skin *skin);

/* Adds a shape with a copy of `skin`, and returns its record for the caller to fill in. */
void *builder_add(Builder *builder, Kind kind, Skin skin, Box box);

/* `material` may be NULL. */
bool builder_add_instance(Builder *builder, const Model *model, const Placement *placement,
                          const RtMaterial *material);
