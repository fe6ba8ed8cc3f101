# A parent project's Kokkos is used as it is.
if(NOT TARGET Kokkos::kokkos)
  # Kokkos' version file accepts only its own major version, so the minimum is checked here.
  find_package(Kokkos REQUIRED)
  if(Kokkos_VERSION VERSION_LESS 3.4)
    message(FATAL_ERROR "trackgen needs Kokkos 3.4 or later, and found ${Kokkos_VERSION} in ${Kokkos_DIR}")
  endif()
endif()

if(NOT TARGET Kokkos::kokkoskernels AND NOT TARGET KokkosKernels::all_libs)
  find_package(KokkosKernels REQUIRED)
endif()
if(TARGET Kokkos::kokkoskernels)
  set(TRACKGEN_KOKKOS_KERNELS Kokkos::kokkoskernels)
else()
  set(TRACKGEN_KOKKOS_KERNELS KokkosKernels::all_libs) # its name inside Trilinos
endif()

# A parent that added Kokkos as a subdirectory has its options in the cache, and one that found it has Kokkos_DEVICES.
set(TRACKGEN_GPU "")
foreach(device IN ITEMS CUDA HIP)
  if(Kokkos_ENABLE_${device} OR device IN_LIST Kokkos_DEVICES)
    set(TRACKGEN_GPU ${device})
  endif()
endforeach()

# A GPU compiler sees scalar packs alone.
set(TRACKGEN_XSIMD "")
if(NOT TRACKGEN_GPU AND NOT TRACKGEN_SCALAR)
  if(NOT TARGET xsimd)
    find_package(xsimd REQUIRED)
    include(${CMAKE_CURRENT_LIST_DIR}/TrackgenXsimd.cmake)
    trackgen_mend_xsimd()
  endif()
  set(TRACKGEN_XSIMD xsimd)
endif()

if(TRACKGEN_ENABLE_IO OR TRACKGEN_ENABLE_C)
  find_package(ICU 60 REQUIRED COMPONENTS uc)
  find_package(tomlplusplus REQUIRED)
endif()

if(TRACKGEN_ENABLE_IO)
  enable_language(C) # FindHDF5 compiles a C program
  find_package(HDF5 REQUIRED COMPONENTS C)
  if(HDF5_VERSION AND HDF5_VERSION VERSION_LESS 1.10.3)
    message(FATAL_ERROR "trackgen needs HDF5 1.10.3 or later, and found ${HDF5_VERSION}")
  endif()
  find_package(PNG REQUIRED)
  find_package(pugixml 1.11 REQUIRED)
  find_package(Threads REQUIRED)
  find_package(yaml-cpp REQUIRED) # YAML_CPP_LIBRARIES has its target, which 0.8 renamed
endif()

if(TRACKGEN_ENABLE_VOLUMES)
  include(${CMAKE_CURRENT_LIST_DIR}/TrackgenNanoVDB.cmake)
  trackgen_find_nanovdb()
  if(NOT TARGET trackgen::nanovdb)
    message(FATAL_ERROR "TRACKGEN_ENABLE_VOLUMES needs the NanoVDB headers of OpenVDB 13; set TRACKGEN_NANOVDB_INCLUDE_DIR")
  endif()
  find_package(Threads REQUIRED)
  find_package(ZLIB REQUIRED)
endif()

if(TRACKGEN_ENABLE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
endif()

if(TRACKGEN_BUILD_PROGRAM)
  find_package(CLI11 REQUIRED)
endif()
if(TRACKGEN_ENABLE_IO OR TRACKGEN_BUILD_TESTS)
  find_package(nlohmann_json REQUIRED)
endif()
