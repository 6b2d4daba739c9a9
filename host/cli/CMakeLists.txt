# Every CLI11 release is header-only by default, and Debian's older ones have no CMake package.
find_path(CLI11_HEADERS CLI/CLI.hpp REQUIRED)

add_executable(assize main.cpp command_line.cpp sibling.cpp)
set_target_properties(assize PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ASSIZE_BIN_DIR})
target_include_directories(assize SYSTEM PRIVATE ${CLI11_HEADERS})
target_link_libraries(assize PRIVATE assize-run)
