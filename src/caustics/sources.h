/* The lights that shoot photons, in groups that each have their own beams. */
#pragma once

#include "caustics/beams.h"
#include "kernel/flat/world.h"
#include "rtlua/vec3.h"

/* The part of the world that the camera mostly looks at. */
typedef struct {
    RtVec3 center;
    double radius;
} Subject;

typedef struct {
    double end; /* of its share of the power; see shares.h */
    uint32_t light;
} SourceLight;

typedef struct {
    FlatSource flat;
    List lights, beams;
    List points;      /* the BeamPoints that the beams are to fit */
    double score;     /* of all its light; see PhotonBatch */
    uint32_t photons; /* that it shoots next */
} Source;

RtVec3 center_of_light(const FlatLight *light);

/* Fills the empty list of Sources, which stays empty if no light is bright enough. */
bool sources_find(List *sources, const FlatLights *lights, float least_radiance, Subject subject,
                  RtError *error);
bool sources_add_sky(List *sources, const SkySuns *suns, Subject subject, RtError *error);
void sources_free(List *sources);

/* Of its brightest light. It is infinite for a part of the sky, and for a lamp without size. */
double source_radiance(const Source *source, const FlatLights *all);

/* Gives a source its first points, where it shines on these casters: `count` times three floats. */
bool source_aim(Source *source, Subject subject, const float (*casters)[3], size_t count,
                RtError *error);

/* Shares out about so many photons by the scores. Returns the batches that they make. */
size_t sources_share(List *sources, double photons);

/* Fills in all but where the photons go and `tables`. Returns the batch's source. */
Source *sources_batch(const List *sources, size_t number, uint32_t seed, PhotonBatch *batch);
