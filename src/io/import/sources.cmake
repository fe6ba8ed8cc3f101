# These do without Kokkos, so that tests/fuzz can build them alone.
set(import_sources
  build_track.cpp
  cells.cpp
  circuit.cpp
  cone_order.cpp
  cone_road.cpp
  csv.cpp
  geojson.cpp
  lap.cpp
  narrow.cpp
  npy.cpp
  readers.cpp
  repair.cpp
  reshape.cpp
  survey.cpp
  sweep.cpp
  table_layout.cpp)
list(TRANSFORM import_sources PREPEND io/import/)
target_sources(trackgen_io PRIVATE ${import_sources} io/import/import.cpp)
if(nvcc)
  set_property(SOURCE ${import_sources} PROPERTY COMPILE_OPTIONS ${host_only})
endif()
