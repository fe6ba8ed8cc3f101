#pragma once

// Generating on all ranks of a communicator, for rank 0. Every rank makes the same call with the same
// settings, seeds and count, and runs on Kokkos' default execution space. No rank's memory grows with
// the count. If one rank fails, all throw, and its message is part of each one's.

#include <trackgen/io/track.hpp>
#include <trackgen/mpi/ranks.hpp>
#include <trackgen/pipeline/registry.hpp>
#include <trackgen/trackgen.hpp>

#include <cstdint>
#include <functional>
#include <string>

namespace trackgen::mpi {

/// Calls visit(track) on rank 0, for `count` tracks in order. Only the first `with_points` of them are sent
/// with their points. The others have their count, and null pointers.
void gather_tracks(MPI_Comm comm, const Registry<>& registry, const Settings& settings, SeedRange seeds,
                   std::int64_t count, const std::function<void(const TrackRef&)>& visit,
                   std::int64_t with_points = INT64_MAX);

/// Rank 0 writes the track file that one process would. It appears whole or not at all.
void write_tracks(MPI_Comm comm, const std::string& path, const Registry<>& registry, const Settings& settings,
                  SeedRange seeds, std::int64_t count);

// The same two with the built-in generators and stages.

inline void gather_tracks(MPI_Comm comm, const Settings& settings, SeedRange seeds, std::int64_t count,
                          const std::function<void(const TrackRef&)>& visit, std::int64_t with_points = INT64_MAX) {
  gather_tracks(comm, builtin_generators(), settings, seeds, count, visit, with_points);
}

inline void write_tracks(MPI_Comm comm, const std::string& path, const Settings& settings, SeedRange seeds,
                         std::int64_t count) {
  write_tracks(comm, path, builtin_generators(), settings, seeds, count);
}

}  // namespace trackgen::mpi
