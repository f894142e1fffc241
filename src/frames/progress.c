#include "frames/progress.h"
#include "base/clock.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_CELLS = 30, SECONDS_BETWEEN_LINES = 2 };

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

Progress progress_start(const char *label, bool silent) {
    const char *terminal = getenv("TERM");
    bool can_redraw = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    double now = clock_seconds();
    return (Progress){.label = label,
                      .silent = silent,
                      .on_terminal = can_redraw,
                      .started = now,
                      .last_line = now};
}

static int terminal_columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

/* Cut to the terminal's width, because a line that wraps cannot be drawn over. */
static void draw_bar(const Progress *progress, double share_done, const char *left) {
    char bar[BAR_CELLS + 1] = {0}, line[512];
    for (int i = 0; i < BAR_CELLS; i++) bar[i] = i + 1 <= share_done * BAR_CELLS ? '#' : '-';
    int columns = terminal_columns() - 1, hidden_cells = columns < 70 ? BAR_CELLS : 0;
    snprintf(line, sizeof line, "%s%s%s%3d%%  %s left  %s", hidden_cells ? "" : "[",
             bar + hidden_cells, hidden_cells ? "" : "] ", (int)(100 * share_done), left,
             progress->label);
    fprintf(stderr, "\r%.*s\033[K", columns, line);
}

void progress_update(Progress *progress, double share_done) {
    if (progress->silent || share_done <= 0) return;
    double now = clock_seconds();
    Duration left = duration_text((now - progress->started) * (1 - share_done) / share_done);
    int tenths = (int)(10 * share_done);
    if (progress->on_terminal) {
        draw_bar(progress, share_done, left.text);
        progress->bar_shown = true;
    } else if ((tenths > progress->tenths_logged || progress->last_line == progress->started) &&
               now - progress->last_line >= SECONDS_BETWEEN_LINES) {
        fprintf(stderr, "%s: %d%%, %s left\n", progress->label, (int)(100 * share_done), left.text);
        progress->tenths_logged = tenths;
        progress->last_line = now;
    }
}

void progress_end(Progress *progress) {
    if (progress->bar_shown) fputs("\r\033[K", stderr);
    progress->bar_shown = false;
}
