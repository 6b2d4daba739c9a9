if(TARGET assize-openai AND TARGET assize-command)
  assize_program_tests(soak ${CMAKE_CURRENT_SOURCE_DIR})
endif()
