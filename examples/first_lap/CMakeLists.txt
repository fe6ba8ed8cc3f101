cmake_minimum_required(VERSION 3.21)
project(first_lap LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF) # as Kokkos asks

find_package(trackgen 0.1 REQUIRED)

add_executable(first_lap main.cpp)
target_link_libraries(first_lap PRIVATE trackgen::trackgen)
