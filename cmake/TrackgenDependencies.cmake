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

find_package(xsimd REQUIRED)
# Debian's xsimd links xtl, which it neither installs nor needs.
get_target_property(xsimd_links xsimd INTERFACE_LINK_LIBRARIES)
if("xtl" IN_LIST xsimd_links AND NOT TARGET xtl)
  list(REMOVE_ITEM xsimd_links xtl)
  set_target_properties(xsimd PROPERTIES INTERFACE_LINK_LIBRARIES "${xsimd_links}")
endif()

if(TRACKGEN_ENABLE_IO)
  enable_language(C) # FindHDF5 compiles a C program
  find_package(HDF5 REQUIRED COMPONENTS C)
  if(HDF5_VERSION AND HDF5_VERSION VERSION_LESS 1.10.3)
    message(FATAL_ERROR "trackgen needs HDF5 1.10.3 or later, and found ${HDF5_VERSION}")
  endif()
  find_package(tomlplusplus REQUIRED)
  find_package(PNG REQUIRED)
endif()

if(TRACKGEN_BUILD_PROGRAM)
  find_package(CLI11 REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(Threads REQUIRED)
endif()
