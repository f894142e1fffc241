#pragma once

/* The reader's whole job, given its two arguments. */
_Noreturn void read_model(const char *wanted, const char *path);
