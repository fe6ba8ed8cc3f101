# The tuned kernels. The tests compile the first two lists again without SIMD, with the course's.
set(stages generators/builtin.cpp pipeline/builtin_stages.cpp)
set(queries fields/texture_kernels.cpp query/batched.cpp query/border_index.cpp query/distance_field.cpp
  course/flight_kernel.cpp gates/batched.cpp query/height_field.cpp query/surface.cpp line/queries.cpp vehicle/batched.cpp)
set(TRACKGEN_DIGESTED_KERNELS ${stages} ${queries} course/kernel.cpp line/kernel.cpp PARENT_SCOPE)
set(launchers core/call.cpp exec/launch.cpp io/gates.cpp io/track.cpp pipeline/runners.cpp pipeline/workers.cpp)
set(setup
  core/check.cpp
  core/start.cpp
  core/text.cpp
  course/records.cpp
  course/rules.cpp
  fields/texture.cpp
  io/flush.cpp
  io/pending_file.cpp
  pipeline/catalog.cpp
  pipeline/checks.cpp
  pipeline/env_inputs.cpp
  pipeline/gate_params.cpp
  pipeline/height_params.cpp
  pipeline/idle_settings.cpp
  pipeline/parameters.cpp
  pipeline/presets.cpp
  pipeline/registry.cpp
  pipeline/road_plan.cpp
  pipeline/settings.cpp
  pipeline/variations.cpp
  query/options.cpp
  track/batch_parameters.cpp
  track/channels.cpp
  track/parameter_keys.cpp
  track/status.cpp
  vehicle/parameters.cpp)
trackgen_add_library(trackgen trackgen core ops/ops.cpp)
trackgen_add_unit(trackgen stages ${stages})
trackgen_add_unit(trackgen queries ${queries})
trackgen_add_unit(trackgen launchers ${launchers})
trackgen_add_unit(trackgen course_kernel course/kernel.cpp)
trackgen_add_unit(trackgen line_kernel line/kernel.cpp)
trackgen_add_unit(trackgen course COLD course/course.cpp course/drive.cpp course/gate_course.cpp line/racing_lines.cpp)
trackgen_add_unit(trackgen setup COLD ${setup})
target_compile_features(trackgen PUBLIC cxx_std_17)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)" AND NOT TRACKGEN_GPU)
  # Vectorising a clamp for SVE, g++ 12 inverts its mask, and localize then picks a wrong segment. This keeps to NEON.
  # It is public because a consumer's kernels inline localize.
  set(affected "$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU>,$<VERSION_LESS:$<CXX_COMPILER_VERSION>,15>>")
  target_compile_options(trackgen PUBLIC "$<${affected}:--param=aarch64-autovec-preference=1>")
