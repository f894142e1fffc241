# `cpack`, in the build folder, makes a .deb, which uses the system's libraries. The tarball carries its
# own, and packaging/tarball makes it.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION "Renders pictures, films and labelled data sets from Lua 5.4 scripts.
This package has the command, the C library with its headers, the Lua module,
the manual and the examples.")
set(CPACK_SOURCE_IGNORE_FILES "/build[^/]*/" "/\\.git(/|$)")

set(CPACK_DEBIAN_PACKAGE_MAINTAINER unspecified CACHE STRING "Who answers for the .deb: Name <address>")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

# dpkg-shlibdeps finds what is linked. It cannot see what the built-in model reader links, or what is loaded or
# started.
string(REGEX MATCH "^[0-9]+" assimp_major ${RTLUA_READER_assimp_VERSION})
foreach(library RTLUA_DRACO RTLUA_MESHOPTIMIZER)
  # Debian names a library's package for its soname: libdraco.so.7 is in libdraco7.
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${${library}} OUTPUT_VARIABLE headers ERROR_QUIET)
  if(headers MATCHES "SONAME +([a-z]+)\\.so\\.([0-9a-z.]+)")
    string(APPEND decoders ", ${CMAKE_MATCH_1}${CMAKE_MATCH_2}")
  endif()
endforeach()
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libassimp${assimp_major} (>= 5.2), libcjson1${decoders}, libgeos-c1v5 | libgeos-c1t64,\
 libfreetype6, libharfbuzz0b, libfontconfig1, libfribidi0")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, fonts-dejavu-core")

include(CPack)
