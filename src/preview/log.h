/* What a run prints. It goes to the terminal, and its end to the page. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LOG_SIZE = 4096 };

/* All zeros is empty. */
typedef struct {
    char text[LOG_SIZE];
    size_t total;
} Log;

/* Takes what is in the pipe now. False if there is nothing. */
bool log_read(Log *log, int fd);

/* To standard error, unless nobody is reading that: the server must not come to wait for it. */
void log_say(const char *message);
