assize_layer(run USES core support project lanes judging evidence calibration report)
