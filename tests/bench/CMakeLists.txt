find_package(OpenSSL REQUIRED)

add_executable(bench-provider provider.cpp)
target_link_libraries(bench-provider PRIVATE assize-support OpenSSL::SSL)
add_executable(bench-stopwatch stopwatch.cpp)
add_custom_target(bench DEPENDS bench-provider bench-stopwatch)

# The benchmark times these plugins, so its own test needs them.
if(EXISTS ${PROJECT_SOURCE_DIR}/plugins/openai AND EXISTS ${PROJECT_SOURCE_DIR}/plugins/command)
  add_dependencies(tests bench)
  assize_program_tests(bench ${CMAKE_CURRENT_SOURCE_DIR})
endif()
