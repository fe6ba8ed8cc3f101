#pragma once

#include <trackgen/gates/gate_batch.hpp>

#include <string_view>
#include <vector>

namespace trackgen {

/// One gate course in host memory that something else owns. See GateBatch for its members.
struct GatesRef {
  int count = 0;
  const Vec3* position = nullptr;
  const Quat* orientation = nullptr;
  const Vec2* size = nullptr;
  const Vec2* frame = nullptr;
  int path_count = 0;
  const Vec3* path = nullptr;
  float length = 0;
  std::int32_t seed = 0;
  std::int32_t attempts = 1;
  TrackStatus status = TrackStatus::not_generated;
  float drone_radius = 0;
  /// Of an imported course, in UTF-8. A batch does not keep it.
  std::string_view name{};
  std::vector<ParameterValue> parameters{};

  Gate gate(int i) const { return {position[i], orientation[i], size[i], frame[i].x, frame[i].y}; }
};

/// The course of one env, for 0 <= env < batch.num_envs().
GatesRef gates_of(const HostGateBatch& batch, int env);

/// Copies a course into an env of a batch, whose rows must hold it.
void put_gates(const HostGateBatch& batch, int env, const GatesRef& course);

/// A new batch with these courses, in order, and the least rows that hold them.
HostGateBatch gate_batch_of(const std::vector<GatesRef>& courses);

}  // namespace trackgen
