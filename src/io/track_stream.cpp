#include "io/track_stream.hpp"

#include <algorithm>
#include <future>

namespace trackgen::detail {
namespace {

template <class Space>
int points_in_row(const Pipeline<Space>& pipeline) {
  return pipeline.capacity();
}

template <class Space>
int points_in_row(const GatePipeline<Space>& pipeline) {
  return pipeline.max_gates() * path_points_per_gate;
}

template <class Space>
int choose_chunk_size(const Space& exec, int row, std::int64_t most) {
  constexpr bool on_host = runs_on_host<Space>;
  constexpr std::int64_t most_points = on_host ? 1 << 20 : 1 << 23;  // a point takes 48 bytes
  const std::int64_t fit = most_points / row;
  const std::int64_t workers = on_host ? concurrency_of(exec) : 1;
  // One thread's chunk stays in its cache. Several threads wait for each other once in a chunk.
  const std::int64_t wanted = !on_host ? fit : workers == 1 ? 128 : 512 * workers;
  return static_cast<int>(std::min(most, std::max(std::min(wanted, fit), workers)));
}

template <class Maker, class Space>
Maker chunk_pipeline(const Space& exec, const Registry<Space>& registry, const Settings& settings, std::int64_t most) {
  const auto make = [&](int envs) {
    if constexpr (std::is_same_v<Maker, Pipeline<Space>>) {
      return registry.make_pipeline(exec, settings, envs);
    } else {
      return registry.make_gate_pipeline(exec, settings, envs);
    }
  };
  const int row = points_in_row(make(0));
  return make(choose_chunk_size(exec, row, most));
}

template <class MemorySpace>
HostTrackBatch mirror_for(const TrackBatch<MemorySpace>& batch) {
  return {Kokkos::DefaultHostExecutionSpace(), batch.num_envs(), batch.stride(), batch.channels()};
}

template <class MemorySpace>
HostGateBatch mirror_for(const GateBatch<MemorySpace>& batch) {
  return {Kokkos::DefaultHostExecutionSpace(), batch.num_envs(), batch.max_gates(), batch.path_stride()};
}

// A batch that the host can read: the same one, or a copy in `mirror`.
template <class Space, class Batch, class HostBatch>
HostBatch on_host(const Space& exec, const Batch& batch, HostBatch& mirror) {
  if constexpr (std::is_same_v<Batch, HostBatch>) {
    mirror = batch;
  } else {
    if (mirror.num_envs() != batch.num_envs()) mirror = mirror_for(batch);
    deep_copy(exec, mirror, batch);
  }
  exec.fence();
  return mirror;
}

}  // namespace

template <class Maker, class HostBatch>
Stream<Maker, HostBatch>::Stream(const Settings& settings, std::int64_t most_in_chunk, const Registry<>& registry)
    : pipeline_(chunk_pipeline<Maker>(exec_, registry, settings, most_in_chunk)) {}

template <class Maker, class HostBatch>
HostBatch Stream<Maker, HostBatch>::generate(SeedRange seeds, int count, int slot) {
  auto& batch = batches_.at(slot);
  if (batch.num_envs() == 0) batch = pipeline_.make_batch(exec_);
  if (count == batch.num_envs()) {
    pipeline_.generate(exec_, batch, seeds);
  } else {
    const auto wanted = filled_view<Space::memory_space>(exec_, "trackgen::last_chunk", batch.num_envs(), 0);
    const std::int32_t selected = 1;
    fill_elements(exec_, wanted.data(), count, &selected, sizeof selected);
    pipeline_.regenerate(exec_, batch, wanted, seeds);
    exec_.fence();
  }
  return on_host(exec_, batch, host_batches_.at(slot));
}

template <class Maker, class HostBatch>
void Stream<Maker, HostBatch>::run(SeedRange seeds, std::int64_t count, const Consumer& consume) {
  // With more than one thread, a chunk is consumed while the next one is generated.
  const bool overlap = concurrency_of(exec_) > 1;
  std::array<HostBatch, 2> chunks;  // Views are copied on this thread only
  std::future<bool> consumed;
  for (int slot = 0; count > 0; slot = overlap ? 1 - slot : 0) {
    const int size = static_cast<int>(std::min<std::int64_t>(count, pipeline_.max_envs()));
    const HostBatch& chunk = chunks.at(slot) = generate(seeds, size, slot);
    if (consumed.valid() && !consumed.get()) return;
    const auto consume_chunk = [&consume, &chunk, size] {
      for (int env = 0; env < size; ++env) {
        if (!consume(entry_of(chunk, env))) return false;
      }
      return true;
    };
    if (overlap) {
      consumed = std::async(std::launch::async, consume_chunk);
    } else if (!consume_chunk()) {
      return;
    }
    seeds.first += size;
    count -= size;
  }
  if (consumed.valid()) consumed.get();
}

template class Stream<Pipeline<>, HostTrackBatch>;
template class Stream<GatePipeline<>, HostGateBatch>;

}  // namespace trackgen::detail
