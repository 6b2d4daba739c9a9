pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
assize_layer(inputs USES core support project checks engine console config import reports LIBRARIES PkgConfig::RE2)

file(GLOB rubrics CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rubrics/*.toml)
assize_embed(assize-inputs rubric_files ${PROJECT_SOURCE_DIR}/rubrics ${rubrics})
