assize_layer(project USES core support LIBRARIES tomlplusplus::tomlplusplus)
