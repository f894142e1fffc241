/* Open Image Denoise runs in a second process. In the first, the system's C++ library is loaded
 * already, and conda's build needs a newer one, which it brings along. The program for it, in
 * server/, is built into the core, so that it is at hand wherever the core is linked or installed.
 *
 * The server is started with the library and a number of threads, and with a socket as
 * its standard input. It answers its start and each DenoiseRequest with an RtError, which is empty
 * if all went well. A DenoiseRequest is followed by the pixels of its inputs, and a good answer by
 * the result's.
 */
#pragma once

#include "base/embedded.h"
#include <stdbool.h>

/* A list of one: the server's executable. */
extern const EmbeddedFile DENOISER[];

typedef enum { INPUT_COLOR, INPUT_ALBEDO, INPUT_NORMAL, INPUTS } Input;

typedef struct {
    int width, height;
    Input
        filtered; /* the colour comes with both guides, which must be clean; a guide comes alone */
} DenoiseRequest;

static inline bool request_has(DenoiseRequest request, int input) {
    return request.filtered == INPUT_COLOR || input == (int)request.filtered;
}

/* Both are false if the other end has gone. */
bool send_all(int socket, const void *bytes, size_t size);
bool receive_all(int socket, void *bytes, size_t size);
