/* Starts the denoising server, and talks to it. */
#pragma once

#include "base/process.h"
#include "image/image.h"
#include "post/server.h"
#include "rtlua/render.h"

/* All zeros has no server. */
typedef struct {
    Process server;
} Client;

/* Does nothing if a server is running. A failure says how to get the library. */
bool client_start(Client *client, int threads, RtError *error);
void client_stop(Client *client);

/* A new opaque image of the `filtered` one of the inputs, of which it reads those that a
 * DenoiseRequest has. A failure or a cancel stops the server. */
RtImage *client_filter(Client *client, Input filtered, const RtImage *const inputs[INPUTS],
                       RtWatcher watcher, RtError *error);
