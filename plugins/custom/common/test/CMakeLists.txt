# A copy, because judging writes beside the configuration.
configure_file(assize.toml . COPYONLY)
configure_file(cases.jsonl . COPYONLY)

add_test(NAME conforms COMMAND Assize::assize plugin check $<TARGET_FILE:assize-my-judge> --judge main)
add_test(NAME scores
  COMMAND ${CMAKE_COMMAND} -DASSIZE=$<TARGET_FILE:Assize::assize> -P ${CMAKE_CURRENT_SOURCE_DIR}/scores.cmake)
set_tests_properties(scores PROPERTIES ENVIRONMENT ASSIZE_PLUGIN_PATH=$<TARGET_FILE_DIR:assize-my-judge>)
