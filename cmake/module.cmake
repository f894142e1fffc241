# rtlua.so, for `require "rtlua"`. It is never unloaded, because it has work to do at exit, and some of its
# libraries cannot be.
add_library(rtlua_module MODULE src/lua/module/module.c src/lua/module/run.c)
set_target_properties(rtlua_module PROPERTIES PREFIX "" OUTPUT_NAME rtlua)
target_link_libraries(rtlua_module PRIVATE rtlua_flags rtlua_lua)
target_link_options(rtlua_module PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
