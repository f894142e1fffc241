# The program that Open Image Denoise runs in (src/post/server.h), built into the core as bytes.
add_executable(rtlua-denoiser src/post/server/main.c src/post/server/oidn.c src/post/server.c src/base/error.c)
target_link_libraries(rtlua-denoiser PRIVATE rtlua_flags Threads::Threads ${CMAKE_DL_LIBS})

# A sanitizer's runtime would load the system's C++ library, which this program is there to avoid.
target_compile_options(rtlua-denoiser PRIVATE -fno-sanitize=all)
target_link_options(rtlua-denoiser PRIVATE -fno-sanitize=all -s)

# The core has two of its files too, and clang-tidy's analyser goes wrong on a second reading of one.
set_target_properties(rtlua-denoiser PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

embed_files(rtlua_core DENOISER $<TARGET_FILE:rtlua-denoiser>)
