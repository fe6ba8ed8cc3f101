#pragma once

#include "course/courses.hpp"
#include "support/gate_batches.hpp"

namespace trackgen::test {

// Moves each drone towards the side of its next gate, so that some pass and some hit, and steps.
template <class Space>
void fly_on(GateCourse<Space>& course, int steps) {
  const HostGateBatch gates = snapshot(course.gates());
  for (int k = 0; k < steps; ++k) {
    const auto poses = on_host(course.poses());
    const auto progress = on_host(course.progress());
    for (int drone = 0; drone < static_cast<int>(poses.size()); ++drone) {
      const Gate gate = GateView(gates, drone / course.drones()).gate(progress(drone).next_gate);
      const Vec3 aim = gate.position + Vec3{0, 0, 0.3F * static_cast<float>(drone % course.drones())};
      poses(drone).position = poses(drone).position + 1.5F * detail::unit(aim - poses(drone).position);
    }
    Kokkos::deep_copy(course.poses(), poses);
    course.step(Space(), 0.1F);
  }
}

template <class Space>
std::string results_of(const GateCourse<Space>& course, int env) {
  std::string bytes;
  const auto append = [&](const auto&... views) {
    const std::size_t count = course.num_envs();
    ((bytes += bytes_in(on_host(views), views.size() / count * env, views.size() / count)), ...);
  };
  append(course.poses(), course.progress(), course.contacts(), course.locations(), course.look_ahead());
  return bytes;
}

}  // namespace trackgen::test
