#include "io/gate_damage.hpp"

#include <trackgen/detail/core/math.hpp>

#include <stdexcept>

namespace trackgen::detail {

const char* damage_in(const GatesRef& course) {
  constexpr const char* wild = "has a value that is not finite, or is beyond 1e8";
  const auto is_tame = [](auto... values) { return (within(values, 1e8F) && ...); };
  if (course.count < 0 || course.count > max_course_gates) return "has fewer than 0 gates, or more than 64";
  if (course.path_count < 0 || course.path_count > max_stride) return "has a path of an impossible number of points";
  if (course.count == 0 && course.status == TrackStatus::valid) return "is flagged valid but has no gates";
  const bool has_arrays =
      course.position != nullptr && course.orientation != nullptr && course.size != nullptr && course.frame != nullptr;
  if ((course.count > 0 && !has_arrays) || (course.path_count > 0 && course.path == nullptr)) return "lacks an array";
  if (course.count == 0) return nullptr;
  for (int i = 0; i < course.count; ++i) {
    const Gate gate = course.gate(i);
    const Quat turn = gate.orientation;
    if (!is_tame(gate.position.x, gate.position.y, gate.position.z, turn.x, turn.y, turn.z, turn.w, gate.size.x,
                 gate.size.y, gate.bar, gate.depth))
      return wild;
    if (turn.x * turn.x + turn.y * turn.y + turn.z * turn.z + turn.w * turn.w < 1e-12F)
      return "has an orientation whose quaternion is 0";
    if (min(min(gate.size.x, gate.size.y), min(gate.bar, gate.depth)) <= 0)
      return "has a size or a frame that is not positive";
  }
  for (int i = 0; i < course.path_count; ++i) {
    if (!is_tame(course.path[i].x, course.path[i].y, course.path[i].z)) return wild;
  }
  if (!is_tame(course.length, course.drone_radius)) return wild;
  return course.length < 0 || course.drone_radius < 0 ? "has a negative length or drone radius" : nullptr;
}

void require_undamaged(const char* call, const GatesRef& course) {
  if (const char* damage = damage_in(course)) throw std::invalid_argument(std::string(call) + ": the course " + damage);
}

}  // namespace trackgen::detail
