#pragma once

// Sharing tracks and GPUs among the ranks of a communicator. The caller starts and ends MPI and Kokkos.
// A call before MPI_Init or after MPI_Finalize, or with MPI_COMM_NULL, throws std::invalid_argument.

#include <mpi.h>

#include <cstdint>

namespace trackgen::mpi {

/// The track indices [first, first + count).
struct Share {
  std::int64_t first = 0;
  std::int64_t count = 0;
};

/// This rank's part of `count` tracks. The parts follow each other in the order of the ranks.
Share share_of(MPI_Comm comm, std::int64_t count);

/// The GPU that this rank should give to Kokkos::initialize: a node's ranks take its GPUs in turn.
/// It is -1 if there is none. All ranks must call it.
int choose_gpu(MPI_Comm comm);

}  // namespace trackgen::mpi
