# The rtlua program: Lua, the frames and the preview, on top of the core.
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
pkg_check_modules(SERVER REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.71 libcjson)
pkg_check_modules(EDIT REQUIRED IMPORTED_TARGET libedit)

file(GLOB command_sources CONFIGURE_DEPENDS
  src/frames/*.c src/lua/*.c src/lua/compiler/*.c src/preview/*.c src/cli/*.c)
add_executable(rtlua ${command_sources})
target_link_libraries(rtlua PRIVATE rtlua_flags rtlua_core PkgConfig::LUA PkgConfig::SERVER PkgConfig::EDIT
  Threads::Threads)

# In the order in which they run.
set(scripts check twins api_twins ease keyframes json sky_studio sky_daylight animate turntable
  sdf_check sdf_solids sdf_csg sdf_space)
list(TRANSFORM scripts REPLACE ".+" "${PROJECT_SOURCE_DIR}/scripts/\\0.lua")
embed_files(rtlua BUILTINS ${scripts})

file(GLOB page_files CONFIGURE_DEPENDS src/preview/page/*.html src/preview/page/*.css
  src/preview/page/*.js src/preview/page/*.svg)
embed_files(rtlua PAGE_FILES ${page_files})
