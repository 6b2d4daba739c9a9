find_library(BOOST_CONTEXT NAMES libboost_context.a boost_context REQUIRED)
assize_layer(worker USES support lanes LIBRARIES Boost::headers ${BOOST_CONTEXT} Threads::Threads ${CMAKE_DL_LIBS}
  APART loaded_plugin.cpp)
target_compile_definitions(assize-worker PRIVATE BOOST_DLL_USE_STD_FS)
