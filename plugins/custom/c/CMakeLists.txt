cmake_minimum_required(VERSION 3.22)
project(my-judge LANGUAGES C)

find_package(Assize REQUIRED)
assize_add_plugin(my-judge plugin.c)

enable_testing()
add_subdirectory(test)
