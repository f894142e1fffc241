#pragma once

/* Why a call failed, as one line for the user that names the field or the file at fault. */
typedef struct {
    char message[1024];
} RtError;
