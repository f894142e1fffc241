# The rtlua program: the command line and the preview, on top of the Lua API.
pkg_check_modules(SERVER REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.71)
pkg_check_modules(EDIT REQUIRED IMPORTED_TARGET libedit)

file(GLOB command_sources CONFIGURE_DEPENDS src/preview/*.c src/cli/*.c)
add_executable(rtlua ${command_sources})
target_link_libraries(rtlua PRIVATE rtlua_flags rtlua_lua PkgConfig::LUA PkgConfig::SERVER PkgConfig::EDIT
  Threads::Threads)

file(GLOB page_files CONFIGURE_DEPENDS src/preview/page/*.html src/preview/page/*.css
  src/preview/page/*.js src/preview/page/*.svg)
embed_files(rtlua PAGE_FILES ${page_files})
