# How all of the project's own C is compiled.
add_library(rtlua_flags INTERFACE)
target_include_directories(rtlua_flags INTERFACE include src)
target_compile_definitions(rtlua_flags INTERFACE _GNU_SOURCE)

# The compiler may not fuse or reorder arithmetic: the kernel's error bounds count each rounding,
# and it asks for a fused multiply-add where it wants one.
if(NOT top_level)
  target_compile_options(rtlua_flags INTERFACE -fno-fast-math) # whatever the outer project says
endif()
target_compile_options(rtlua_flags INTERFACE -ffp-contract=off -fno-math-errno -Wall -Wextra)

# The same objects go into the command and into shared libraries. With their symbols hidden and not
# open to replacement, they are optimised as a program's are.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
target_compile_options(rtlua_flags INTERFACE -fno-semantic-interposition)

if(RTLUA_WERROR)
  target_compile_options(rtlua_flags INTERFACE
    -Werror -Wpedantic -Wshadow -Wconversion -Wdouble-promotion -Wstrict-prototypes
    -Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings)
endif()

if(RTLUA_SANITIZE OR CMAKE_BUILD_TYPE STREQUAL Debug)
  add_compile_definitions(QUICK_BUILD)
endif()

if(RTLUA_SANITIZE)
  add_compile_options(-fsanitize=${RTLUA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g1)
  add_link_options(-fsanitize=${RTLUA_SANITIZE})
endif()
