find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(tomlplusplus REQUIRED)
# Every CLI11 release is header-only by default, and Debian's older ones have no CMake package.
find_path(CLI11_HEADERS CLI/CLI.hpp REQUIRED)

foreach(layer worker console batches config adapters import analysis reports warnings
    inputs labelling studies gates runs cli plugin)
  add_subdirectory(${layer})
endforeach()
