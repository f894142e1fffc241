/* Lines from standard input: on a terminal through libedit, with history and completion. */
#pragma once

#include "lua/interpreter/script.h"
#include <histedit.h>

typedef struct {
    Interpreter *interpreter;
    const Interrupt *interrupt;
    EditLine *editor; /* NULL unless on a terminal */
    History *history;
    const char *prompt;
    char *line;
    size_t capacity;
} Console;

void console_open(Console *console, Interpreter *interpreter, const Interrupt *interrupt);
void console_close(Console *console);

/* NULL at the end of the input, or after Ctrl-C. The line lasts until the next call. */
const char *console_read(Console *console, const char *prompt, size_t *length);
