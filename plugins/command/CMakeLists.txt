assize_add_plugin(command child.cpp command.cpp exchange.cpp)
target_link_libraries(assize-command PRIVATE Assize::json)
