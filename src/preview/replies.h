/* What the server answers with. Each body is the caller's to free, and NULL on failure. */
#pragma once

#include "preview/session.h"

typedef struct {
    char *bytes;
    size_t size;
} Body;

/* What the page calls a pass, or THE_PICTURE. */
static inline const char *pass_name(int pass) {
    return pass == THE_PICTURE ? "picture" : RT_PASS_NAMES[pass];
}

/* In state.c: JSON. A value is that of the picture's pixel (x, y), counted from 0. */
Body state_json(const Session *session);
Body value_json(const Session *session, int x, int y);

/* In shown.c. A PNG of full size is to be kept. The other is for a look, and made quickly. */
Body picture_png(const Session *session, bool has_full_size);
RtPixel picture_pixel(const Session *session, int x, int y);

/* In steer.c: takes one field of a request to /set. */
bool steer(Session *session, const char *name, const char *value, RtError *error);
