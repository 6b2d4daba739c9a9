set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${ASSIZE_PLUGIN_DIR})

# A plugin is found by its folder, so deleting the folder removes it from the build.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
