cmake_minimum_required(VERSION 3.18)
project(balls LANGUAGES C)

find_package(rtlua 0.1 REQUIRED)

add_executable(balls balls.c)
target_link_libraries(balls PRIVATE rtlua::rtlua)
