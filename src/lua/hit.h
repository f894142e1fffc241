#pragma once

#include "lua/bindings.h"

/* The state has one, made when it is first needed. */
RtProbe *probe_of(const Args *args);
