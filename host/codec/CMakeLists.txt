assize_layer(codec USES core support)
