cmake_minimum_required(VERSION 3.22)
project(Causeway VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Simulation and model checking for GPU transport protocols")

option(CAUSEWAY_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CAUSEWAY_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(CAUSEWAY_WERROR "Treat warnings as errors" OFF)
option(CAUSEWAY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

include(cmake/Compiler.cmake)

find_package(PkgConfig REQUIRED)
pkg_check_modules(CAUSEWAY_DEPENDENCIES REQUIRED IMPORTED_TARGET
                  glib-2.0>=2.68 hwloc>=2.4 yaml-0.1 jansson expat libelf libxxhash)

# Each folder adds its sources to this one library.
add_library(causeway_core OBJECT)
target_link_libraries(causeway_core PUBLIC causeway_options PkgConfig::CAUSEWAY_DEPENDENCIES
                                           ${CMAKE_DL_LIBS} m)

function(causeway_add_sources folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/(model/timing/simgrid|real/network/libfabric|real/cluster/mpi)/")
  target_sources(causeway_core PRIVATE ${sources})
endfunction()

causeway_add_sources(harness)
set_property(SOURCE harness/locations.c APPEND PROPERTY COMPILE_DEFINITIONS
             CAUSEWAY_SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}"
             CAUSEWAY_BUILD_DIRECTORY="${PROJECT_BINARY_DIR}")
causeway_add_sources(model)
include(cmake/Timing.cmake)
causeway_add_sources(protocols)
add_subdirectory(real)
include(cmake/Network.cmake)
causeway_add_sources(analysis)
causeway_add_sources(report)
include(cmake/Digests.cmake)
include(cmake/MessagePath.cmake)

# Struct padding travels in messages and stays in cells, where stray bytes would split states.
include(CheckCCompilerFlag)
check_c_compiler_flag(-ftrivial-auto-var-init=zero CAUSEWAY_HAS_ZEROED_LOCALS)
if(CAUSEWAY_HAS_ZEROED_LOCALS)
  file(GLOB_RECURSE protocol_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/protocols/*.c)
  set_property(SOURCE ${protocol_sources} APPEND PROPERTY COMPILE_OPTIONS
               -ftrivial-auto-var-init=zero)
endif()

add_subdirectory(cli)

include(cmake/Library.cmake)
if(CAUSEWAY_INSTALL)
  include(cmake/Install.cmake)
endif()

if(CAUSEWAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
