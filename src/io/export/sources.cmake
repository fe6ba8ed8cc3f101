# Only circuit.cpp includes Kokkos.
set(export_sources centerline.cpp cones.cpp exporter.cpp map.cpp names.cpp obj.cpp opendrive.cpp)
list(TRANSFORM export_sources PREPEND io/export/)
target_sources(trackgen_io PRIVATE io/export/circuit.cpp ${export_sources})
if(nvcc)
  set_property(SOURCE ${export_sources} PROPERTY COMPILE_OPTIONS ${host_only})
endif()
