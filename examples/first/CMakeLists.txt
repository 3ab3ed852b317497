cmake_minimum_required(VERSION 3.22)
project(first LANGUAGES CXX)

find_package(netfray 0.1 REQUIRED)

add_executable(first first.cpp)
target_link_libraries(first PRIVATE netfray::netfray)
