include(CheckCXXSourceCompiles)
function(trackgen_check_compiler)
  set(CMAKE_CXX_STANDARD 17)
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_source_compiles("#include <charconv>
    int main(int, char** words) { double x; return std::from_chars(*words, *words + 1, x).ptr == *words; }"
    TRACKGEN_READS_DOUBLES)
  if(NOT TRACKGEN_READS_DOUBLES)
    unset(TRACKGEN_READS_DOUBLES CACHE)
    message(FATAL_ERROR "The C++ library of ${CMAKE_CXX_COMPILER} lacks std::from_chars for a double. trackgen needs "
      "that of g++ 11 or later, or libc++ 20 or later.")
  endif()
endfunction()
trackgen_check_compiler()

# A parent project's Kokkos is used as it is.
if(NOT TARGET Kokkos::kokkos)
  # Kokkos' version file accepts only its own major version, so the minimum is checked here.
  find_package(Kokkos REQUIRED)
  if(Kokkos_VERSION VERSION_LESS 3.4)
    message(FATAL_ERROR "trackgen needs Kokkos 3.4 or later, and found ${Kokkos_VERSION} in ${Kokkos_DIR}")
  endif()
endif()

# A parent that added Kokkos as a subdirectory has its options in the cache, and one that found it has Kokkos_DEVICES.
foreach(name IN ITEMS SYCL HPX OpenMPTarget OpenACC NextSilicon)
  string(TOUPPER ${name} device)
  if(Kokkos_ENABLE_${device} OR device IN_LIST Kokkos_DEVICES)
    message(FATAL_ERROR "This Kokkos has the back end ${name}, which trackgen does not support. Use one with only "
      "Serial, OpenMP, Threads, CUDA or HIP.")
  endif()
endforeach()

if(NOT TARGET Kokkos::kokkoskernels AND NOT TARGET KokkosKernels::all_libs)
  find_package(KokkosKernels REQUIRED)
endif()
if(TARGET Kokkos::kokkoskernels)
  set(TRACKGEN_KOKKOS_KERNELS Kokkos::kokkoskernels)
else()
  set(TRACKGEN_KOKKOS_KERNELS KokkosKernels::all_libs) # its name inside Trilinos
endif()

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
    if(xsimd_VERSION AND xsimd_VERSION VERSION_LESS 8.1)
      message(FATAL_ERROR "trackgen needs xsimd 8.1 or later, and found ${xsimd_VERSION}")
    endif()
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
  if(HDF5_VERSION AND HDF5_VERSION VERSION_LESS 1.10.7)
    message(FATAL_ERROR "trackgen needs HDF5 1.10.7 or later, and found ${HDF5_VERSION}")
  endif()
  include(${CMAKE_CURRENT_LIST_DIR}/TrackgenHDF5.cmake)
  trackgen_mend_hdf5()
  find_package(PNG REQUIRED)
  find_package(pugixml 1.11 REQUIRED)
  find_package(Threads REQUIRED)
  find_package(yaml-cpp REQUIRED)
  if(TARGET yaml-cpp::yaml-cpp)
    set(TRACKGEN_YAML_CPP yaml-cpp::yaml-cpp)
  else()
    set(TRACKGEN_YAML_CPP yaml-cpp) # its name until 0.7
  endif()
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
