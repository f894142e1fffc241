# The Lua API, for the command and for the module. Lua itself is left to the program that runs it.
set(RTLUA_LUA_HEADERS "" CACHE PATH "For the module alone: the folder of lua.h, in place of pkg-config's")
if(RTLUA_LUA_HEADERS AND NOT RTLUA_COMMAND)
  set(LUA_INCLUDE_DIRS ${RTLUA_LUA_HEADERS})
else()
  pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
endif()

pkg_check_modules(JSON REQUIRED IMPORTED_TARGET libcjson)

file(GLOB lua_sources CONFIGURE_DEPENDS src/frames/*.c src/lua/*.c src/lua/compiler/*.c src/lua/interpreter/*.c)
add_library(rtlua_lua STATIC ${lua_sources})
target_include_directories(rtlua_lua SYSTEM PUBLIC ${LUA_INCLUDE_DIRS})
target_link_libraries(rtlua_lua PRIVATE rtlua_flags Threads::Threads PUBLIC rtlua_core PkgConfig::JSON)

# In the order in which they run.
set(scripts check shims api_shims kelvin color_maps ease keyframes json sky_studio sky_daylight animate turntable
  torus sdf_check sdf_solids sdf_csg sdf_space)
list(TRANSFORM scripts REPLACE ".+" "${PROJECT_SOURCE_DIR}/scripts/\\0.lua")
embed_files(rtlua_lua BUILTINS ${scripts})
