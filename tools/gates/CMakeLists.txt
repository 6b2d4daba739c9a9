pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
assize_layer(gates USES core support project graders records engine console config adapters analysis reports inputs
  LIBRARIES tomlplusplus::tomlplusplus PkgConfig::RE2 APART required_key.cpp)
