# The program that reads model files (src/model/message.h), built into the core as bytes. Only it links
# Assimp, which would slow the start of every script.
pkg_check_modules(RTLUA_READER REQUIRED IMPORTED_TARGET assimp>=5.2 libcjson libxxhash libdeflate expat)
find_library(RTLUA_DRACO draco REQUIRED)
find_path(RTLUA_DRACO_HEADERS draco/compression/decode.h REQUIRED)
find_library(RTLUA_MESHOPTIMIZER meshoptimizer REQUIRED)
find_path(RTLUA_MESHOPTIMIZER_HEADERS meshoptimizer.h REQUIRED)

# Draco has no C interface. The one file that calls it is left out of the sanitizers, whose libraries
# would differ between the two compilers.
enable_language(CXX)
add_library(rtlua_draco STATIC src/model/reader/gltf/draco.cpp)
target_include_directories(rtlua_draco PRIVATE src ${RTLUA_DRACO_HEADERS})
target_compile_options(rtlua_draco PRIVATE -fno-sanitize=all)
target_link_libraries(rtlua_draco PRIVATE ${RTLUA_DRACO})

file(GLOB_RECURSE reader_sources CONFIGURE_DEPENDS src/model/reader/*.c)
list(FILTER reader_sources EXCLUDE REGEX "/main\\.c$")
add_library(rtlua_reader_parts OBJECT ${reader_sources})
target_link_libraries(rtlua_reader_parts PRIVATE rtlua_flags PUBLIC PkgConfig::RTLUA_READER rtlua_draco
  ${RTLUA_MESHOPTIMIZER})
target_include_directories(rtlua_reader_parts PRIVATE ${RTLUA_MESHOPTIMIZER_HEADERS})

add_executable(rtlua-reader src/model/reader/main.c)
target_link_libraries(rtlua-reader PRIVATE rtlua_flags rtlua_reader_parts rtlua_base Threads::Threads m
  ${CMAKE_DL_LIBS})
set_target_properties(rtlua-reader PROPERTIES LINKER_LANGUAGE C)
target_link_options(rtlua-reader PRIVATE -s)

embed_files(rtlua_core MODEL_READER $<TARGET_FILE:rtlua-reader>)
