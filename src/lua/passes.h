/* The names of passes, in render's field and in image:pass. */
#pragma once

#include "lua/args.h"
#include "rtlua/passes.h"

RtPass arg_pass(const Args *args, int field);

/* A bit for each name in a list. One name, false and nil serve too. */
unsigned arg_passes(const Args *args, int field);
