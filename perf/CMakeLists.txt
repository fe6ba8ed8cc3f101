find_package(benchmark REQUIRED)

# The pipeline benchmarks a second time, without SIMD, so that one run compares the two builds.
add_library(trackgen_perf_scalar OBJECT pipeline.cpp)
target_compile_definitions(trackgen_perf_scalar PRIVATE TRACKGEN_SCALAR TRACKGEN_SCALAR_BASELINE)
target_compile_options(trackgen_perf_scalar PRIVATE -fno-tree-vectorize)
target_link_libraries(trackgen_perf_scalar PRIVATE trackgen::trackgen benchmark::benchmark)
set_target_properties(trackgen_perf_scalar PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
trackgen_private_options(trackgen_perf_scalar)

add_executable(trackgen_perf main.cpp ops.cpp pipeline.cpp scaling.cpp stages.cpp $<TARGET_OBJECTS:trackgen_perf_scalar>)
target_link_libraries(trackgen_perf PRIVATE trackgen::io benchmark::benchmark)
trackgen_private_options(trackgen_perf)

# That the benchmarks run, not how fast.
if(TRACKGEN_BUILD_TESTS)
  add_test(NAME perf.runs COMMAND trackgen_perf --benchmark_min_time=0)
endif()
