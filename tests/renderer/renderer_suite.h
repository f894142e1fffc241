/* What a renderer carries from one frame, or one run, to the next; the reader of models;
 * extrusions. */
#pragma once

#include "suite.h"

void add_rebuild_tests(TCase *tests);
void add_checkpoint_tests(TCase *tests);
void add_aovs_tests(TCase *tests);
void add_model_tests(TCase *tests);
void add_outline_tests(TCase *tests);
void add_stack_tests(TCase *tests);
void add_texture_tests(TCase *tests);
void add_system_tests(TCase *tests);

void write_file(const char *path, const char *text);

/* A small frame with a new world, which the caller releases: two balls, one of this radius. */
RtFrame frame_with_ball(double radius);

void start(RtRenderer *renderer, const RtFrame *frame);

/* Finishes the renderer's frame, and checks it against a new renderer's picture of `frame`. */
void assert_finishes_as_new(RtRenderer *renderer, const RtFrame *frame);
