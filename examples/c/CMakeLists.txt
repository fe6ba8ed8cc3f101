# A project of its own, with two C programs and, if there is a compiler for it, a Fortran one.
cmake_minimum_required(VERSION 3.21)
project(tracks LANGUAGES C CXX) # CXX links a static trackgen::c, and a shared one does not need it

if(NOT TARGET trackgen::c)
  find_package(trackgen REQUIRED COMPONENTS c)
endif()

add_executable(tracks_c tracks.c)
target_link_libraries(tracks_c PRIVATE trackgen::c)
add_executable(race_c race.c)
target_link_libraries(race_c PRIVATE trackgen::c)

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_executable(tracks_fortran tracks.f90)
  target_link_libraries(tracks_fortran PRIVATE trackgen::c)
endif()
