/* Lines and curves, flattened to contours of points as they are drawn. */
#pragma once

#include "base/list.h"
#include "outline/plane.h"

typedef struct {
    size_t first, count;
    bool is_closed; /* which matters only to a stroke */
} Contour;

/* A new one has only its `error`. After a failure it takes no more points. */
typedef struct {
    RtError *error;
    List points, contours;
    Point pen;
    bool is_drawing, failed;
} Path;

void path_move(Path *path, Point to);
void path_line(Path *path, Point to);
void path_quadratic(Path *path, Point control, Point to);
void path_cubic(Path *path, Point first, Point second, Point to);
void path_close(Path *path);

/* As SVG's command A. */
void path_arc(Path *path, Point radii, double degrees, bool is_large, bool sweep, Point to);

/* Each is a whole contour. */
void path_ellipse(Path *path, Point center, Point radii);
void path_rectangle(Path *path, Rect rect, Point corner_radii);

/* Draws SVG's path data as far as it is right. Returns where it goes wrong, or NULL. */
const char *path_draw_data(Path *path, const char *data);

/* Takes a number in SVG's syntax off the text, with the blanks and commas before it. */
bool take_svg_number(const char **text, double *number);

void path_free(Path *path);
