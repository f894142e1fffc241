# What is behind include/rtlua/. It knows nothing of Lua. rtlua_core is for the program and the
# tests, which also call what is hidden. All others get the shared library, rtlua::rtlua.
find_package(Threads REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET spng>=0.7 libturbojpeg>=2 lcms2 OpenEXR>=3.1 zlib libdeflate libxxhash>=0.8
  libwebpdemux libwebpmux libwebp expat)
# Only their headers: src/base/library.h loads them.
pkg_check_modules(OUTLINES REQUIRED geos>=3.11 freetype2 harfbuzz fontconfig fribidi>=1)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
set(core_libraries PkgConfig::CODECS Threads::Threads ${CMAKE_DL_LIBS})

# What the model reader needs too.
file(GLOB base_sources CONFIGURE_DEPENDS src/base/*.c src/math/*.c)
add_library(rtlua_base OBJECT ${base_sources})
target_include_directories(rtlua_base SYSTEM PRIVATE ${CODECS_INCLUDE_DIRS})
target_link_libraries(rtlua_base PRIVATE rtlua_flags)

set(objects $<TARGET_OBJECTS:rtlua_base>)
foreach(isa IN LISTS RTLUA_ISAS)
  add_library(rtlua_kernel_${isa} OBJECT src/device/kernel.c)
  target_link_libraries(rtlua_kernel_${isa} PRIVATE rtlua_flags)
  compile_for_isa(rtlua_kernel_${isa} ${isa})
  list(APPEND objects $<TARGET_OBJECTS:rtlua_kernel_${isa}>)
endforeach()

set(core_folders bvh image scene outline model compile device caustics guiding post render)
list(TRANSFORM core_folders REPLACE ".+" "src/\\0/*.c")
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${core_folders})
list(FILTER core_sources EXCLUDE REGEX "/src/(device/kernel\\.c|model/reader/.*|post/server/[^/]*)$")
add_library(rtlua_core STATIC ${core_sources} ${objects})
target_include_directories(rtlua_core PUBLIC include)
target_include_directories(rtlua_core SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${OUTLINES_INCLUDE_DIRS})
# gcc's UBSan would make two of stb's tables writable. The fuzzer runs it under clang's.
if(RTLUA_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(src/image/stb.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=undefined)
endif()
target_link_libraries(rtlua_core PRIVATE rtlua_flags ${core_libraries} PUBLIC m)

# Callers hold the API's structs by value, and a minor version may add to them. So it is in the soname.
add_library(rtlua_library SHARED $<TARGET_OBJECTS:rtlua_core> ${objects})
add_library(rtlua::rtlua ALIAS rtlua_library)
set_target_properties(rtlua_library PROPERTIES OUTPUT_NAME rtlua EXPORT_NAME rtlua LINKER_LANGUAGE C
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(rtlua_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(rtlua_library PRIVATE ${core_libraries} PUBLIC m)
