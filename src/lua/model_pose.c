/* m:pose(), and the lists of what a model's file has beside its parts. */
#include "lua/model.h"
#include <string.h>

static const char *animation_name(const RtShape *model, size_t number) {
    return rt_model_animation(model, number, NULL);
}

/* By its name or its number; or 0, for false. */
static size_t arg_choice(const Args *args, int field, const RtShape *model, size_t count,
                         const char *(*name_of)(const RtShape *, size_t)) {
    lua_State *L = args->L;
    int slot = arg_slot(args, field);
    const char *owner = args->signature->name, *noun = args->signature->fields[field];
    if (!lua_toboolean(L, slot)) return 0;
    if (lua_type(L, slot) != LUA_TNUMBER && lua_type(L, slot) != LUA_TSTRING)
        arg_mismatch(args, field, "a name or a number");
    if (count == 0) raise_error(L, owner, "the model has no %ss", noun);
    if (lua_type(L, slot) == LUA_TNUMBER)
        return (size_t)arg_integer(args, field, 1, (lua_Integer)count);
    const char *name = lua_tostring(L, slot);
    for (size_t i = 1; i <= count; i++)
        if (strcmp(name_of(model, i), name) == 0) return i;
    Names names = names_open(L, name);
    for (size_t i = 1; i <= count; i++) names_offer(&names, name_of(model, i));
    raise_unknown_name(&names, owner, noun);
}

int push_posed(const Args *args, RtShape *model, int animation) {
    int time = animation + 1, variant = animation + 2;
    RtModelContents contents;
    RtError error;
    args_check(args, rt_model_contents(model, &contents, &error), &error);
    RtPose pose = contents.pose;
    if (arg_given(args, animation))
        pose.animation = arg_choice(args, animation, model, contents.animations, animation_name);
    else if (arg_given(args, time) && !pose.animation)
        pose.animation = contents.animations > 0;
    if (arg_given(args, variant))
        pose.variant = arg_choice(args, variant, model, contents.variants, rt_model_variant);
    pose.time = arg_number_or(args, time, pose.time);
    size_t bytes = 0;
    void **handle = handle_new(args->L, &SHAPE);
    handle_fill(args, handle, rt_model_pose(model, &pose, &bytes, &error), &error);
    account_for(args->L, bytes);
    return 1;
}

int model_pose(lua_State *L) {
    static const Signature signature = {"pose", 3, {"animation", "time", "variant"}};
    RtShape *model = check_self(L, &SHAPE);
    Args args = args_after_self(L, &signature);
    return push_posed(&args, model, 0);
}

int animation_length(lua_State *L) {
    enum { SUBJECT, ANIMATION };
    Signature signature = {luaL_checkstring(L, 1), 2, {"subject", "animation"}};
    Args args = {L, &signature, 2};
    const RtShape *model = arg_value(&args, SUBJECT, &SHAPE);
    RtModelContents contents;
    if (!rt_model_contents(model, &contents, &(RtError){{0}}))
        raise_error(L, signature.name, "with 'animation', 'subject' must be one model from a file");
    double duration = 0;
    rt_model_animation(
        model, arg_choice(&args, ANIMATION, model, contents.animations, animation_name), &duration);
    lua_pushnumber(L, duration);
    return 1;
}

int model_animations(lua_State *L) {
    RtModelContents contents;
    const RtShape *model = check_model(L, "animations", &contents);
    lua_newtable(L);
    for (size_t i = 1; i <= contents.animations; i++) {
        double duration = 0;
        lua_createtable(L, 0, 2);
        lua_pushstring(L, rt_model_animation(model, i, &duration));
        lua_setfield(L, -2, "name");
        lua_pushnumber(L, duration);
        lua_setfield(L, -2, "duration");
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    return 1;
}

int model_variants(lua_State *L) {
    RtModelContents contents;
    const RtShape *model = check_model(L, "variants", &contents);
    lua_newtable(L);
    for (size_t i = 1; i <= contents.variants; i++) {
        lua_pushstring(L, rt_model_variant(model, i));
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    return 1;
}

int model_cameras(lua_State *L) {
    RtModelContents contents;
    const RtShape *model = check_model(L, "cameras", &contents);
    RtCamera *cameras = lua_newuserdatauv(L, contents.cameras * sizeof *cameras, 0);
    RtError error;
    if (!rt_model_cameras(model, cameras, &error)) raise_error(L, "cameras", "%s", error.message);
    lua_newtable(L);
    for (size_t i = 0; i < contents.cameras; i++) {
        push_camera(L, &cameras[i], NULL);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

int model_lights(lua_State *L) {
    static const Signature signature = {.name = "lights"};
    RtModelContents contents;
    const RtShape *model = check_model(L, signature.name, &contents);
    lua_newtable(L);
    for (size_t i = 0; i < contents.lights; i++) {
        RtError error;
        void **handle = handle_new(L, &SHAPE);
        handle_fill(&(Args){L, &signature, 0}, handle, rt_model_light(model, i, &error), &error);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}
