/* Standard output, when an image goes there. */
#pragma once

#include "base/error.h"
#include <stdio.h>

/* Takes standard output for images, and returns a stream to it. From here on, text written to
 * `stdout` goes to standard error, and so does text that still waits in its buffer. */
FILE *stdout_take(RtError *error);
