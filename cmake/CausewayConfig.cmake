# find_package(Causeway) gives Causeway::program, Causeway::headers, Causeway::library and
# causeway_add_test().
include("${CMAKE_CURRENT_LIST_DIR}/CausewayTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CausewayTest.cmake")
