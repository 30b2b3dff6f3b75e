# A message passes through dozens of small functions of the shared driver and the rank engine, and
# each call into the CUDA driver evicts them from the processor's cache. GCC can optimise them as
# one object. That is done once here, so that no program has link-time optimisation to wait for.
function(causeway_add_message_path)
  if(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU" OR CMAKE_C_COMPILER_VERSION VERSION_LESS 10
     OR CAUSEWAY_SANITIZE OR NOT CMAKE_BUILD_TYPE MATCHES "^(Release|RelWithDebInfo)$")
    return()
  endif()
  get_target_property(sources causeway_core SOURCES)
  set(pattern "/(harness/driver|real/rank)/|/real/(force/forcing|common/backoff)\\.c$")
  set(joined ${sources})
  list(FILTER joined INCLUDE REGEX ${pattern})
  list(FILTER sources EXCLUDE REGEX ${pattern})
  set_property(TARGET causeway_core PROPERTY SOURCES ${sources})

  set(options -O3 -flto -fno-plt -fno-semantic-interposition -ffunction-sections -fdata-sections)
  add_library(causeway_message_path OBJECT ${joined})
  target_compile_options(causeway_message_path PRIVATE ${options})
  target_link_libraries(causeway_message_path PRIVATE causeway_options
                                                      PkgConfig::CAUSEWAY_DEPENDENCIES)
  set(object ${PROJECT_BINARY_DIR}/message_path.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_C_COMPILER} ${options} -fPIC -r -nostdlib -flinker-output=nolto-rel
            -flto-partition=one $<TARGET_OBJECTS:causeway_message_path> -o ${object}
    DEPENDS causeway_message_path $<TARGET_OBJECTS:causeway_message_path>
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(causeway_joined_message_path DEPENDS ${object})
  add_library(causeway_needs_message_path INTERFACE)
  add_dependencies(causeway_needs_message_path causeway_joined_message_path)
  target_link_libraries(causeway_needs_message_path INTERFACE ${object})
  target_link_libraries(causeway_core INTERFACE causeway_needs_message_path)
endfunction()

causeway_add_message_path()
