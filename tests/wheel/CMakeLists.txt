# pip compiles the source again. That is quick only when the compiler's cache has this same build.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT ASSIZE_SANITIZE
   AND TARGET assize-anthropic AND TARGET assize-command AND TARGET assize-openai)
  assize_program_tests(wheel ${CMAKE_CURRENT_SOURCE_DIR})
endif()
