# The installed tree can be moved. The program finds include/ and share/causeway/ from its own
# place (harness/locations.h), so those folders are fixed.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

install(TARGETS causeway causeway_library causeway_headers EXPORT CausewayTargets
        RUNTIME DESTINATION bin)
install(DIRECTORY include/causeway DESTINATION include)
install(DIRECTORY profiles scenarios templates topologies DESTINATION share/causeway OPTIONAL)
# Findings quote the shipped paths, and designers copy from them.
install(DIRECTORY protocols DESTINATION share/causeway)
install(DIRECTORY docs DESTINATION share/doc/causeway PATTERN causeway.1 EXCLUDE)
install(FILES README.md DESTINATION share/doc/causeway OPTIONAL)
install(FILES docs/causeway.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Causeway)
write_basic_package_version_file(CausewayConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT CausewayTargets NAMESPACE Causeway:: DESTINATION ${package_folder})
install(FILES cmake/CausewayConfig.cmake cmake/CausewayTest.cmake
              ${PROJECT_BINARY_DIR}/CausewayConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH prefix_from_pkgconfig /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
string(REGEX REPLACE "/$" "" prefix_from_pkgconfig ${prefix_from_pkgconfig})
configure_file(cmake/causeway.pc.in causeway.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/causeway.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_NAME causeway)
  set(CPACK_PACKAGE_VENDOR Causeway)
  set(CPACK_PACKAGE_CONTACT "The Causeway project")
  set(CPACK_PACKAGE_DESCRIPTION "Checks a protocol written in C in every interleaving.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # A module that needs heavy libraries is a component, and so a Debian package of its own.
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_DEBIAN_MAIN_PACKAGE_NAME causeway)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | c-compiler, libc6-dev")
  foreach(module IN ITEMS TIMING NETWORK)
    set(CPACK_DEBIAN_${module}_PACKAGE_DEPENDS "causeway (= ${PROJECT_VERSION})")
  endforeach()
  include(CPack)
endif()
