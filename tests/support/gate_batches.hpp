#pragma once

#include <trackgen/drones.hpp>

#include "batches.hpp"

namespace trackgen::test {

inline Settings gate_preset(const std::string& name) {
  Settings settings = gate_settings();
  apply_preset(settings, name);
  return settings;
}

// Between them they take every path through the stage.
inline std::vector<Settings> gate_variants() {
  Settings wild = gate_settings().set("gates.align", "path").set("gates.max_roll", 1.0).set("direction", "random");
  wild.set("gates.width", Interval{1, 3}).set("gates.height", Interval{1, 2}).set("gates.altitude", Interval{1, 8});
  return {gate_settings(),
          gate_preset("crazyflie"),
          gate_preset("multigp"),
          gate_preset("split-s"),
          Settings(wild).set("generator", "polar").set("gates.stacks", 2),
          Settings(wild).set("gates.order", "shuffled").set("gates.count", Interval{2, 9})};
}

template <class MemorySpace>
HostGateBatch snapshot(const GateBatch<MemorySpace>& batch) {
  HostGateBatch copy(Host(), batch.num_envs(), batch.max_gates(), batch.path_stride());
  Kokkos::fence();
  deep_copy(Device(), copy, batch);
  Kokkos::fence();
  return copy;
}

template <class Space>
HostGateBatch generate(GatePipeline<Space> pipeline, SeedRange seeds = {}) {
  const auto batch = pipeline.make_batch(Space());
  pipeline.generate(Space(), batch, seeds);
  return snapshot(batch);
}

template <class Space = Device>
HostGateBatch generate_gates(const Settings& settings, int count, SeedRange seeds = {}) {
  return generate(make_gate_pipeline(Space(), settings, count), seeds);
}

inline std::string bytes_of(const HostGateBatch& batch, int env) {
  const auto& columns = detail::Access::inner(batch);
  std::string bytes;
  detail::for_each_column(
      [&](auto column, const auto& view) {
        bytes.append(reinterpret_cast<const char*>(&view(columns.first_row(column.group, env))),
                     columns.stride_of(column.group) * sizeof view(0));
      },
      columns);
  return bytes;
}

inline std::uint64_t digest(const HostGateBatch& batch, std::uint64_t hash = digest("")) {
  for (int env = 0; env < batch.num_envs(); ++env) hash = digest(bytes_of(batch, env), hash);
  return hash;
}

}  // namespace trackgen::test
