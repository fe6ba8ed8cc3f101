#pragma once

#include <trackgen/io/gates.hpp>
#include <trackgen/io/track.hpp>
#include <trackgen/pipeline/registry.hpp>

#include <array>
#include <cstdint>
#include <functional>

namespace trackgen::detail {

inline TrackRef entry_of(const HostTrackBatch& batch, int env) { return track_of(batch, env); }
inline GatesRef entry_of(const HostGateBatch& batch, int env) { return gates_of(batch, env); }

// Generates any number of tracks or gate courses in chunks, in bounded memory.
template <class Maker, class HostBatch>
class Stream {
 public:
  using Ref = decltype(entry_of(std::declval<HostBatch>(), 0));
  // Gets each one in order, and returns whether to go on. It may run on another thread.
  using Consumer = std::function<bool(const Ref&)>;

  Stream(const Settings& settings, std::int64_t most_in_chunk, const Registry<>& registry = builtin_generators());

  void run(SeedRange seeds, std::int64_t count, const Consumer& consume);

  int chunk_size() const { return pipeline_.max_envs(); }
  const Maker& pipeline() const { return pipeline_; }
  // One chunk, in the first `count` envs of a batch that lasts until the slot, 0 or 1, is used again.
  HostBatch generate(SeedRange seeds, int count, int slot = 0);

 private:
  using Space = Kokkos::DefaultExecutionSpace;

  Space exec_;
  Maker pipeline_;
  std::array<typename Maker::Batch, 2> batches_;
  std::array<HostBatch, 2> host_batches_;
};

using TrackStream = Stream<Pipeline<>, HostTrackBatch>;
using GateStream = Stream<GatePipeline<>, HostGateBatch>;

}  // namespace trackgen::detail
