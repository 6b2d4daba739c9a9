add_library(assize-plugin-api INTERFACE)
add_library(Assize::plugin ALIAS assize-plugin-api)
target_include_directories(assize-plugin-api INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

include(cmake/AssizeAddPlugin.cmake)

add_subdirectory(kit)
