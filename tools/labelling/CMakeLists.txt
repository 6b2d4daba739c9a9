assize_layer(labelling USES core support project grading records engine console import analysis reports inputs)
