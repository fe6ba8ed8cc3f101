#include "io/track_stream.hpp"

#include <algorithm>
#include <future>

namespace trackgen::detail {
namespace {

template <class Space>
int choose_chunk_size(const Space& exec, const Registry<Space>& registry, const Settings& settings, std::int64_t most) {
  constexpr bool on_host = runs_on_host<Space>;
  constexpr std::int64_t most_points = on_host ? 1 << 20 : 1 << 23;  // a point takes 48 bytes
  const std::int64_t fit = most_points / registry.make_pipeline(exec, settings, 0).capacity();
  const std::int64_t workers = on_host ? concurrency_of(exec) : 1;
  // One thread's chunk stays in its cache. Several threads wait for each other once in a chunk.
  const std::int64_t wanted = !on_host ? fit : workers == 1 ? 128 : 512 * workers;
  return static_cast<int>(std::min(most, std::max(std::min(wanted, fit), workers)));
}

// A batch that the host can read: the same one, or a copy in `mirror`.
template <class Space, class Batch>
HostTrackBatch on_host(const Space& exec, const Batch& batch, [[maybe_unused]] HostTrackBatch& mirror) {
  if constexpr (std::is_same_v<Batch, HostTrackBatch>) {
    mirror = batch;
  } else {
    if (mirror.num_envs() != batch.num_envs())
      mirror = HostTrackBatch(Kokkos::DefaultHostExecutionSpace(), batch.num_envs(), batch.stride(), batch.channels());
    deep_copy(exec, mirror, batch);
  }
  exec.fence();
  return mirror;
}

}  // namespace

TrackStream::TrackStream(const Settings& settings, std::int64_t most_in_chunk, const Registry<>& registry)
    : pipeline_(registry.make_pipeline(exec_, settings, choose_chunk_size(exec_, registry, settings, most_in_chunk))) {}

HostTrackBatch TrackStream::generate(SeedRange seeds, int count, int slot) {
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

void TrackStream::run(SeedRange seeds, std::int64_t count, const Consumer& consume) {
  // With more than one thread, a chunk is consumed while the next one is generated.
  const bool overlap = concurrency_of(exec_) > 1;
  std::array<HostTrackBatch, 2> chunks;  // Views are copied on this thread only
  std::future<bool> consumed;
  for (int slot = 0; count > 0; slot = overlap ? 1 - slot : 0) {
    const int size = static_cast<int>(std::min<std::int64_t>(count, pipeline_.max_envs()));
    const HostTrackBatch& chunk = chunks.at(slot) = generate(seeds, size, slot);
    if (consumed.valid() && !consumed.get()) return;
    const auto consume_chunk = [&consume, &chunk, size] {
      for (int env = 0; env < size; ++env) {
        if (!consume(track_of(chunk, env))) return false;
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

}  // namespace trackgen::detail
