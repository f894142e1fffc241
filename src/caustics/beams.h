/* Where on a source's square its photons start: a quadtree, whose leaves are beams. It is fitted to
 * points that have been found to matter, and leaves no part of the square without photons. */
#pragma once

#include "base/list.h"
#include "kernel/flat/caustics.h"

typedef struct {
    float u, v;
    float score; /* the integral over the part of the square that it stands for */
    float area;  /* of that part; or 0 for its share of the beam that it lies in */
    float size;  /* of that beam; beams_fit works it out */
} BeamPoint;

typedef struct {
    double end;       /* of its share of the photons; see shares.h */
    float u, v, size; /* its lowest corner, and its side */
} Beam;

/* Replaces the list of Beams. There may be no BeamPoints. */
bool beams_fit(List *beams, const List *points, RtError *error);

/* Fills in u, v and area, for the batch's part of `total` photons. */
void beams_place(const List *beams, uint32_t total, PhotonBatch *batch);
