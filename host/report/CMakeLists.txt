assize_layer(report USES core support)
