/* rtlua --preview: a page on this machine that shows a script's picture as it is edited.
 *
 * The server is one thread, and never runs Lua. Each run of the script is a child process, which
 * goes on to trace the frame in view. So a reload starts afresh whatever the last run did, and a
 * script that is stuck is simply killed. */
#pragma once

#include "lua/interpreter/script.h"

/* In place of a port: the usual one or, if that is taken, any other. 0 is any. */
enum { USUAL_PORT = -1 };

/* Returns true once a signal has ended it. */
bool preview_serve(const Script *script, const RunOptions *options, int port, RtError *error);
