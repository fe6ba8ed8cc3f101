#pragma once

#include <trackgen/trackgen.hpp>

#include "memory.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace trackgen::test {

inline std::vector<std::string> generator_names() { return default_settings().at("generator").choices; }

// Those that draw a small loop in microseconds, for tests that take many tracks or assume that size.
inline std::vector<std::string> quick_generators() { return {"bezier", "hull", "polar", "voronoi", "checkpoint"}; }

inline bool is_quick(const std::string& generator) {
  const std::vector<std::string> quick = quick_generators();
  return std::count(quick.begin(), quick.end(), generator) > 0;
}

inline Settings settings_for(const std::string& generator) { return default_settings().set("generator", generator); }

// A copy, once all work is done.
template <class MemorySpace>
HostTrackBatch snapshot(const TrackBatch<MemorySpace>& batch) {
  HostTrackBatch copy(Host(), batch.num_envs(), batch.stride(), batch.channels());
  Kokkos::fence();
  deep_copy(Device(), copy, batch);
  Kokkos::fence();
  return copy;
}

template <class Space>
HostTrackBatch generate(Pipeline<Space> pipeline, SeedRange seeds = {}) {
  const Space exec;
  auto batch = pipeline.make_batch(exec);
  pipeline.generate(exec, batch, seeds);
  return snapshot(batch);
}

template <class Space = Device>
HostTrackBatch generate(const Settings& settings, int count, SeedRange seeds = {}) {
  return generate(make_pipeline(Space(), settings, count), seeds);
}

inline std::vector<Vec2> row(const HostTrackBatch& batch, const HostTrackBatch::View<Vec2>& channel, int env) {
  const Vec2* first = channel.data() + batch.first_point(env);
  return {first, first + batch.count()(env)};
}

// All that the batch holds for one env, with or without the padding of its rows.
inline std::string bytes_of(const HostTrackBatch& batch, int env, bool with_padding = false) {
  std::string bytes;
  const auto append = [&](const auto& view, std::size_t first, std::size_t count) {
    bytes.append(reinterpret_cast<const char*>(view.data() + first), count * sizeof view(0));
  };
  batch.zip_views(batch, [&](auto& view, auto& /*same*/) {
    // The stored digests of flat tracks are older than heights.
    const void* const heights[] = {batch.elevation().data(), batch.banking().data(), batch.bridges().data()};
    if (!with_padding && !batch.has_heights(env) && std::count(heights, heights + 3, view.data()) > 0) return;
    if (view.size() == static_cast<std::size_t>(batch.num_envs())) {
      append(view, env, 1);
    } else {
      append(view, batch.first_point(env), with_padding ? batch.stride() : batch.count()(env));
    }
  });
  return bytes;
}

// 64-bit FNV-1a.
inline std::uint64_t digest(const std::string& bytes, std::uint64_t hash = 0xCBF29CE484222325U) {
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3U;
  return hash;
}

inline std::uint64_t digest(const HostTrackBatch& batch, std::uint64_t hash = digest("")) {
  for (int env = 0; env < batch.num_envs(); ++env) hash = digest(bytes_of(batch, env), hash);
  return hash;
}

}  // namespace trackgen::test
