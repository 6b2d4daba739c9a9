find_package(Catch2 QUIET)
# Looked up anew each time: the system's pytest, which has the tests' packages, may be installed later.
find_program(TEST_RUNNER NAMES pytest-3 pytest NO_CACHE)
if(NOT Catch2_FOUND OR NOT TEST_RUNNER)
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
  assize_unity(test-${name})
  target_include_directories(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support)
  target_compile_options(test-${name} PRIVATE -O0)
  target_link_libraries(test-${name} PRIVATE ${ARGN} Catch2::Catch2WithMain)
  add_dependencies(tests test-${name})
  add_test(NAME ${label}/${name} COMMAND test-${name})
  set_tests_properties(${label}/${name} PROPERTIES LABELS ${label} TIMEOUT 300)
endfunction()

# assize_pytest(NAME LABEL ARGUMENT...) runs pytest against the built executable.
function(assize_pytest name label)
  if(NOT TARGET assize)
    return()
  endif()
  set(installation ${PROJECT_BINARY_DIR})
  if(label STREQUAL required)
    set(installation ${PROJECT_BINARY_DIR}/bare)
  endif()
  add_test(NAME ${name} COMMAND ${TEST_RUNNER} -q ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 900 ENVIRONMENT
    "ASSIZE_BUILD=${installation};ASSIZE_SANITIZE=${ASSIZE_SANITIZE};PYTHONDONTWRITEBYTECODE=1")
endfunction()

# assize_program_tests(LABEL FOLDER) makes each of FOLDER's pytest files a test.
function(assize_program_tests label folder)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/test_*.py)
  foreach(file IN LISTS files)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/tests ${file})
    assize_pytest(${name} ${label} ${file})
  endforeach()
endfunction()

# The required suite gets an installation with the fake plugin alone, which shows that it needs no other.
if(TARGET assize)
  set(bare ${PROJECT_BINARY_DIR}/bare)
  add_custom_command(OUTPUT ${bare}/bin/assize DEPENDS assize assize-plugin assize-fake
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${ASSIZE_BIN_DIR} ${bare}/bin
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:assize-fake> ${bare}/${ASSIZE_PLUGIN_FOLDER}/assize-fake.so)
  add_custom_target(bare-installation DEPENDS ${bare}/bin/assize)
  add_dependencies(tests bare-installation)
endif()

# A folder of required/ tests the layer of its name.
file(GLOB layers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/required required/*/*_test.cpp)
list(TRANSFORM layers REPLACE "/.*" "")
list(REMOVE_DUPLICATES layers)
foreach(layer IN LISTS layers)
  if(TARGET assize-${layer})
    assize_unit_tests(${layer} required ${CMAKE_CURRENT_SOURCE_DIR}/required/${layer} assize-${layer})
  endif()
endforeach()
if(TARGET test-warnings)
  file(GLOB warnings_data CONFIGURE_DEPENDS required/warnings/data/*.jsonl)
  assize_embed(test-warnings warnings_data ${CMAKE_CURRENT_SOURCE_DIR}/required/warnings/data ${warnings_data})
endif()
assize_program_tests(required ${CMAKE_CURRENT_SOURCE_DIR}/required)

# Each other suite describes itself.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
