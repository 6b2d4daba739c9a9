find_package(simdjson REQUIRED)
add_library(assize-json STATIC json/parse.cpp json/value.cpp json/write.cpp)
add_library(Assize::json ALIAS assize-json)
target_link_libraries(assize-json PUBLIC Assize::plugin PRIVATE simdjson::simdjson)
