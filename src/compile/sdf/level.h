/* Chooses the value that a field has on its surface. */
#pragma once

#include "compile/sdf/survey.h"

/* It is 0 wherever that gives a surface that rays can leave. A fractal is too rough there, and a
 * formula that is never negative has no surface there at all: these get the thinnest shell that
 * serves. The survey must have been bounded for 0, and ends up bounded for the level. */
bool level_choose(FieldSurvey *survey, RtError *error);
