# These run in an environment of their own, which has pandas, Jupyter and the rest of requirements.txt.
set(TEST_RUNNER ${CMAKE_CURRENT_SOURCE_DIR}/pytest)
assize_program_tests(python ${CMAKE_CURRENT_SOURCE_DIR})
