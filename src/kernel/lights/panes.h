/* Panes of thin, sharp glass. They bend no light, so shadow rays go through them, and a light
 * behind one can be found in both of the ways that next_event.h weighs. For the weights to add up
 * to 1, a path that has gone through a pane must meet the light as if from the bounce before. */
#pragma once

#include "kernel/materials/principled.h"
#include "kernel/workspace.h"

/* For paths that have their hits. The ray of one that has just passed a pane is drawn back to where
 * the last began. */
APART void join_rays_at_panes(Workspace *space) {
    PathQueue *paths = &space->paths;
    RayQueue *rays = &paths->rays;
    for (uint32_t at = 0; at < rays->count; at++) {
        Leg *last = &space->legs[paths->slot[at]];
        if (paths->pdf[at] == THROUGH_PANE) {
            for (int axis = 0; axis < 3; axis++) {
                rays->origin[axis][at] -= last->distance * rays->direction[axis][at];
                paths->normal[axis][at] = last->normal[axis];
            }
            rays->distance[at] += last->distance;
            paths->pdf[at] = last->pdf;
        }
        *last = (Leg){rays->distance[at],
                      paths->pdf[at],
                      {paths->normal[0][at], paths->normal[1][at], paths->normal[2][at]}};
    }
}