endif()
target_compile_definitions(trackgen
  PUBLIC $<$<BOOL:${TRACKGEN_SCALAR}>:TRACKGEN_SCALAR>
  PRIVATE TRACKGEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(trackgen PUBLIC Kokkos::kokkos ${TRACKGEN_XSIMD} PRIVATE ${TRACKGEN_KOKKOS_KERNELS})

# nvcc cannot compile toml++ or NanoVDB's builder. This tells Kokkos' wrapper to call the host's compiler.
get_property(nvcc GLOBAL PROPERTY TRACKGEN_USES_NVCC)
set(host_only $<$<BOOL:${nvcc}>:--host-only>)

if(TRACKGEN_ENABLE_IO OR TRACKGEN_ENABLE_C)
  trackgen_add_library(trackgen_config config config)
  # See formatted() for the cast.
  trackgen_add_unit(trackgen_config config COLD io/config.cpp io/unicode.cpp
    OPTIONS ${host_only} -fno-sanitize=float-cast-overflow)
  # Laying and judging a given road, which io and c both need.
  trackgen_add_unit(trackgen_config roads COLD
    io/frame.cpp
    io/import/bridges.cpp
    io/import/circuit.cpp
    io/import/finish_road.cpp
    io/import/lap.cpp
    io/import/overlaps.cpp
    io/import/survey.cpp
    io/import/sweep.cpp
    OPTIONS ${host_only})
  target_link_libraries(trackgen_config PUBLIC trackgen::trackgen PRIVATE ICU::uc)
  # Only toml++'s headers are used, since its compiled library writes 0.1 as 0.10000000000000001.
  target_include_directories(trackgen_config SYSTEM PRIVATE
    $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(trackgen_config PRIVATE TOML_FLOAT_CHARCONV=1)
endif()

if(TRACKGEN_ENABLE_VOLUMES)
  trackgen_add_library(trackgen_volumes volumes volumes)
  trackgen_add_unit(trackgen_volumes volumes
    fields/volume.cpp fields/volume_builder.cpp fields/volume_kernels.cpp query/track_volume.cpp)
  # As C++20, g++ 12 warns falsely about NanoVDB's vector of threads. NanoVDB adds 1 to the greatest voxel for a
  # bounding box, which may be the greatest int.
  trackgen_add_unit(trackgen_volumes nanovdb COLD fields/grid.cpp io/nvdb_file.cpp io/nvdb_grid.cpp
    OPTIONS ${host_only} -Wno-array-bounds -fwrapv)
  target_link_libraries(trackgen_volumes PUBLIC trackgen::trackgen trackgen::nanovdb PRIVATE ZLIB::ZLIB Threads::Threads)
  target_compile_definitions(trackgen_volumes PRIVATE NANOVDB_USE_ZIP)
endif()

if(TRACKGEN_ENABLE_IO)
  trackgen_add_library(trackgen_io io io)
  trackgen_add_unit(trackgen_io files
    io/export/circuit.cpp
    io/export/course.cpp
    io/export/height_grid.cpp
    io/gallery.cpp
    io/gate_damage.cpp
    io/gate_picture.cpp
    io/height_shading.cpp
    io/import/gates.cpp
    io/import/import.cpp
    io/line.cpp
    io/png.cpp
    io/record/figures.cpp
    io/record/recorder.cpp
    io/record/series.cpp
    io/scene.cpp
    io/svg.cpp
    io/table/file_kind.cpp
    io/table/gate_reader.cpp
    io/table/gate_writer.cpp
    io/table/guarded_open.cpp
    io/table/h5.cpp
    io/table/track_reader.cpp
    io/table/track_writer.cpp
    io/track_stream.cpp
    io/trial.cpp)
  # These do without Kokkos, so that tests/fuzz can build the readers alone.
  trackgen_add_unit(trackgen_io import COLD
    io/import/border_lines.cpp
    io/import/build_track.cpp
    io/import/cone_colours.cpp
    io/import/cone_order.cpp
    io/import/cone_road.cpp
    io/import/heights.cpp
    io/import/lift.cpp
    io/import/log.cpp
    io/import/logged_heights.cpp
    io/import/mend.cpp
    io/import/narrow.cpp
    io/import/repair.cpp
    io/import/reshape.cpp
    OPTIONS ${host_only})
  trackgen_add_unit(trackgen_io formats COLD
    io/import/formats/cells.cpp
    io/import/formats/columns.cpp
    io/import/formats/csv.cpp
    io/import/formats/geojson.cpp
    io/import/formats/json.cpp
    io/import/formats/npy.cpp
    io/import/formats/occupancy.cpp
    io/import/formats/picture.cpp
    io/import/formats/readers.cpp
    io/import/formats/spatial_tables.cpp
    io/import/formats/table.cpp
    io/import/formats/table_heights.cpp
    io/import/formats/table_layout.cpp
    io/import/formats/unnamed_widths.cpp
    io/import/formats/ways.cpp
    io/import/formats/xml.cpp
    io/import/formats/yaml.cpp
    OPTIONS ${host_only})
  trackgen_add_unit(trackgen_io export COLD
    io/export/centerline.cpp
    io/export/cones.cpp
    io/export/exporter.cpp
    io/export/gate_table.cpp
    io/export/gltf.cpp
    io/export/heightfield.cpp
    io/export/map.cpp
    io/export/mesh/ground.cpp
    io/export/mesh/mesh.cpp
    io/export/mesh/road.cpp
    io/export/mesh/solids.cpp
    io/export/mesh/terrain.cpp
    io/export/mesh/walls.cpp
    io/export/mjcf.cpp
    io/export/names.cpp
    io/export/obj.cpp
    io/export/opendrive.cpp
    io/export/poly_data.cpp
    io/export/raceline.cpp
    io/export/usd.cpp
    io/export/vtk.cpp
    OPTIONS ${host_only})
  target_link_libraries(trackgen_io PUBLIC trackgen::config PRIVATE HDF5::HDF5 PNG::PNG Threads::Threads)
  target_link_libraries(trackgen_io PRIVATE pugixml::pugixml ${TRACKGEN_YAML_CPP})
  target_link_libraries(trackgen_io PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
endif()

if(TRACKGEN_ENABLE_C)
  set(type STATIC)
  if(TRACKGEN_C_SHARED OR BUILD_SHARED_LIBS)
    set(type SHARED)
  endif()
  set(TRACKGEN_C_TYPE ${type} PARENT_SCOPE)
  trackgen_add_library(trackgen_c c c ${type})
  trackgen_add_unit(trackgen_c c COLD c/batches.cpp c/cars.cpp c/course.cpp c/gates.cpp c/heights.cpp c/lines.cpp
    c/queries.cpp c/trackgen.cpp)
  target_compile_definitions(trackgen_c PRIVATE TRACKGEN_VERSION="${PROJECT_VERSION}")
  set(beneath trackgen::config)
  if(TRACKGEN_ENABLE_IO)
    set(beneath trackgen::io)
    target_compile_definitions(trackgen_c PRIVATE TRACKGEN_HAS_IO)
  endif()
  if(type STREQUAL "SHARED")
    target_link_libraries(trackgen_c PRIVATE $<BUILD_INTERFACE:${beneath}>)
  else()
    target_link_libraries(trackgen_c PRIVATE ${beneath})
  endif()
endif()

if(TRACKGEN_ENABLE_MPI)
  trackgen_add_library(trackgen_mpi mpi mpi)
  trackgen_add_unit(trackgen_mpi mpi COLD mpi/gather.cpp mpi/parcel.cpp mpi/ranks.cpp)
  target_link_libraries(trackgen_mpi PUBLIC trackgen::io MPI::MPI_CXX)
endif()

if(TRACKGEN_BUILD_PROGRAM)
  add_library(trackgen_cli STATIC)
  trackgen_add_unit(trackgen_cli cli COLD
    cli/arguments.cpp
    cli/chunks.cpp
    cli/drive.cpp
    cli/export.cpp
    cli/files.cpp
    cli/generate.cpp
    cli/import.cpp
    cli/import_kind.cpp
    cli/info.cpp
    cli/line.cpp
    cli/merge.cpp
    cli/program.cpp
    cli/replay.cpp
    cli/shapes.cpp
    cli/signals.cpp
    cli/summary.cpp)
  target_link_libraries(trackgen_cli PUBLIC trackgen::io PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
  trackgen_private_options(trackgen_cli)

  trackgen_add_program(trackgen_program trackgen cli/main.cpp)
  target_link_libraries(trackgen_program PRIVATE trackgen_cli)
  if(TRACKGEN_ENABLE_MPI)
    trackgen_add_program(trackgen_mpi_program trackgen-mpi cli/mpi_main.cpp)
    target_link_libraries(trackgen_mpi_program PRIVATE trackgen_cli trackgen::mpi)
  endif()
endif()
