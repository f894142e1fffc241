/* A few paths and photons before a frame, which find whether it has caustics, and where its photons
 * should go. They depend on the frame alone, so a checkpoint need not hold what they found. */
#pragma once

#include "caustics/sources.h"
#include "device/stage.h"

/* What the pilot's photons did in fog. */
typedef struct {
    double share;      /* of the picture's light, roughly */
    double lit_volume; /* within the view, in cubes of the subject's radius */
    double collisions; /* for each photon */
} FogPlan;

typedef struct {
    List sources; /* empty if no light is small and bright */
    Subject subject;
    FlatCaustics flat;   /* with no maps */
    double coarse_cells; /* in the subject's radius, after a full round */
    double irradiance;   /* that photons bring to what is seen, on the mean */
    double share;        /* of the picture's light, roughly */
    double
        specks; /* the variance that paths would get from that, over the square of all the light */
    double efficiency; /* the share of the photons that would do as well, were they all worth the
                          same */
    double coverage;   /* the share of the picture that they reach, or more */
    FogPlan fog;
} PhotonPlan;

/* For a frame of about so many `paths`. The plan's sources must be freed, even after a failure. */
bool pilot_plan(PhotonPlan *plan, const Stage *stage, double paths, RtError *error);

/* Turned at random, so that no surface keeps to the cells' faces. */
CellGrid grid_about(RtVec3 center, double unit, double cells, uint32_t seed);
