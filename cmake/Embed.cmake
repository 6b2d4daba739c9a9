# assize_embed(TARGET FUNCTION BASE_DIR FILE...) compiles text files into TARGET. The generated
#   std::span<const assize::EmbeddedFile> assize::FUNCTION();
# lists them by their paths under BASE_DIR. Editing one of the files reconfigures the build.
function(assize_embed target function base_dir)
  set(entries "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} content)
    file(RELATIVE_PATH name ${base_dir} ${file})
    string(APPEND entries "      {\"${name}\", R\"assize_embed(${content})assize_embed\"},\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${source} @ONLY)
  target_sources(${target} PRIVATE ${source})
endfunction()
