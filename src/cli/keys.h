/* Feeds keys to libedit, and deals with the signals that come meanwhile. Left to itself, libedit
 * would send each signal on to the whole process group, and so end whatever started rtlua. */
#pragma once

#include "frames/interrupt.h"
#include <histedit.h>

/* As el_gets. A signal takes effect with the terminal in its usual mode, and one that stops or
 * cancels the run ends the line, with NULL. */
const char *keys_read_line(EditLine *editor, const Interrupt *interrupt);
