/* A glint is a small light as the camera sees it in a curved mirror or glass. It may fill a
 * thousandth of a pixel, and yet decide its colour. Photons cannot find it, and paths do only by
 * luck. So a search closes in on the pixels whose paths come nearest to a light, and those get far
 * more samples. */
#pragma once

#include "caustics/pilot.h"

/* For a frame of about so many `paths`. Fills the empty list with pixels, as Film has them. */
bool glints_find(List *pixels, const Stage *stage, const PhotonPlan *plan, double paths,
                 RtError *error);
