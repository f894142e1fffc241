# The instruction sets that the kernel is compiled for. src/device/dispatch.c chooses among them
# at run time, and must test for the same features.
set(RTLUA_WIDE_ISAS avx2 avx512 CACHE STRING
  "On x86-64, the kernels to build beside the baseline. Fewer build sooner, and trace more slowly")
set(RTLUA_FLAGS_avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
set(RTLUA_FLAGS_avx512 ${RTLUA_FLAGS_avx2} -mavx512f -mavx512dq -mavx512vl -mavx512bw)

set(RTLUA_ISAS baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  foreach(isa IN LISTS RTLUA_WIDE_ISAS)
    if(NOT RTLUA_FLAGS_${isa})
      message(FATAL_ERROR "RTLUA_WIDE_ISAS may hold avx2 and avx512, but not '${isa}'")
    endif()
    list(APPEND RTLUA_ISAS ${isa})
    string(TOUPPER HAS_${isa} macro)
    set_property(SOURCE src/device/dispatch.c APPEND PROPERTY COMPILE_DEFINITIONS ${macro})
  endforeach()
endif()

function(compile_for_isa target isa)
  string(TOUPPER ${isa} upper)
  target_compile_definitions(${target} PRIVATE ISA=${isa} ISA_${upper})
  target_compile_options(${target} PRIVATE ${RTLUA_FLAGS_${isa}})
endfunction()
