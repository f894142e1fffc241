cmake_minimum_required(VERSION 3.18)
project(rtlua LANGUAGES C)

option(RTLUA_TESTS "Build the tests, which need Check" OFF)
option(RTLUA_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(RTLUA_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET spng libturbojpeg OpenEXR zlib libxxhash libcjson)

pkg_check_modules(SERVER REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.71 libcjson)
pkg_check_modules(EDIT REQUIRED IMPORTED_TARGET libedit)

# Assimp is not linked, but loaded when a model is read.
pkg_check_modules(ASSIMP REQUIRED assimp>=5.2)
string(REGEX MATCH "^[0-9]+" assimp_major ${ASSIMP_VERSION})

include(cmake/embed.cmake)
include(cmake/flags.cmake)
include(cmake/kernels.cmake)

# The library behind include/rtlua/. It knows nothing of Lua.
set(core_folders base math bvh image scene model compile device post render)
list(TRANSFORM core_folders REPLACE ".+" "src/\\0/*.c")
file(GLOB core_sources CONFIGURE_DEPENDS ${core_folders})
list(FILTER core_sources EXCLUDE REGEX "device/kernel\\.c$")
add_library(rtlua_core STATIC ${core_sources})
target_include_directories(rtlua_core PUBLIC include)
target_include_directories(rtlua_core SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS})
set_source_files_properties(src/model/import.c PROPERTIES
  COMPILE_DEFINITIONS ASSIMP_LIBRARY="libassimp.so.${assimp_major}")
target_link_libraries(rtlua_core PRIVATE rtlua_flags PkgConfig::CODECS Threads::Threads ${CMAKE_DL_LIBS}
  PUBLIC m)

foreach(isa IN LISTS RTLUA_ISAS)
  add_library(kernel_${isa} OBJECT src/device/kernel.c)
  target_link_libraries(kernel_${isa} PRIVATE rtlua_flags)
  compile_for_isa(kernel_${isa} ${isa})
  target_sources(rtlua_core PRIVATE $<TARGET_OBJECTS:kernel_${isa}>)
endforeach()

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

include(GNUInstallDirs)
install(TARGETS rtlua)
install(DIRECTORY types DESTINATION ${CMAKE_INSTALL_DATADIR}/rtlua)

if(RTLUA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
