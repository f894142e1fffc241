pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

function(add_check_program name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE rtlua_core PkgConfig::CHECK PkgConfig::CODECS)
  target_include_directories(${name} PRIVATE ../src)
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE QUICK_BUILD)
  target_compile_options(${name} PRIVATE -O1 -ffp-contract=off -fno-math-errno -Wall -Wextra)
endfunction()

# The command follows `isa`. One that exits with 77 has found that this CPU lacks the instruction set.
function(add_isa_test name isa)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT RTLUA_ISA=${isa} SKIP_RETURN_CODE 77)
endfunction()

# main.c is compiled for the baseline, so that it can run far enough to find that out.
add_library(test_main OBJECT main.c)
target_link_libraries(test_main PRIVATE rtlua_core PkgConfig::CHECK)

file(GLOB core_tests CONFIGURE_DEPENDS core/*.c)
file(GLOB kernel_tests CONFIGURE_DEPENDS kernel/*.c)
add_check_program(core_tests ${core_tests} $<TARGET_OBJECTS:test_main>)
foreach(isa IN LISTS RTLUA_ISAS)
  add_isa_test(core_${isa} ${isa} core_tests)
  add_check_program(kernel_tests_${isa} ${kernel_tests} $<TARGET_OBJECTS:test_main>)
  compile_for_isa(kernel_tests_${isa} ${isa})
  add_isa_test(kernel_${isa} ${isa} kernel_tests_${isa})
endforeach()

# The linker sends the renderer's builds through the test, which counts them.
file(GLOB renderer_tests CONFIGURE_DEPENDS renderer/*.c)
add_check_program(renderer_tests ${renderer_tests} $<TARGET_OBJECTS:test_main>)
target_link_options(renderer_tests PRIVATE -Wl,--wrap=world_compile,--wrap=bvh_build)
add_test(NAME renderer COMMAND renderer_tests)

# The rest need Lua.
if(NOT RTLUA_COMMAND)
  return()
endif()

# It sends the core's allocations through this test, which makes them fail.
file(GLOB allocation_tests CONFIGURE_DEPENDS allocation/*.c)
add_check_program(allocation_tests ${allocation_tests} $<TARGET_OBJECTS:test_main>)
target_link_libraries(allocation_tests PRIVATE rtlua_reader_parts rtlua_lua PkgConfig::LUA)
set_target_properties(allocation_tests PROPERTIES LINKER_LANGUAGE C)
foreach(name malloc calloc reallocarray posix_memalign vasprintf strdup pthread_create heap_resize
    child_start)
  target_link_options(allocation_tests PRIVATE -Wl,--wrap=${name})
endforeach()
add_test(NAME allocation COMMAND allocation_tests)

# Only tests/fuzz/run builds these, with clang.
add_custom_target(fuzzers)
foreach(name images checkpoints functions models outlines)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL fuzz/${name}.c)
  target_compile_definitions(fuzz_${name} PRIVATE FUZZ_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/fuzz")
  target_link_libraries(fuzz_${name} PRIVATE rtlua_flags rtlua_lua PkgConfig::LUA)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
target_link_libraries(fuzz_models PRIVATE rtlua_reader_parts)
set_target_properties(fuzz_models PROPERTIES LINKER_LANGUAGE C)
foreach(name calloc reallocarray free _exit fdopen confined_allow child_start child_wait find_file send_image_file
    import_scene path_extension zip_member XML_ParserCreate)
  target_link_options(fuzz_models PRIVATE -Wl,--wrap=${name})
endforeach()

file(GLOB_RECURSE script_tests CONFIGURE_DEPENDS scripts/*_test.lua)

# Stock Lua cannot load a module that needs a sanitizer's runtime. The host below is built with it.
if(RTLUA_SANITIZE OR NOT RTLUA_MODULE)
  list(FILTER script_tests EXCLUDE REGEX "/module_test\\.lua$")
endif()

if(NOT RTLUA_INSTALL)
  list(FILTER script_tests EXCLUDE REGEX "/links_test\\.lua$")
endif()

# Or a sanitizer's report would have the status of an error in a script.
set(abort_on_reports ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=abort_on_error=1
  LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/library_leaks.txt:print_suppressions=0)

foreach(script IN LISTS script_tests)
  get_filename_component(name ${script} NAME_WE)
  set(command ${CMAKE_CURRENT_SOURCE_DIR}/scripts/run $<TARGET_FILE:rtlua> ${script})
  # These folders test the kernel, of which each instruction set has its own.
  if(script MATCHES "/(transport|shapes|functions)/[^/]*$")
    foreach(isa IN LISTS RTLUA_ISAS)
      add_isa_test(${name}_${isa} ${isa} ${command})
      set_property(TEST ${name}_${isa} APPEND PROPERTY ENVIRONMENT ${abort_on_reports})
    endforeach()
  else()
    add_test(NAME ${name} COMMAND ${command})
    set_property(TEST ${name} PROPERTY ENVIRONMENT ${abort_on_reports})
  endif()
endforeach()

if(RTLUA_MODULE)
  add_executable(states_test module/states_test.c)
  target_link_libraries(states_test PRIVATE rtlua_flags PkgConfig::LUA Threads::Threads)
  add_test(NAME module_states COMMAND states_test $<TARGET_FILE:rtlua_module>)

  # What tests/threads/run builds.
  add_custom_target(threaded DEPENDS rtlua rtlua_module states_test)
endif()
