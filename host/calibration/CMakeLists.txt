assize_layer(calibration USES core support codec)
