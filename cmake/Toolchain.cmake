option(ASSIZE_WERROR "Treat compiler warnings as errors" OFF)
set(ASSIZE_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of an installation.
set(ASSIZE_PLUGIN_FOLDER lib/assize/plugins)
set(ASSIZE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(ASSIZE_PLUGIN_DIR ${PROJECT_BINARY_DIR}/${ASSIZE_PLUGIN_FOLDER})

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let every checkout share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
add_compile_options(-fno-plt)
add_link_options(LINKER:--as-needed)
if(ASSIZE_WERROR)
  add_compile_options(-Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports overlapping copies inside std::string that cannot happen (GCC bug 105329).
  add_compile_options(-Wno-restrict)
endif()
if(ASSIZE_SANITIZE)
  add_compile_options(-fsanitize=${ASSIZE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ASSIZE_SANITIZE})
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND ASSIZE_SANITIZE MATCHES undefined)
    # GCC describes every use of a pointer in a global, and each start would relocate and register 75 MB of them.
    # A null pointer still crashes, and the fuzzers' build keeps these checks.
    add_compile_options(-fno-sanitize=null,alignment,vptr,pointer-overflow)
    add_link_options($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-no-pie>)
  endif()
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
