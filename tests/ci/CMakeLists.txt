assize_program_tests(ci ${CMAKE_CURRENT_SOURCE_DIR})
