#pragma once

#include <trackgen/detail/pipeline/track_choice.hpp>
#include <trackgen/gates/batched.hpp>

namespace trackgen::detail {

// One launch of a GateCourse.
struct FlightJob {
  GateRows rows;
  int drones;
  int ahead;
  float radius;  // negative for each course's own
  DronePose* poses;
  GateProgress* progress;
  GateContact* contacts;
  PathLocation* locations;
  float* seen;

  float dt = 0;
  bool begins = false;  // or else the drones have moved
  Selection mask{};
  bool mask_of_drones = false;
  const DronePose* given_poses = nullptr;
  const std::int32_t* next_gates = nullptr;
  Episode* episodes = nullptr;  // if those of `choice` begin
  TrackChoice choice{};
};

template <class ExecSpace>
void launch_flight(const ExecSpace& exec, const char* label, const FlightJob& job);

}  // namespace trackgen::detail
