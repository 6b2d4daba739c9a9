# assize_add_plugin(NAME SOURCE...) builds assize-NAME.so, as the target assize-NAME.
function(assize_add_plugin name)
  add_library(assize-${name} MODULE ${ARGN})
  set_target_properties(assize-${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${ASSIZE_PLUGIN_DIR})
  target_link_libraries(assize-${name} PRIVATE Assize::plugin)
endfunction()

# A plugin is found by its folder, so deleting the folder removes it from the build.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
