add_library(trackgen
  core/check.cpp
  core/text.cpp
  course/builtin.cpp
  course/presets.cpp
  ops/ops.cpp
  pipeline/env_inputs.cpp
  pipeline/parameters.cpp
  pipeline/road_plan.cpp
  pipeline/row_kernel.cpp
  pipeline/settings.cpp
  track/status.cpp)
add_library(trackgen::trackgen ALIAS trackgen)
target_compile_features(trackgen PUBLIC cxx_std_17)
target_include_directories(trackgen PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_definitions(trackgen
  PUBLIC $<$<BOOL:${TRACKGEN_SCALAR}>:TRACKGEN_SCALAR>
  PRIVATE TRACKGEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(trackgen PUBLIC Kokkos::kokkos ${TRACKGEN_KOKKOS_KERNELS} xsimd)
trackgen_private_options(trackgen)

if(TRACKGEN_ENABLE_IO)
  add_library(trackgen_io
    io/config.cpp
    io/gallery.cpp
    io/h5.cpp
    io/pending_file.cpp
    io/png.cpp
    io/svg.cpp
    io/track_reader.cpp
    io/track_writer.cpp)
  add_library(trackgen::io ALIAS trackgen_io)
  target_link_libraries(trackgen_io PUBLIC trackgen::trackgen PRIVATE HDF5::HDF5 PNG::PNG tomlplusplus::tomlplusplus)
  trackgen_private_options(trackgen_io)
endif()

if(TRACKGEN_BUILD_PROGRAM)
  add_executable(trackgen_program
    cli/generate.cpp
    cli/info.cpp
    cli/main.cpp
    cli/signals.cpp
    cli/summary.cpp
    cli/track_stream.cpp)
  set_target_properties(trackgen_program PROPERTIES OUTPUT_NAME trackgen RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(trackgen_program PRIVATE
    trackgen::io CLI11::CLI11 HDF5::HDF5 nlohmann_json::nlohmann_json Threads::Threads)
  trackgen_private_options(trackgen_program)
endif()
