assize_layer(studies USES core support records engine console config import analysis reports inputs)
