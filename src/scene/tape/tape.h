/* From a formula to its tape, in four passes over a tape: find the branches, write the steps, add
 * skips over the branches, and give each value a register. */
#pragma once

#include "kernel/flat/tape.h"
#include "rtlua/formula.h"

/* The tape borrows the formula's images. Free it even if this fails. */
bool tape_compile(FlatTape *tape, const RtFormula *formula, RtError *error);
void tape_free(FlatTape *tape);
