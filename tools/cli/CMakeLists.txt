pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
assize_layer(cli USES core support graders records engine worker console batches config adapters import analysis
  reports warnings inputs labelling studies gates runs
  LIBRARIES PkgConfig::RE2 APART command_line.cpp)
target_include_directories(assize-cli SYSTEM PRIVATE ${CLI11_HEADERS})

# What `assize init` writes.
file(GLOB_RECURSE starters CONFIGURE_DEPENDS starter/*.toml starter/*.jsonl)
assize_embed(assize-cli starter_files ${CMAKE_CURRENT_SOURCE_DIR}/starter ${starters})

add_executable(assize main.cpp)
set_target_properties(assize PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ASSIZE_BIN_DIR})
if(NOT ASSIZE_SANITIZE) # the sanitizers bring an allocator of their own
  pkg_check_modules(JEMALLOC REQUIRED IMPORTED_TARGET jemalloc)
  target_link_libraries(assize PRIVATE PkgConfig::JEMALLOC)
endif()
target_link_libraries(assize PRIVATE assize-cli)
