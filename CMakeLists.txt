cmake_minimum_required(VERSION 3.22)
project(Assize VERSION 0.1.0 DESCRIPTION "LLM judges that earn the right to gate a release" LANGUAGES C CXX)

include(cmake/Toolchain.cmake)
include(cmake/Embed.cmake)

add_subdirectory(plugin-api)
add_subdirectory(host)
add_subdirectory(plugin-api/tool)
add_subdirectory(plugins)

include(cmake/Install.cmake)

# Tests are built by the target `tests`, so that a plain build needs none of their packages.
enable_testing()
add_subdirectory(tests EXCLUDE_FROM_ALL)
