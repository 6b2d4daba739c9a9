find_library(LIBCSV csv REQUIRED)
find_package(pugixml REQUIRED)
assize_layer(report USES core support codec LIBRARIES ${LIBCSV} OpenSSL::Crypto pugixml::pugixml)

file(GLOB pages CONFIGURE_DEPENDS pages/*)
assize_embed(assize-report page_files ${CMAKE_CURRENT_SOURCE_DIR}/pages ${pages})
