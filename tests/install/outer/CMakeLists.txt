# A user's project that fetches rtlua from SOURCE_URL, and builds the example as C and as C++.
cmake_minimum_required(VERSION 3.18)
project(outer LANGUAGES C CXX)
enable_testing()

include(FetchContent)
FetchContent_Declare(rtlua GIT_REPOSITORY ${SOURCE_URL} GIT_TAG main)
FetchContent_MakeAvailable(rtlua)

configure_file(${rtlua_SOURCE_DIR}/examples/embed/balls.c balls.cpp COPYONLY)
add_executable(balls ${rtlua_SOURCE_DIR}/examples/embed/balls.c)
add_executable(rtlua balls.cpp) # the name is free, as our program is not built
target_compile_options(rtlua PRIVATE -std=c++11 -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(balls PRIVATE rtlua::rtlua)
target_link_libraries(rtlua PRIVATE rtlua::rtlua)
install(TARGETS balls)
