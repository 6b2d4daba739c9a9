pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
assize_layer(support LIBRARIES OpenSSL::Crypto PkgConfig::UTF8PROC)
target_link_libraries(assize-support PUBLIC Assize::json fmt::fmt)
target_compile_definitions(assize-support PUBLIC ASSIZE_VERSION="${PROJECT_VERSION}")
target_compile_options(assize-support PRIVATE $<$<CONFIG:Release>:-O3>) # vectorises the loops over text
