include(CMakeDependentOption)
cmake_dependent_option(TRACKGEN_TEST_ALL "Add the tests that do not depend on the back end, which need Python" ON
  "TRACKGEN_BUILD_PROGRAM;NOT TRACKGEN_GPU" OFF)
option(TRACKGEN_TEST_EACH_ISA "Build and test the kernels for each instruction set of this processor" ON)

find_package(Catch2 3 REQUIRED)

# The library has the optimised kernels. This halves the time that the tests take to compile.
string(REPLACE "-O3" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_library(trackgen_test_main OBJECT support/main.cpp)
target_include_directories(trackgen_test_main PUBLIC . ${PROJECT_SOURCE_DIR}/examples)
target_compile_definitions(trackgen_test_main PUBLIC TRACKGEN_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(trackgen_test_main PUBLIC trackgen::trackgen Catch2::Catch2)
trackgen_private_options(trackgen_test_main)

# Several programs check these.
add_library(trackgen_test_digests OBJECT course/test_digests.cpp fields/test_digests.cpp pipeline/test_digests.cpp)
target_link_libraries(trackgen_test_digests PRIVATE trackgen_test_main)
trackgen_private_options(trackgen_test_digests)

add_executable(trackgen_tests
  course/test_course.cpp
  exec/test_launch.cpp
  exec/test_rollout.cpp
  fields/test_texture_conformance.cpp
  fields/test_textures.cpp
  generators/test_conformance.cpp
  ops/test_conformance.cpp
  ops/test_contracts.cpp
  pipeline/test_seeds.cpp)
trackgen_private_options(trackgen_tests)
if(TRACKGEN_GPU)
  target_sources(trackgen_tests PRIVATE ops/test_properties.cpp pipeline/test_cuda_graph.cpp)
else()
  target_sources(trackgen_tests PRIVATE ops/on_teams.cpp)
endif()
if(TRACKGEN_ENABLE_VOLUMES)
  target_sources(trackgen_tests PRIVATE fields/test_volume_conformance.cpp fields/test_volumes.cpp)
  target_link_libraries(trackgen_tests PRIVATE trackgen::volumes)
endif()
if(TRACKGEN_ENABLE_C)
  target_sources(trackgen_tests PRIVATE c/test_interface.cpp c/test_queries.cpp)
  target_link_libraries(trackgen_tests PRIVATE trackgen::c)
endif()
target_link_libraries(trackgen_tests PRIVATE trackgen_test_main trackgen_test_digests nlohmann_json::nlohmann_json)

function(trackgen_add_test name threads)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "KOKKOS_NUM_THREADS=${threads};OMP_WAIT_POLICY=passive")
endfunction()

set(threads 1)
set(team_threads 1)
if(Kokkos_ENABLE_OPENMP OR Kokkos_ENABLE_THREADS OR Kokkos_ENABLE_PTHREAD)
  set(threads 2)
  set(team_threads 4)
  trackgen_add_test(digest.one_thread 1 trackgen_tests "[digest]")
endif()
trackgen_add_test(digest ${threads} trackgen_tests "[digest]")
trackgen_add_test(conformance.generators ${team_threads} trackgen_tests "[conformance][generators]")
trackgen_add_test(conformance.ops ${team_threads} trackgen_tests "[conformance][ops]")
trackgen_add_test(conformance.fields ${threads} trackgen_tests "[conformance][fields]")
set_tests_properties(conformance.generators conformance.ops conformance.fields PROPERTIES LABELS conformance)
trackgen_add_test(tools ${threads} trackgen_tests "[tools]")
trackgen_add_test(ops ${team_threads} trackgen_tests "[ops]~[conformance]")
trackgen_add_test(unit ${threads} trackgen_tests "~[conformance]~[digest]~[teams]~[ops]~[tools]~[graph]")
if(TRACKGEN_GPU STREQUAL "CUDA")
  trackgen_add_test(cuda_graph 1 trackgen_tests "[graph]")
endif()

if(TRACKGEN_INSTALL)
  add_subdirectory(package)
endif()
if(TRACKGEN_TEST_ALL)
  include(AllTests.cmake)
endif()
