/* A PLY is a header that declares elements and their properties, and then their numbers. */
#pragma once

#include "model/reader/reader.h"

/* What a property means, whatever its name. */
typedef enum {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_NX,
    PLY_NY,
    PLY_NZ,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_ALPHA,
    PLY_U,
    PLY_V,
    PLY_TEXTURE,
    PLY_CORNERS,
    PLY_CORNER_UVS,
    PLY_UNUSED,
    PLY_ROLES
} PlyRole;

typedef enum { PLY_VERTEX, PLY_FACE, PLY_STRIPS, PLY_OTHER } PlyKind;

typedef struct {
    int size;
    bool is_float, is_signed;
} PlyType;

typedef struct {
    PlyType count; /* of size 0 unless it is a list */
    PlyType type;
    PlyRole role;
} PlyProperty;

typedef struct {
    const char *name;
    PlyKind kind;
    size_t count;
    List properties;
    bool has[PLY_ROLES];
    PlyType types[PLY_ROLES];
} PlyElement;

typedef struct {
    Reader *reader;
    bool is_text, big_endian;
    List texture_names, elements;
    Content rest;
} PlyFile;

/* One element. Colours are in the file's own range. */
typedef struct {
    double values[PLY_ROLES];
    List corners, corner_uvs; /* of double */
} PlyRow;

/* Reads the header. */
PlyFile ply_open(Reader *reader, Content file);

/* False if the file ends first. */
bool ply_take_row(PlyFile *ply, const PlyElement *element, PlyRow *row);
