# What `cmake --install` lays down. No file names the prefix, so the whole can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS rtlua_library EXPORT rtlua INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/rtlua TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rtlua)
install(EXPORT rtlua NAMESPACE rtlua:: FILE rtluaConfig.cmake DESTINATION ${package_folder})
# Source that was written for an earlier version still builds.
write_basic_package_version_file(rtluaConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/rtluaConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(packaging/rtlua.pc.in rtlua.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/rtlua.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(RTLUA_MODULE)
  # Lua looks in /usr/local/lib/lua/5.4, and Debian's in /usr/lib/lua/5.4 too, whatever the architecture.
  set(RTLUA_MODULE_DIR lib/lua/5.4 CACHE STRING "Where the Lua module is installed, from the prefix")
  install(TARGETS rtlua_module LIBRARY DESTINATION ${RTLUA_MODULE_DIR})
endif()

if(NOT RTLUA_COMMAND)
  return()
endif()

set(share ${CMAKE_INSTALL_DATADIR})
install(TARGETS rtlua)
install(DIRECTORY types DESTINATION ${share}/rtlua)
install(FILES packaging/rtlua.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash DESTINATION ${share}/bash-completion/completions RENAME rtlua)
install(FILES packaging/completion.fish DESTINATION ${share}/fish/vendor_completions.d RENAME rtlua.fish)

# The manual keeps the checkout's layout, so that its links hold. The source is not installed, so
# a link into it becomes plain text.
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} docs/*.md)
foreach(page IN LISTS pages)
  file(READ ${page} text)
  string(REGEX REPLACE "\\[([^][]*)\\]\\(\\.\\./(bench|cmake|include|packaging|scripts|src|tests|tools|types)[^)]*\\)"
    "\\1" text "${text}")
  file(WRITE ${PROJECT_BINARY_DIR}/manual/${page} "${text}")
  install(FILES ${PROJECT_BINARY_DIR}/manual/${page} DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs COMPONENT manual)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
install(DIRECTORY docs/images DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs COMPONENT manual)
install(FILES README.md CHANGELOG.md TYPE DOC COMPONENT manual)

# Pictures that were rendered among the examples stay behind.
install(DIRECTORY examples TYPE DOC COMPONENT manual USE_SOURCE_PERMISSIONS
  FILES_MATCHING REGEX "(\\.lua|\\.sh|\\.c|/CMakeLists\\.txt)$" REGEX "/examples/(.*/)?build$" EXCLUDE)
