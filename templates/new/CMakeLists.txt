cmake_minimum_required(VERSION 3.22)
project(my_protocol LANGUAGES C)

find_package(Causeway REQUIRED)

# Causeway compiles the protocol itself. This target is for editors and for early warnings.
add_library(my_protocol_objects OBJECT my_protocol.c)
target_link_libraries(my_protocol_objects PRIVATE Causeway::headers)

enable_testing()
causeway_add_test(SCENARIOS scenarios)
