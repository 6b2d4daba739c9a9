assize_layer(run USES core support codec project lanes judging evidence calibration report)

# What `assize init` writes.
file(GLOB rubrics CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rubrics/*.toml)
assize_embed(assize-run rubric_files ${PROJECT_SOURCE_DIR}/rubrics ${rubrics})
file(GLOB_RECURSE starters CONFIGURE_DEPENDS starter/*.toml starter/*.jsonl)
assize_embed(assize-run starter_files ${CMAKE_CURRENT_SOURCE_DIR}/starter ${starters})
