# What pip builds: an installation of Assize inside the Python package, and the command that starts it.
cmake_minimum_required(VERSION 3.22)
# No language yet, so that a missing compiler is named with the other packages.
project(AssizeWheel LANGUAGES NONE)

set(ASSIZE_BUILD "" CACHE PATH "A finished build to package. Without one, the source is built.")
set(ASSIZE_ADDITIONS "" CACHE PATH "A folder whose files are added to the installation")
option(ASSIZE_WERROR "Treat compiler warnings as errors" OFF)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)

if(NOT ASSIZE_BUILD)
  execute_process(COMMAND bash -c [[source scripts/lib/packages.sh && echo $(missing_packages "${COMPILE_PACKAGES[@]}")]]
    WORKING_DIRECTORY ${root} OUTPUT_VARIABLE missing OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  if(missing)
    message(FATAL_ERROR "Building Assize needs system packages that are not installed. Run this, then try again:\n"
      "  sudo apt-get update && sudo apt-get install --no-install-recommends ${missing}\n"
      "Without root, install a wheel that scripts/wheel made on another machine.")
  endif()

  # As deep in the source as build/release, so that the two share the compiler's cache.
  set(ASSIZE_BUILD ${root}/build/wheel)
  # An earlier build's cache may name tools that pip has since deleted.
  file(REMOVE ${ASSIZE_BUILD}/CMakeCache.txt)
  execute_process(COMMAND ${CMAKE_COMMAND} --preset release -B ${ASSIZE_BUILD} --log-level=WARNING
    -DASSIZE_WERROR=${ASSIZE_WERROR} WORKING_DIRECTORY ${root} COMMAND_ERROR_IS_FATAL ANY)
  add_custom_target(native ALL COMMAND ${CMAKE_COMMAND} --build ${ASSIZE_BUILD} USES_TERMINAL VERBATIM)
endif()

# Without libcurl, the build leaves out the HTTP plugins and goes on.
file(GLOB plugins RELATIVE ${root}/plugins ${root}/plugins/*/CMakeLists.txt)
list(TRANSFORM plugins REPLACE "/.*" "")
foreach(plugin IN LISTS plugins)
  file(STRINGS ${ASSIZE_BUILD}/cmake_install.cmake installed REGEX "/assize-${plugin}\\.so")
  if(NOT installed)
    message(FATAL_ERROR "The build in ${ASSIZE_BUILD} leaves out the ${plugin} plugin, which the wheel must have. "
      "Install the development files of libcurl 7.87 or later, and build again.")
  endif()
endforeach()

install(CODE "execute_process(COMMAND [[${CMAKE_COMMAND}]] --install [[${ASSIZE_BUILD}]] --strip
  --prefix \${CMAKE_INSTALL_PREFIX} COMMAND_ERROR_IS_FATAL ANY)")
if(ASSIZE_ADDITIONS)
  install(DIRECTORY ${ASSIZE_ADDITIONS}/ DESTINATION .)
endif()

enable_language(C)
configure_file(launcher.c launcher.c @ONLY)
add_executable(assize ${PROJECT_BINARY_DIR}/launcher.c)
install(TARGETS assize DESTINATION ${SKBUILD_SCRIPTS_DIR})
