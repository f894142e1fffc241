/* Standard output, when an image goes there. */
#pragma once

#include "base/error.h"
#include <stdio.h>

/* Takes standard output for images, and returns a stream to it. From here on, text written to
 * `stdout` goes to standard error, and so does text that still waits in its buffer. */
FILE *stdout_take(RtError *error);

/* Text waits in the buffer of `stdout` until the first frame shows whether an image goes there.
 * This lets it out, and from then on each line as it is printed. */
void stdout_stop_holding(void);
