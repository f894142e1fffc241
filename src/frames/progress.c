#include "frames/progress.h"
#include "base/clock.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_CELLS = 24, SECONDS_BETWEEN_LINES = 2, SECONDS_BETWEEN_SEQUENCE_LINES = 10 };

Duration duration_text(double seconds) {
    Duration duration;
    double whole = round(seconds);
    if (whole < 60)
        snprintf(duration.text, sizeof duration.text, "%.*f s", seconds < 1 ? 2 : 1, seconds);
    else if (whole < 3600)
        snprintf(duration.text, sizeof duration.text, "%.0f min %02.0f s", floor(whole / 60),
                 fmod(whole, 60));
    else
        snprintf(duration.text, sizeof duration.text, "%.0f h %02.0f min", floor(whole / 3600),
                 floor(fmod(whole, 3600) / 60));
    return duration;
}

Progress progress_new(bool silent) {
    const char *terminal = getenv("TERM");
    bool can_redraw = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    return (Progress){.silent = silent, .on_terminal = can_redraw, .last_line = clock_seconds()};
}

typedef struct {
    char text[176];
} Status;

/* Such as "frame 3/120: 40%, 1.2 s left; sequence: 4 min 10 s left". */
static Status status_of(const Progress *progress, double share_done) {
    const SequencePlace *sequence = &progress->sequence;
    double gained = share_done - progress->share_at_start;
    double whole = gained > 0 ? (clock_seconds() - progress->started) / gained : sequence->pace;
    double left = whole * (1 - share_done),
           sequence_left = left + sequence->left * (sequence->pace > 0 ? sequence->pace : whole);
    char frame[48] = "", time[48] = "", sequence_time[56] = "";
    if (sequence->last)
        snprintf(frame, sizeof frame, "frame %d/%d: ", sequence->number, sequence->last);
    if (sequence->number && !sequence->last)
        snprintf(frame, sizeof frame, "frame %d: ", sequence->number);
    if (whole > 0) snprintf(time, sizeof time, ", %s left", duration_text(left).text);
    if (whole > 0 && sequence->last)
        snprintf(sequence_time, sizeof sequence_time, "; sequence: %s left",
                 duration_text(sequence_left).text);
    Status status;
    snprintf(status.text, sizeof status.text, "%s%d%%%s%s", frame, (int)(100 * share_done), time,
             sequence_time);
    return status;
}

static int terminal_columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

/* The bar is the sequence's where its length is known. The line is cut to the terminal's width,
 * because one that wraps cannot be drawn over. */
static void draw_bar(Progress *progress, double share_done) {
    const SequencePlace *sequence = &progress->sequence;
    double filled =
        sequence->last ? (sequence->number - 1 + share_done) / sequence->last : share_done;
    int columns = terminal_columns() - 1, cells = columns < 70 ? BAR_CELLS / 4 : BAR_CELLS;
    char bar[BAR_CELLS + 1] = {0}, line[512];
    for (int i = 0; i < cells; i++) bar[i] = i + 1 <= filled * cells ? '#' : '-';
    snprintf(line, sizeof line, "[%s] %s  %s", bar, status_of(progress, share_done).text,
             progress->label);
    fprintf(stderr, "\r%.*s\033[K", columns, line);
    progress->bar_shown = true;
}

/* At most a line for each tenth of a picture, and for a sequence fewer still. */
static void log_line(Progress *progress, double share_done) {
    int tenths = (int)(10 * share_done);
    double quiet = clock_seconds() - (progress->sequence.number
                                          ? progress->last_line
                                          : fmax(progress->last_line, progress->started));
    if (tenths <= progress->tenths_logged ||
        quiet <
            (progress->sequence.number ? SECONDS_BETWEEN_SEQUENCE_LINES : SECONDS_BETWEEN_LINES))
        return;
    progress_say(progress, "%s: %s", progress->label, status_of(progress, share_done).text);
    progress->tenths_logged = tenths;
}

void progress_start(Progress *progress, const char *label, SequencePlace sequence,
                    double share_done) {
    progress->label = label;
    progress->sequence = sequence;
    progress->started = clock_seconds();
    progress->share_at_start = share_done;
    progress->tenths_logged = -1;
    if (sequence.number)
        progress_update(progress, share_done); /* a short frame has no later chance */
}

void progress_update(Progress *progress, double share_done) {
    if (progress->silent) return;
    if (progress->on_terminal)
        draw_bar(progress, share_done);
    else
        log_line(progress, share_done);
}

void progress_end(Progress *progress) {
    if (progress->bar_shown) fputs("\r\033[K", stderr);
    progress->bar_shown = false;
}

__attribute__((format(printf, 3, 0))) static void print_line(Progress *progress, const char *start,
                                                             const char *format, va_list values) {
    progress_end(progress);
    fflush(stdout);  /* a line that the script has begun */
    char line[8192]; /* written at once, so that shards that share a log do not mix their lines */
    vsnprintf(line, sizeof line, format, values);
    fprintf(stderr, "%s%s\n", start, line);
    progress->last_line = clock_seconds();
}

void progress_say(Progress *progress, const char *format, ...) {
    if (progress->silent) return;
    va_list values;
    va_start(values, format);
    print_line(progress, "", format, values);
    va_end(values);
}

void progress_warn(Progress *progress, const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_line(progress, "rtlua: warning: ", format, values);
    va_end(values);
}
