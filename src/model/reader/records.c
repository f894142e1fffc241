/* Writing the message. */
#include "model/reader/reader.h"
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What is for the user is flushed at once, so that the files that were read are known after a crash
 * too. */
void send_record(Reader *reader, RecordKind kind, const void *bytes, size_t size) {
    static const char padding[RECORD_ALIGNMENT];
    fwrite(&(RecordHead){kind, size}, sizeof(RecordHead), 1, reader->message);
    if (size) fwrite(bytes, 1, size, reader->message);
    fwrite(padding, 1, -size % RECORD_ALIGNMENT, reader->message);
    bool is_urgent = kind <= RECORD_WARNING || kind >= RECORD_ERROR;
    if ((is_urgent && fflush(reader->message)) || ferror(reader->message)) {
        perror("cannot hand the model over");
        _exit(EXIT_FAILURE);
    }
}

/* It allocates nothing, so that it can say that memory has run out. */
void send_text(Reader *reader, RecordKind kind, const char *format, ...) {
    char text[2 * PATH_MAX] = "";
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    send_record(reader, kind, text, strlen(text) + 1);
}

void check_count(Reader *reader, double count, const char *of, int most) {
    if (count > most)
        give_up(reader, "it is too large: it has %.0f %s, and the limit is %d", count, of, most);
}
