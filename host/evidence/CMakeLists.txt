assize_layer(evidence USES core support codec LIBRARIES SQLite::SQLite3)
