/* The features whose picture a release has changed. A frame's fingerprint has a bit for each such
 * revision that touches it, so a frame that an earlier release stored is kept just where this one
 * would draw it alike. */
#pragma once

#include "rtlua/render.h"

/* Stored files hold these bits, so a revision keeps its place, and a new one goes at the end. */
uint32_t revisions_of(const RtFrame *frame);

/* Says how two releases differ, given the bits that only one has. These must not be 0. */
const char *revisions_explain(uint32_t bits);
