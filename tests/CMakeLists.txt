find_package(Catch2 QUIET)
find_program(PYTEST NAMES pytest-3 pytest)
if(NOT Catch2_FOUND OR NOT PYTEST)
  message(STATUS "No tests: they need Catch2 and pytest, which scripts/test installs")
  return()
endif()

add_custom_target(tests)

# assize_unit_tests(NAME LABEL FOLDER LIBRARY...) makes FOLDER's C++ files one Catch2 program, test-NAME.
function(assize_unit_tests name label folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test-${name} ${sources})
  target_include_directories(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support)
  target_compile_options(test-${name} PRIVATE -O0)
  target_link_libraries(test-${name} PRIVATE ${ARGN} Catch2::Catch2WithMain)
  add_dependencies(tests test-${name})
  add_test(NAME ${label}/${name} COMMAND test-${name})
  set_tests_properties(${label}/${name} PROPERTIES LABELS ${label} TIMEOUT 300)
endfunction()

# assize_program_tests(LABEL FOLDER) runs each of FOLDER's pytest files against the built executable.
function(assize_program_tests label folder)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/test_*.py)
  foreach(file IN LISTS files)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/tests ${file})
    add_test(NAME ${name} COMMAND ${PYTEST} -q ${file} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 900 ENVIRONMENT
      "ASSIZE_BUILD=${PROJECT_BINARY_DIR};ASSIZE_SANITIZE=${ASSIZE_SANITIZE};PYTHONDONTWRITEBYTECODE=1")
  endforeach()
endfunction()

foreach(layer support core project lanes judging evidence calibration report)
  assize_unit_tests(${layer} required ${CMAKE_CURRENT_SOURCE_DIR}/required/${layer} assize-${layer})
endforeach()
file(GLOB judging_data CONFIGURE_DEPENDS required/judging/data/*.jsonl)
assize_embed(test-judging judging_data ${CMAKE_CURRENT_SOURCE_DIR}/required/judging/data ${judging_data})
assize_program_tests(required ${CMAKE_CURRENT_SOURCE_DIR}/required)

# Each other suite describes itself.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
