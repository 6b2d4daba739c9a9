find_library(LIBCSV csv REQUIRED)
find_package(pugixml REQUIRED)
assize_layer(report USES core support LIBRARIES ${LIBCSV} pugixml::pugixml)
