/* The names that could finish what is typed at the prompt. */
#pragma once

#include "lua/interpreter/script.h"

enum { MOST_COMPLETIONS = 200, LONGEST_COMPLETION = 63 };

typedef struct {
    char names[MOST_COMPLETIONS][LONGEST_COMPLETION + 1]; /* sorted */
    int count;
    size_t typed; /* how many of their letters are there already */
} Completions;

/* For a text that ends in a path such as `material.la` or `ball:tr`. It runs no Lua code. */
void completions_find(Completions *found, Interpreter *interpreter, const char *text,
                      size_t length);
