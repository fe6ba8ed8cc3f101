trackgen_add_library(trackgen trackgen core
  core/check.cpp
  core/start.cpp
  core/text.cpp
  course/course.cpp
  course/drive.cpp
  exec/launch.cpp
  fields/texture.cpp
  fields/texture_kernels.cpp
  generators/builtin.cpp
  io/pending_file.cpp
  ops/ops.cpp
  pipeline/builtin_stages.cpp
  pipeline/catalog.cpp
  pipeline/checks.cpp
  pipeline/env_inputs.cpp
  pipeline/parameters.cpp
  pipeline/presets.cpp
  pipeline/registry.cpp
  pipeline/road_plan.cpp
  pipeline/runners.cpp
  pipeline/settings.cpp
  pipeline/workers.cpp
  query/batched.cpp
  query/border_index.cpp
  query/distance_field.cpp
  query/options.cpp
  track/channels.cpp
  track/status.cpp)
target_compile_features(trackgen PUBLIC cxx_std_17)
target_compile_definitions(trackgen
  PUBLIC $<$<BOOL:${TRACKGEN_SCALAR}>:TRACKGEN_SCALAR>
  PRIVATE TRACKGEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(trackgen PUBLIC Kokkos::kokkos ${TRACKGEN_KOKKOS_KERNELS} ${TRACKGEN_XSIMD})

if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND NOT TRACKGEN_GPU)
  # Or clang divides two numbers in a vector whose other lanes are 0, and a host code's traps go off.
  set_property(SOURCE course/drive.cpp fields/texture_kernels.cpp fields/volume_kernels.cpp query/batched.cpp
    query/distance_field.cpp PROPERTY COMPILE_OPTIONS -ffp-exception-behavior=maytrap)
endif()

# nvcc cannot compile toml++ or NanoVDB's builder. This tells Kokkos' wrapper to call the host's compiler.
get_property(nvcc GLOBAL PROPERTY TRACKGEN_USES_NVCC)
set(host_only $<$<BOOL:${nvcc}>:--host-only>)

# Compiles the target's sources of one folder as one. Where each is small, their headers are most of the time.
function(trackgen_unite target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # g++ takes an included source for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

if(TRACKGEN_ENABLE_IO OR TRACKGEN_ENABLE_C)
  trackgen_add_library(trackgen_config config config io/config.cpp io/unicode.cpp)
  target_link_libraries(trackgen_config PUBLIC trackgen::trackgen PRIVATE ICU::uc)
  # Only toml++'s headers are used, since its compiled library writes 0.1 as 0.10000000000000001.
  target_include_directories(trackgen_config SYSTEM PRIVATE
    $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(trackgen_config PRIVATE TOML_FLOAT_CHARCONV=1)
  # -O1 for the time that they take to compile. See formatted() for the cast.
  target_compile_options(trackgen_config PRIVATE ${host_only} $<$<CONFIG:Release>:-O1> -fno-sanitize=float-cast-overflow)
endif()

if(TRACKGEN_ENABLE_VOLUMES)
  set(builders fields/grid.cpp io/nvdb_file.cpp io/nvdb_grid.cpp)
  trackgen_add_library(trackgen_volumes volumes volumes
    ${builders} fields/volume.cpp fields/volume_kernels.cpp query/track_volume.cpp)
  target_link_libraries(trackgen_volumes PUBLIC trackgen::trackgen trackgen::nanovdb PRIVATE ZLIB::ZLIB Threads::Threads)
  target_compile_definitions(trackgen_volumes PRIVATE NANOVDB_USE_ZIP)
  # As C++20, g++ 12 warns falsely about NanoVDB's vector of threads.
  set_property(SOURCE ${builders} PROPERTY COMPILE_OPTIONS ${host_only} -Wno-array-bounds)
  # NanoVDB adds 1 to the greatest voxel for a bounding box, which may be the greatest int.
  set_property(SOURCE fields/grid.cpp APPEND PROPERTY COMPILE_OPTIONS -fwrapv)
endif()

if(TRACKGEN_ENABLE_IO)
  trackgen_add_library(trackgen_io io io
    io/frame.cpp
    io/gallery.cpp
    io/png.cpp
    io/svg.cpp
    io/track.cpp
    io/track_stream.cpp
    io/table/h5.cpp
    io/table/track_reader.cpp
    io/table/track_writer.cpp)
  target_link_libraries(trackgen_io PUBLIC trackgen::config PRIVATE HDF5::HDF5 PNG::PNG Threads::Threads)
  target_link_libraries(trackgen_io PRIVATE pugixml::pugixml ${TRACKGEN_YAML_CPP})
  target_link_libraries(trackgen_io PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
  include(io/import/sources.cmake)
  include(io/export/sources.cmake)
  trackgen_unite(trackgen_io)
endif()

if(TRACKGEN_ENABLE_C)
  set(type STATIC)
  if(TRACKGEN_C_SHARED OR BUILD_SHARED_LIBS)
    set(type SHARED)
  endif()
  set(TRACKGEN_C_TYPE ${type} PARENT_SCOPE)
  trackgen_add_library(trackgen_c c c ${type} c/queries.cpp c/trackgen.cpp)
  target_compile_definitions(trackgen_c PRIVATE TRACKGEN_VERSION="${PROJECT_VERSION}")
  if(type STREQUAL "SHARED")
    target_link_libraries(trackgen_c PRIVATE $<BUILD_INTERFACE:trackgen::config>)
  else()
    target_link_libraries(trackgen_c PRIVATE trackgen::config)
  endif()
endif()

if(TRACKGEN_ENABLE_MPI)
  trackgen_add_library(trackgen_mpi mpi mpi mpi/gather.cpp mpi/parcel.cpp mpi/ranks.cpp)
  target_link_libraries(trackgen_mpi PUBLIC trackgen::io MPI::MPI_CXX)
endif()

if(TRACKGEN_BUILD_PROGRAM)
  add_library(trackgen_cli STATIC
    cli/arguments.cpp
    cli/drive.cpp
    cli/export.cpp
    cli/files.cpp
    cli/generate.cpp
    cli/import.cpp
    cli/info.cpp
    cli/merge.cpp
    cli/program.cpp
    cli/shapes.cpp
    cli/signals.cpp
    cli/summary.cpp)
  target_link_libraries(trackgen_cli PUBLIC trackgen::io PRIVATE CLI11::CLI11 HDF5::HDF5 nlohmann_json::nlohmann_json)
  trackgen_private_options(trackgen_cli)
  trackgen_unite(trackgen_cli)

  trackgen_add_program(trackgen_program trackgen cli/main.cpp)
  target_link_libraries(trackgen_program PRIVATE trackgen_cli)
  if(TRACKGEN_ENABLE_MPI)
    trackgen_add_program(trackgen_mpi_program trackgen-mpi cli/mpi_main.cpp)
    target_link_libraries(trackgen_mpi_program PRIVATE trackgen_cli trackgen::mpi)
  endif()
endif()
