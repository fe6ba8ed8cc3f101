# The tests that do not depend on the back end.

add_library(trackgen_test_lax_plugin OBJECT)
trackgen_add_unit(trackgen_test_lax_plugin lax pipeline/lax_plugin.cpp query/fused_math.cpp)
target_include_directories(trackgen_test_lax_plugin PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(trackgen_test_lax_plugin PRIVATE trackgen::trackgen)
target_compile_options(trackgen_test_lax_plugin PRIVATE -O2 -ffp-contract=fast $<$<BOOL:${TRACKGEN_ARCH}>:-march=${TRACKGEN_ARCH}>)

list(APPEND course course/test_allocations.cpp course/test_on_teams.cpp course/test_race.cpp course/test_slopes.cpp
  line/test_solver.cpp)
list(APPEND ops ops/test_properties.cpp)
list(APPEND pipeline
  pipeline/test_curriculum.cpp
  pipeline/test_inputs.cpp
  pipeline/test_plugins.cpp
  pipeline/test_settings.cpp
  pipeline/test_tracks.cpp
  pipeline/test_widths.cpp)
set(query
  gates/test_flight.cpp
  pipeline/test_heights.cpp
  query/test_branches.cpp
  query/test_collision.cpp
  query/test_distance_field.cpp
  query/test_fused_math.cpp
  query/test_localize.cpp
  query/test_progress.cpp
  query/test_random_poses.cpp
  query/test_shape_statistics.cpp
  query/test_speed_profile.cpp
  query/test_surface.cpp
  query/test_sweep.cpp)
target_link_libraries(trackgen_tests PRIVATE trackgen_test_lax_plugin trackgen::io)
if(TRACKGEN_ENABLE_VOLUMES)
  list(APPEND query query/test_track_volume.cpp)
  target_sources(trackgen_tests PRIVATE io/test_nvdb.cpp)
  target_link_libraries(trackgen_tests PRIVATE ZLIB::ZLIB)
  set_source_files_properties(io/test_nvdb.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_DEFINITIONS NANOVDB_USE_ZIP COMPILE_OPTIONS "-Wno-array-bounds;-fwrapv") # as in src
endif()
trackgen_add_unit(trackgen_tests generators
  generators/test_any_settings.cpp generators/test_circuit.cpp generators/test_repulsive.cpp)
trackgen_add_unit(trackgen_tests warps exec/test_warp.cpp pipeline/test_gpu_kernels.cpp)
target_sources(trackgen_tests PRIVATE support/fiber_warp.cpp)
set_source_files_properties(support/fiber_warp.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
trackgen_add_unit(trackgen_tests query ${query})
trackgen_add_unit(trackgen_tests env core/test_math.cpp env/test_geometry.cpp env/test_relax.cpp env/test_resample.cpp)
trackgen_add_unit(trackgen_tests io
  io/test_channel_files.cpp io/test_config.cpp io/test_export.cpp io/test_import.cpp io/test_recorder.cpp
  io/test_track_file.cpp)
trackgen_add_test(unit.long ${threads} trackgen_tests "[long]")
set_tests_properties(unit.long PROPERTIES LABELS unsanitized)
trackgen_add_test(warp ${team_threads} trackgen_tests "[warp]")

add_executable(trackgen_full_disk io/full_disk.cpp)
target_link_libraries(trackgen_full_disk PRIVATE trackgen::io HDF5::HDF5)
trackgen_private_options(trackgen_full_disk)
trackgen_add_test(full_disk 1 trackgen_full_disk)
# HDF5 leaks what it fails to close.
set_tests_properties(full_disk PROPERTIES LABELS unsanitized)

# The digest test again, with its own build of the kernels. The library supplies only the rest. CI's lanes between them
# have the other instruction sets.
if(TRACKGEN_TEST_SCALAR AND NOT TRACKGEN_SCALAR)
  list(TRANSFORM TRACKGEN_DIGESTED_KERNELS PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE kernels)
  add_executable(trackgen_digest_scalar)
  trackgen_add_unit(trackgen_digest_scalar scalar_kernels ${kernels})
  target_compile_definitions(trackgen_digest_scalar PRIVATE TRACKGEN_VERSION="test" TRACKGEN_SCALAR)
  target_link_libraries(trackgen_digest_scalar PRIVATE trackgen_test_main trackgen_test_digests)
  set_target_properties(trackgen_digest_scalar PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  trackgen_private_options(trackgen_digest_scalar)
  trackgen_add_test(digest.scalar ${threads} trackgen_digest_scalar)
  set_property(TEST digest.scalar APPEND PROPERTY ENVIRONMENT TRACKGEN_EXPECTED_ISA=scalar)
endif()

add_subdirectory(fuzz)

# test_compiling.py takes its flags from there.
set_target_properties(trackgen PROPERTIES EXPORT_COMPILE_COMMANDS ON)

include(${PROJECT_SOURCE_DIR}/cmake/TrackgenPython.cmake)
trackgen_find_test_python()
if(NOT TRACKGEN_TEST_PYTHON)
  message(FATAL_ERROR "The tests need a python3 with h5py, pytest, scipy and shapely")
endif()

trackgen_test_subjects(subjects program c_interface mpi simulators)
if(TRACKGEN_ENABLE_C AND TRACKGEN_C_TYPE STREQUAL "SHARED" AND TRACKGEN_BUILD_EXAMPLES)
  list(APPEND subjects c_interface)
endif()
if(TRACKGEN_ENABLE_MPI)
  list(APPEND subjects mpi)
  add_executable(trackgen_mpi_tests mpi/test_gather.cpp)
  target_link_libraries(trackgen_mpi_tests PRIVATE trackgen::mpi Catch2::Catch2)
  target_include_directories(trackgen_mpi_tests PRIVATE . ${PROJECT_SOURCE_DIR}/examples)
  trackgen_private_options(trackgen_mpi_tests)
endif()
foreach(subject IN LISTS subjects)
  add_test(NAME program.${subject}
    COMMAND ${TRACKGEN_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/program/test_${subject}.py)
  set_tests_properties(program.${subject} PROPERTIES ENVIRONMENT
    "TRACKGEN_PROGRAM=$<TARGET_FILE:trackgen_program>;TRACKGEN_CMAKE=${CMAKE_COMMAND};TRACKGEN_MPIEXEC=${MPIEXEC_EXECUTABLE}")
  set_property(TEST program.${subject} APPEND PROPERTY ENVIRONMENT CMAKE_GENERATOR=${CMAKE_GENERATOR})
  if(subject MATCHES "^(c_interface|project|compiling|spack|dev|clusters|tracks|circuits)$")
    # Python cannot load a sanitized library. The others check the sources, or audit many tracks.
    set_tests_properties(program.${subject} PROPERTIES LABELS unsanitized)
  endif()
endforeach()
