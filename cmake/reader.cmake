# The program that reads model files (src/model/message.h), built into the core as bytes. Only it links
# Assimp, which would slow the start of every script.
pkg_check_modules(RTLUA_READER REQUIRED IMPORTED_TARGET assimp>=5.2 libcjson libxxhash)

file(GLOB reader_sources CONFIGURE_DEPENDS src/model/reader/*.c)
list(FILTER reader_sources EXCLUDE REGEX "/main\\.c$")
add_library(rtlua_reader_parts OBJECT ${reader_sources})
target_link_libraries(rtlua_reader_parts PRIVATE rtlua_flags PUBLIC PkgConfig::RTLUA_READER)

add_executable(rtlua-reader src/model/reader/main.c)
target_link_libraries(rtlua-reader PRIVATE rtlua_flags rtlua_reader_parts rtlua_base Threads::Threads m
  ${CMAKE_DL_LIBS})
target_link_options(rtlua-reader PRIVATE -s)

embed_files(rtlua_core MODEL_READER $<TARGET_FILE:rtlua-reader>)
