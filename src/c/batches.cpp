// Batches that no pipeline makes.

#include <trackgen/detail/query/track_geometry.hpp>
#include <trackgen/io/gate_file.hpp>

#include "handles.hpp"
#include "io/import/imported_track.hpp"
#include "io/import/stages.hpp"

namespace trackgen::c {
namespace {

template <class Exec>
TrackBatch<typename Exec::memory_space> shaped_like(const Exec& exec, const HostTrackBatch& other) {
  return {exec, other.num_envs(), other.stride(), other.channels()};
}

template <class Exec>
GateBatch<typename Exec::memory_space> shaped_like(const Exec& exec, const HostGateBatch& other) {
  return {exec, other.num_envs(), other.max_gates(), other.path_stride()};
}

// The batch that make() gives on the host, in the memory `where`.
template <class Any = AnyBatch, class Make>
Any by_way_of_host(const char* call, int where, Make make) {
  decltype(make()) made;  // outlives the copy, for which make_in waits
  return make_in<Any>(call, where, [&](const auto& exec) {
    made = make();
    if constexpr (std::is_same_v<decltype(shaped_like(exec, made)), decltype(made)>) {
      return made;
    } else {
      auto copy = shaped_like(exec, made);
      deep_copy(exec, copy, made);
      return copy;
    }
  });
}

template <class Batch>
Batch read_file([[maybe_unused]] const char* call, const char* path) {
  const std::string file = &required(path, "path");
#ifdef TRACKGEN_HAS_IO
  if constexpr (std::is_same_v<Batch, HostGateBatch>) {
    return read_gate_batch(file);
  } else {
    return read_batch(file);
  }
#else
  throw std::runtime_error(call + (": cannot read " + file) +
                           ", because this trackgen was built without the component io");
#endif
}

struct RoadArrays {
  detail::Check check;
  int stride;
  const float* center;
  bool has_borders;
  std::array<const float*, 2> sides;
  const float* elevation;  // either may be null
  const float* banking;
  float clearance;

  // Judged as an import is, but with its points left where they are.
  ImportedTrack track(int env, int count) const {
    namespace exchange = detail::exchange;
    using Given = exchange::ImportCircuit::Given;
    check.between(("counts[" + std::to_string(env) + ']').c_str(), count, exchange::least_points, stride);
    exchange::ImportCircuit circuit;
    circuit.part = std::string(check.call()) + ": env " + std::to_string(env);
    circuit.given = has_borders ? Given::borders : Given::widths;
    circuit.clearance = clearance;
    for (int i = 0; i < count; ++i) {
      const std::size_t k = static_cast<std::size_t>(env) * stride + i;
      const auto checked = [&](const char* name, float value, bool is_width, float reach = exchange::greatest_reach) {
        if (!detail::within(value, reach) || (is_width && value < 0)) {
          const std::string place = name + (" of env " + std::to_string(env)) + " at point " + std::to_string(i);
          check.number(place.c_str(), value, is_width ? 0 : -reach, reach);
        }
        return double{value};
      };
      const auto point = [&](const char* name, const float* values) {
        return exchange::Xy{checked(name, values[2 * k], false), checked(name, values[2 * k + 1], false)};
      };
      exchange::Gate& gate = circuit.gates.emplace_back();
      gate.center = point("center", center);
      if (has_borders) {
        gate.border = {point("left", sides[0]), point("right", sides[1])};
        gate.measure_widths();
      } else {
        gate.width = {checked("left", sides[0][k], true), checked("right", sides[1][k], true)};
      }
      if (elevation != nullptr) gate.elevation = checked("elevation", elevation[k], false);
      if (banking != nullptr) gate.banking = checked("banking", banking[k], false, detail::steepest_bank);
      circuit.has_heights = circuit.has_heights || gate.elevation != 0 || gate.banking != 0;
    }
    exchange::finish_road(circuit);
    return exchange::track_from(circuit);
  }
};

AnyBatch batch_from_arrays(const char* call, int num_envs, int stride, const std::int32_t* counts, const float* center,
                           int sides, const float* left, const float* right, const float* elevation,
                           const float* banking, float clearance, int where) {
  const detail::Check check(call);
  check.between("num_envs", num_envs, 1, INT32_MAX);
  check.between("stride", stride, detail::exchange::least_points, detail::exchange::most_points);
  check.between("sides", sides, TRACKGEN_HALF_WIDTHS, TRACKGEN_BORDERS);
  check.number("clearance", clearance, 0, detail::exchange::greatest_reach);
  const RoadArrays roads{check,
                         stride,
                         &required(center, "center"),
                         sides == TRACKGEN_BORDERS,
                         {&required(left, "left"), &required(right, "right")},
                         elevation,
                         banking,
                         clearance};
  return by_way_of_host(call, where, [&] {
    HostTrackBatch tracks(Host(), num_envs, stride);
    Host().fence();
    for (int env = 0; env < num_envs; ++env)
      put_track(tracks, env, roads.track(env, counts != nullptr ? counts[env] : stride).ref());
    return tracks;
  });
}

}  // namespace
}  // namespace trackgen::c

using namespace trackgen;
using namespace trackgen::c;

int trackgen_batch_load(const char* path, std::int32_t where, TrackgenBatch** batch) {
  const char* const call = "trackgen_batch_load";
  return create(batch, "batch",
                [&] { return by_way_of_host(call, where, [&] { return read_file<HostTrackBatch>(call, path); }); });
}

int trackgen_gates_load(const char* path, std::int32_t where, TrackgenGates** gates) {
  const char* const call = "trackgen_gates_load";
  return create(gates, "gates", [&] {
    return by_way_of_host<AnyGates>(call, where, [&] { return read_file<HostGateBatch>(call, path); });
  });
}

int trackgen_batch_from_arrays(std::int32_t num_envs, std::int32_t stride, const std::int32_t* counts,
                               const float* center, std::int32_t sides, const float* left, const float* right,
                               std::int32_t where, TrackgenBatch** batch) {
  return create(batch, "batch", [&] {
    return batch_from_arrays("trackgen_batch_from_arrays", num_envs, stride, counts, center, sides, left, right,
                             nullptr, nullptr, 0, where);
  });
}

int trackgen_batch_from_arrays_3d(std::int32_t num_envs, std::int32_t stride, const std::int32_t* counts,
                                  const float* center, std::int32_t sides, const float* left, const float* right,
                                  const float* elevation, const float* banking, float clearance, std::int32_t where,
                                  TrackgenBatch** batch) {
  return create(batch, "batch", [&] {
    return batch_from_arrays("trackgen_batch_from_arrays_3d", num_envs, stride, counts, center, sides, left, right,
                             elevation, banking, clearance, where);
  });
}
