find_package(benchmark REQUIRED)

add_executable(trackgen_perf)
set(sources main.cpp course.cpp gates.cpp heights.cpp lines.cpp queries.cpp rollout.cpp scaling.cpp textures.cpp)
target_include_directories(trackgen_perf PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(trackgen_perf PRIVATE trackgen::trackgen benchmark::benchmark)
target_compile_definitions(trackgen_perf PRIVATE TRACKGEN_COMPILER="${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}")
trackgen_private_options(trackgen_perf)

if(TRACKGEN_ENABLE_VOLUMES)
  list(APPEND sources volumes.cpp)
  target_compile_definitions(trackgen_perf PRIVATE TRACKGEN_VOLUME_BENCHMARKS)
  target_link_libraries(trackgen_perf PRIVATE trackgen::volumes)
endif()

if(TRACKGEN_GPU)
  target_sources(trackgen_perf PRIVATE launch_shapes.cpp)
  target_compile_definitions(trackgen_perf PRIVATE TRACKGEN_GPU_BENCHMARKS)
  # Capped registers spill, which CI otherwise makes an error.
  get_property(nvcc GLOBAL PROPERTY TRACKGEN_USES_NVCC)
  if(nvcc)
    set_property(SOURCE launch_shapes.cpp PROPERTY COMPILE_OPTIONS -Xptxas=--disable-warnings)
  endif()
endif()

# The rest measures a CPU's packs and threads.
if(TRACKGEN_ENABLE_IO AND NOT TRACKGEN_GPU)
  add_library(trackgen_perf_scalar OBJECT scalar_stages.cpp)
  target_compile_definitions(trackgen_perf_scalar PRIVATE TRACKGEN_SCALAR)
  target_compile_options(trackgen_perf_scalar PRIVATE -fno-tree-vectorize)
  target_link_libraries(trackgen_perf_scalar PRIVATE trackgen::trackgen ${TRACKGEN_KOKKOS_KERNELS})
  set_target_properties(trackgen_perf_scalar PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  trackgen_private_options(trackgen_perf_scalar)

  list(APPEND sources ops.cpp pipeline.cpp stages.cpp)
  target_link_libraries(trackgen_perf PRIVATE trackgen_perf_scalar)
  target_compile_definitions(trackgen_perf PRIVATE TRACKGEN_HOST_BENCHMARKS)
  target_link_libraries(trackgen_perf PRIVATE trackgen::io)
endif()
trackgen_add_unit(trackgen_perf benchmarks ${sources})

# That the benchmarks run, not how fast.
if(TRACKGEN_BUILD_TESTS)
  add_test(NAME perf.runs COMMAND trackgen_perf --benchmark_min_time=0)
endif()
