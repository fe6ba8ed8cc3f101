# A parallel HDF5 includes mpi.h and calls MPI, which FindHDF5 leaves to its caller. trackgen uses it serially.
macro(trackgen_mend_hdf5)
  if(HDF5_IS_PARALLEL OR HDF5_ENABLE_PARALLEL OR HDF5_PROVIDES_PARALLEL)
    find_package(MPI COMPONENTS C)
    if(NOT MPI_C_FOUND)
      message(FATAL_ERROR "The HDF5 in ${HDF5_INCLUDE_DIRS} is parallel, and its MPI was not found. Load that MPI, or "
        "set HDF5_ROOT to a serial HDF5.")
    endif()
    target_link_libraries(HDF5::HDF5 INTERFACE MPI::MPI_C)
    target_compile_definitions(HDF5::HDF5 INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  endif()
endmacro()
