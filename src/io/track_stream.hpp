#pragma once

#include <trackgen/io/track.hpp>
#include <trackgen/pipeline/registry.hpp>

#include <array>
#include <cstdint>
#include <functional>

namespace trackgen::detail {

// Generates any number of tracks in chunks, in bounded memory.
class TrackStream {
 public:
  // Gets each track in order, and returns whether to go on. It may run on another thread.
  using Consumer = std::function<bool(const TrackRef&)>;

  TrackStream(const Settings& settings, std::int64_t most_in_chunk, const Registry<>& registry = builtin_generators());

  void run(SeedRange seeds, std::int64_t count, const Consumer& consume);

  int chunk_size() const { return pipeline_.max_envs(); }
  const Channels& channels() const { return pipeline_.channels(); }
  // One chunk, in the first `count` envs of a batch that lasts until the slot, 0 or 1, is used again.
  HostTrackBatch generate(SeedRange seeds, int count, int slot = 0);

 private:
  using Space = Kokkos::DefaultExecutionSpace;

  Space exec_;
  Pipeline<Space> pipeline_;
  std::array<Pipeline<Space>::Batch, 2> batches_;
  std::array<HostTrackBatch, 2> host_batches_;
};

}  // namespace trackgen::detail
