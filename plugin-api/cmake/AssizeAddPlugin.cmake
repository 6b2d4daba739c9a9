# assize_add_plugin(NAME SOURCE...) builds the adapter NAME: the file assize-NAME.so, as the target assize-NAME.
function(assize_add_plugin name)
  add_library(assize-${name} MODULE ${ARGN})
  target_link_libraries(assize-${name} PRIVATE Assize::plugin)

  # The worker has libraries of its own, whose symbols must never stand in for those linked into a plugin.
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map)
  target_link_options(assize-${name} PRIVATE "LINKER:--version-script=${exports}")
  set_target_properties(assize-${name} PROPERTIES
    PREFIX "" LINK_DEPENDS ${exports} C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)

  if(CMAKE_CXX_COMPILER_LOADED)
    target_compile_features(assize-${name} PRIVATE cxx_std_17)
  endif()
endfunction()
