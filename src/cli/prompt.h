/* rtlua -i. */
#pragma once

#include "lua/interpreter/script.h"

/* Runs the script, and then statements from standard input until that ends. Only a failure of the
 * script is returned: a statement's is shown, and the prompt goes on. */
bool prompt_run(const Script *script, Scheduler *scheduler, RtError *error);
