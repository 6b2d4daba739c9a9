assize_program_tests(upgrade ${CMAKE_CURRENT_SOURCE_DIR})
