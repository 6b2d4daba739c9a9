assize_layer(core LIBRARIES Boost::headers)
