find_package(CLI11 QUIET)
add_executable(assize main.cpp)
set_target_properties(assize PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ASSIZE_BIN_DIR})
target_link_libraries(assize PRIVATE assize-run)
