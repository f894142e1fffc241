/* Runs a piece of work again and again, and each time makes the next of its allocations fail. */
#pragma once

#include "suite.h"

void add_file_tests(TCase *tests);
void add_model_tests(TCase *tests);
void add_outline_tests(TCase *tests);
void add_script_tests(TCase *tests);

/* For the work to pass to every call. */
extern RtError *const trial_error;

/* Each of these leaves the work at once if the call that it is given has failed. The trial releases
 * the objects. */
void must(bool ok);
void *own(void *object, void (*release)(void *));
RtShape *shape(RtShape *made);
RtMaterial *material(RtMaterial *made);
RtTexture *texture(RtTexture *made);
RtFormula *formula(RtFormula *made);
RtGraph *graph(RtGraph *made);
RtSky *sky(RtSky *made);
RtImage *image(RtImage *made);
RtRenderer *renderer(RtRenderer *made);
RtProbe *probe(RtProbe *made);

/* A small image with one bright pixel. */
RtImage *ramp(void);

/* Adds to what the work has given. */
void give(const void *bytes, size_t size);
void give_image(RtImage *picture);

/* The work must say that memory ran out, or give what it gives when nothing fails. It runs in an
 * empty folder, which it must leave empty but for `files`, which is NULL or has spaces between
 * the names. Leaks are for LeakSanitizer to find. */
void fail_each_allocation(void (*work)(void), const char *files);
