cmake_minimum_required(VERSION 3.22)
project(my-judge LANGUAGES CXX)

find_package(Assize REQUIRED)
assize_add_plugin(my-judge plugin.cpp)

enable_testing()
add_subdirectory(test)
