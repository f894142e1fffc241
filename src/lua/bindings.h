/* What the bindings, one file a type, offer to one another. */
#pragma once

#include "frames/scheduler.h"
#include "lua/args.h"

/* Each adds its names to the table on top of the stack. */
void open_vec3(lua_State *L);
void open_color(lua_State *L);
void open_ray(lua_State *L);
void open_image(lua_State *L);
void open_texture(lua_State *L);
void open_material(lua_State *L);
void open_shape(lua_State *L);
void open_primitives(lua_State *L);
void open_mesh(lua_State *L);
void open_curves(lua_State *L);
void open_model(lua_State *L);
void open_sdf(lua_State *L);
void open_volume(lua_State *L);
void open_light(lua_State *L);
void open_sky(lua_State *L);
void open_camera(lua_State *L);
void open_render(lua_State *L);
void open_noise(lua_State *L);
void open_compiler(lua_State *L); /* after noise */
void open_builtins(lua_State *L);

/* The registry's table of what the function compiler knows. See scripts/shims.lua. */
#define COMPILER_LIBRARY "rtlua.library"

extern const Signature RENDER_SIGNATURE;

/* Pushes the table of the whole API. The scheduler must outlive the state's last call to it. */
void api_open(lua_State *L, Scheduler *scheduler);
void api_set_scheduler(lua_State *L, Scheduler *scheduler); /* NULL once it is gone */
Scheduler *api_scheduler(lua_State *L);
const Observer *api_observer(lua_State *L); /* or NULL */

/* Returns 1, the count of results for a function that ends with it. */
int push_vec3(lua_State *L, RtVec3 v);

/* A vec3, or a table of exactly three numbers. */
bool to_vec3(lua_State *L, int index, RtVec3 *v);

/* Those, a number, or "#rrggbb". */
bool to_color(lua_State *L, int index, RtVec3 *color);

/* The three numbers of a call such as vec3(x, y, z) or color{r=, g=, b=}, or one for all three. */
RtVec3 read_components(lua_State *L, const Signature *signature);

typedef struct {
    RtVec3 origin, direction;
} Ray;

/* Each compiles the Lua function in a field, and a handle to the formula replaces it there: a
 * colour of (p, n, u, v), a colour of a direction, and a number or a colour of a point within
 * a box. */
RtFormula *arg_texture_formula(const Args *args, int field);
RtFormula *arg_sky_formula(const Args *args, int field);
RtFormula *arg_number_formula(const Args *args, int field, RtVec3 low, RtVec3 high);
RtFormula *arg_color_formula(const Args *args, int field, RtVec3 low, RtVec3 high);

/* texture(p, n, u, v) or texture(u, v). */
int call_texture(lua_State *L);
int image_texture(lua_State *L); /* texture.image */

/* One for each Lua state. NULL once that is being closed. */
RtTextureCache *texture_cache(lua_State *L);
void open_texture_cache(lua_State *L);

/* A colour, a texture or a function; and a number or one of the last two. */
RtPaint arg_paint(const Args *args, int field);
RtPaint arg_paint_or(const Args *args, int field, RtPaint fallback);
RtPaint arg_amount_or(const Args *args, int field, double fallback);

/* NULL if it is not given. */
RtMaterial *arg_material(const Args *args, int field);

/* Reads a field of a material, which is given, into a member of the C type that `type` names. */
void arg_field(const Args *args, int field, RtFieldType type, void *member);
void push_material_field(lua_State *L, void *self, int name); /* of RT_FIELD_NAMES */
int material_with(lua_State *L);

int shape_hit(lua_State *L);

/* A shape, or a list of them, which a handle to its group then replaces in the field's slot. */
RtShape *arg_shape(const Args *args, int field);

/* Pushes the group that the list at `index` stands for. Errors call the list `name`. */
void push_group_of_list(lua_State *L, int index, const char *owner, const char *name);

/* A sky, or a colour or function, which a handle to its sky then replaces in the field's slot. */
RtSky *arg_sky(const Args *args, int field);

/* For the built-in scripts. See scripts/check.lua. */
int compose_sky(lua_State *L);
int load_json(lua_State *L);

/* The fields `exposure`, `gamma`, `tonemap`, `bits` and `quality`, which stand in that order. */
RtDisplay arg_display(const Args *args, int exposure);
double arg_fps(const Args *args, int field); /* 0 if not given */

/* `moved` is NULL for one that stands still. */
void push_camera(lua_State *L, const RtCamera *camera, const RtCamera *moved);
void read_camera(const Args *args, int field, RtFrame *frame);
void note_rescaled_camera(const Args *args, int field, const RtFrame *frame);

RtPass arg_pass(const Args *args, int field);

/* A bit for each name in a list. One name, false and nil serve too. */
unsigned arg_passes(const Args *args, int field);

/* The picture's pixels, which for a skipped frame are traced now. */
RtImage *pixels_of(lua_State *L, Picture *picture);

/* Tells the collector about the picture's pixels. */
void account_for_picture(lua_State *L, const Picture *picture);
