/* Writing the message. */
#include "model/reader/text.h"
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What is for the user is flushed at once, so that the files that were read are known after a crash
 * too. */
uint32_t send_record(Reader *reader, RecordKind kind, const void *bytes, size_t size) {
    static const char padding[RECORD_ALIGNMENT];
    bool is_urgent = kind <= RECORD_WARNING || kind >= RECORD_ERROR;
    /* A small file can ask for one large array again and again. */
    if (!is_urgent && (reader->bytes_sent += size) > ((size_t)1 << 30) + 200 * reader->bytes_read)
        give_up(reader, "it is damaged or too large: reading it takes too much memory");
    fwrite(&(RecordHead){kind, size}, sizeof(RecordHead), 1, reader->message);
    if (size) fwrite(bytes, 1, size, reader->message);
    fwrite(padding, 1, -size % RECORD_ALIGNMENT, reader->message);
    if ((is_urgent && fflush(reader->message)) || ferror(reader->message)) {
        perror("cannot hand the model over");
        _exit(EXIT_FAILURE);
    }
    return ++reader->counts[kind];
}

uint32_t send_string(Reader *reader, RecordKind kind, const char *text) {
    return send_record(reader, kind, text, strlen(text) + 1);
}

uint32_t send_name(Reader *reader, const char *name) {
    if (!*name) return 0;
    uint64_t *number = entry(reader, &reader->names, digest_text(0, name));
    if (!*number) *number = send_string(reader, RECORD_NAME, name);
    return (uint32_t)*number;
}

uint32_t send_image_bytes(Reader *reader, const void *bytes, size_t size) {
    send_record(reader, RECORD_IMAGE_BYTES, bytes, size);
    return ++reader->image_count;
}

void leave_out(Reader *reader, const char *format, ...) {
    char text[128] = "";
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    if ((*entry(reader, &reader->omitted, digest_text(0, text)))++) return;
    if (reader->omissions.count) add_text(reader, &reader->omissions, ", ");
    add_text(reader, &reader->omissions, text);
}

void send_omissions(Reader *reader) {
    if (reader->omissions.count)
        send_text(reader, RECORD_WARNING, "this is not drawn: %.*s", (int)reader->omissions.count,
                  (const char *)reader->omissions.items);
}

/* It allocates nothing, so that it can say that memory has run out. */
void send_text(Reader *reader, RecordKind kind, const char *format, ...) {
    char text[2 * PATH_MAX] = "";
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    send_string(reader, kind, text);
}

void check_count(Reader *reader, double count, const char *of, int most) {
    if (count > most)
        give_up(reader, "it is too large: it has %.0f %s, and the limit is %d", count, of, most);
}
