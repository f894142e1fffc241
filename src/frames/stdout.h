/* Standard output, which carries the script's text or an image, but never both. A process has only
 * one, so the state here is global. */
#pragma once

#include "base/error.h"
#include <stdio.h>

/* Holds text back, for a script that may yet send an image. That is needless, and not done, on a
 * terminal or where standard error goes to the same place. */
void stdout_hold(void);

/* Lets held text out. Any thread may call it. */
void stdout_release(void);

/* For the end of the process. Lets all text out, and fails if any could not be written. */
bool stdout_finish(RtError *error);

/* Takes standard output for images, and returns a stream to it. Held text and all that follows go
 * to standard error. Fails if text has gone out already, because the image would be unreadable. */
FILE *stdout_take(RtError *error);
