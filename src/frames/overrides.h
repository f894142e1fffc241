#pragma once

#include "frames/director.h"

/* The frame to trace: the script's settings, with the user's over them. */
bool settle_frame(RtFrame *frame, const Shot *shot, const RunOptions *options, RtError *error);
