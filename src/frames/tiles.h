/* One picture that several workers trace, a tile each.
 *
 * A tile is a finished checkpoint, FILE.tiles/HASH-K-of-N, where the hash is of all that decides
 * the picture's light. So no worker needs a lock, and a run with other settings neither uses the
 * tiles nor destroys them. Each `job` here is that of the whole picture. */
#pragma once

#include "frames/tracer.h"

/* Writes a tile, which counts from 1. Under --resume it may find that done already. */
bool tiles_trace_one(Tracer *tracer, const TraceJob *job, int tile, int tiles, RtError *error);

/* As tracer_prepare. But under --resume it joins the picture's tiles if there are any, and traces
 * those that are missing. */
bool tiles_prepare(Tracer *tracer, const TraceJob *job, RtError *error);

/* For when the picture is safely written. */
void tiles_clear(Tracer *tracer, const TraceJob *job);
