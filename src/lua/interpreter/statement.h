/* What is typed at the prompt. */
#pragma once

#include "lua/interpreter/script.h"

typedef enum { STATEMENT_DONE, STATEMENT_FAILED, STATEMENT_UNFINISHED } Outcome;

/* Runs the text, and prints the values of an expression. If more lines could make it whole, nothing
 * runs, and `error` says what is missing. */
Outcome statement_run(Interpreter *interpreter, const char *text, size_t length, RtError *error);
