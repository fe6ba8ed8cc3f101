# The tests that do not depend on the back end.

add_library(trackgen_test_lax_plugin OBJECT pipeline/lax_plugin.cpp)
target_link_libraries(trackgen_test_lax_plugin PRIVATE trackgen::trackgen)
target_compile_options(trackgen_test_lax_plugin PRIVATE -O2 -ffp-contract=fast $<$<BOOL:${TRACKGEN_ARCH}>:-march=${TRACKGEN_ARCH}>)

target_sources(trackgen_tests PRIVATE
  $<TARGET_OBJECTS:trackgen_test_lax_plugin>
  core/test_math.cpp
  env/test_geometry.cpp
  env/test_relax.cpp
  env/test_resample.cpp
  generators/test_any_settings.cpp
  generators/test_circuit.cpp
  generators/test_repulsive.cpp
  io/test_config.cpp
  io/test_export.cpp
  io/test_import.cpp
  io/test_track_file.cpp
  ops/test_properties.cpp
  pipeline/test_inputs.cpp
  pipeline/test_plugins.cpp
  pipeline/test_settings.cpp
  pipeline/test_teams.cpp
  pipeline/test_tracks.cpp
  pipeline/test_widths.cpp
  query/test_branches.cpp
  query/test_collision.cpp
  query/test_distance_field.cpp
  query/test_localize.cpp
  query/test_progress.cpp
  query/test_shape_statistics.cpp)
target_link_libraries(trackgen_tests PRIVATE trackgen::io)
if(TRACKGEN_ENABLE_VOLUMES)
  target_sources(trackgen_tests PRIVATE io/test_nvdb.cpp query/test_track_volume.cpp)
  target_link_libraries(trackgen_tests PRIVATE ZLIB::ZLIB)
  set_property(SOURCE io/test_nvdb.cpp PROPERTY COMPILE_DEFINITIONS NANOVDB_USE_ZIP)
  set_property(SOURCE io/test_nvdb.cpp PROPERTY COMPILE_OPTIONS -Wno-array-bounds -fwrapv) # as in src
endif()
if(team_threads EQUAL 4)
  trackgen_add_test(teams 4 trackgen_tests "[teams]")
endif()

# The digest test again, with its own build of the kernels. The library supplies only the rest.
function(trackgen_test_isa isa arch feature)
  include(CheckCXXSourceRuns)
  check_cxx_source_runs("int main() { return __builtin_cpu_supports(\"${feature}\") ? 0 : 1; }" TRACKGEN_RUNS_${feature})
  if(NOT TRACKGEN_RUNS_${feature})
    message(WARNING "This processor lacks ${feature}, so the ${isa} kernels are not tested")
    return()
  endif()
  # The library itself may be that build already.
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_FLAGS -march=${TRACKGEN_ARCH})
  if(TRACKGEN_ARCH AND isa STREQUAL "avx512")
    check_cxx_source_compiles("int main() { return __AVX512F__; }" TRACKGEN_BUILT_FOR_AVX512)
    if(TRACKGEN_BUILT_FOR_AVX512)
      set_property(TEST digest APPEND PROPERTY ENVIRONMENT TRACKGEN_EXPECTED_ISA=${isa})
      return()
    endif()
  endif()
  set(kernels course/builtin.cpp fields/texture_kernels.cpp query/batched.cpp query/distance_field.cpp)
  list(TRANSFORM kernels PREPEND ${PROJECT_SOURCE_DIR}/src/)
  add_executable(trackgen_digest_${isa} ${kernels})
  target_compile_definitions(trackgen_digest_${isa} PRIVATE TRACKGEN_VERSION="test"
    $<$<STREQUAL:${isa},scalar>:TRACKGEN_SCALAR>)
  target_link_libraries(trackgen_digest_${isa} PRIVATE trackgen_test_main trackgen_test_digests)
  set_target_properties(trackgen_digest_${isa} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  trackgen_private_options(trackgen_digest_${isa} ARCH ${arch})
  trackgen_add_test(digest.${isa} ${threads} trackgen_digest_${isa})
  set_property(TEST digest.${isa} APPEND PROPERTY ENVIRONMENT TRACKGEN_EXPECTED_ISA=${isa})
endfunction()

# A Kokkos that sets the instruction set itself would override these.
get_target_property(kokkos_flags Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
if(TRACKGEN_TEST_EACH_ISA AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64" AND NOT TRACKGEN_SCALAR
   AND NOT kokkos_flags MATCHES "-march|-mavx")
  trackgen_test_isa(scalar x86-64 sse2)
  trackgen_test_isa(sse2 x86-64 sse2)
  trackgen_test_isa(avx2 x86-64-v3 avx2)
  trackgen_test_isa(avx512 x86-64-v4 avx512vl)
endif()

add_subdirectory(fuzz)

# test_compiling.py takes its flags from there.
set_target_properties(trackgen PROPERTIES EXPORT_COMPILE_COMMANDS ON)

include(${PROJECT_SOURCE_DIR}/cmake/TrackgenPython.cmake)
trackgen_find_test_python()
if(NOT TRACKGEN_TEST_PYTHON)
  message(FATAL_ERROR "The tests need a python3 with h5py, pytest, scipy and shapely")
endif()

set(subjects generate bad_input tracks circuits gallery merge drive import export project compiling spack)
if(TRACKGEN_ENABLE_C AND TRACKGEN_C_TYPE STREQUAL "SHARED" AND TRACKGEN_BUILD_EXAMPLES)
  list(APPEND subjects c_interface)
endif()
if(TRACKGEN_ENABLE_MPI)
  list(APPEND subjects mpi)
  add_executable(trackgen_mpi_tests mpi/test_gather.cpp)
  target_link_libraries(trackgen_mpi_tests PRIVATE trackgen::mpi Catch2::Catch2)
  target_include_directories(trackgen_mpi_tests PRIVATE .)
  trackgen_private_options(trackgen_mpi_tests)
endif()
foreach(subject IN LISTS subjects)
  add_test(NAME program.${subject}
    COMMAND ${TRACKGEN_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/program/test_${subject}.py)
  set_tests_properties(program.${subject} PROPERTIES ENVIRONMENT
    "TRACKGEN_PROGRAM=$<TARGET_FILE:trackgen_program>;TRACKGEN_CMAKE=${CMAKE_COMMAND};TRACKGEN_MPIEXEC=${MPIEXEC_EXECUTABLE}")
  if(subject STREQUAL "c_interface")
    # Python cannot load a sanitized library.
    set_tests_properties(program.${subject} PROPERTIES LABELS unsanitized)
  endif()
endforeach()
