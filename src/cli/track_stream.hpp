#pragma once

#include <trackgen/io/track.hpp>
#include <trackgen/trackgen.hpp>

#include <array>
#include <cstdint>
#include <functional>

namespace trackgen::cli {

// Generates any number of tracks in chunks, in bounded memory.
class TrackStream {
 public:
  // Gets each track in order, and returns whether to go on. It may run on another thread.
  using Consumer = std::function<bool(const TrackRef&)>;

  TrackStream(const Settings& settings, std::int64_t most_in_chunk);

  void run(SeedRange seeds, std::int64_t count, const Consumer& consume);

 private:
  using Space = Kokkos::DefaultExecutionSpace;

  HostTrackBatch generate(SeedRange seeds, int count, int slot);

  Space exec_;
  Pipeline<Space> pipeline_;
  std::array<Pipeline<Space>::Batch, 2> batches_;
  std::array<HostTrackBatch, 2> host_batches_;
};

// Throws std::invalid_argument, with the commonest cause, if a trial finds no sound track.
void require_feasible(const Settings& settings);

}  // namespace trackgen::cli
