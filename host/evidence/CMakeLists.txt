assize_layer(evidence USES core support LIBRARIES SQLite::SQLite3)
