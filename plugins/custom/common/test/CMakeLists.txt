# A copy, because judging writes beside the configuration.
configure_file(assize.toml . COPYONLY)

add_test(NAME conforms COMMAND Assize::assize plugin check $<TARGET_FILE:assize-my-judge> --judge main)

foreach(name cases pairs)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -DASSIZE=$<TARGET_FILE:Assize::assize>
    -DDATA=${CMAKE_CURRENT_SOURCE_DIR}/${name}.jsonl -DRUN=${name}-run -P ${CMAKE_CURRENT_SOURCE_DIR}/scores.cmake)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ASSIZE_PLUGIN_PATH=$<TARGET_FILE_DIR:assize-my-judge>)
endforeach()
