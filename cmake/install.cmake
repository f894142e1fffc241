# What `cmake --install` lays down. No file names the prefix, so the whole can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS rtlua_library EXPORT rtlua INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/rtlua TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rtlua)
install(EXPORT rtlua NAMESPACE rtlua:: FILE rtluaConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(rtluaConfigVersion.cmake COMPATIBILITY SameMinorVersion)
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

# As they lie in the source, so that the links between them hold. Pictures rendered there stay behind.
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY examples TYPE DOC USE_SOURCE_PERMISSIONS
  FILES_MATCHING REGEX "(\\.lua|\\.sh|\\.c|/CMakeLists\\.txt)$" REGEX "/examples/(.*/)?build$" EXCLUDE)
