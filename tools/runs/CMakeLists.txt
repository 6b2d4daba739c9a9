assize_layer(runs USES core support project lanes graders records engine config adapters import analysis reports
  inputs labelling studies)
