// The table of gates that import reads.

#include <trackgen/detail/core/text.hpp>

#include "formats.hpp"

namespace trackgen::detail::exchange {
namespace {

// Yaw, pitch and roll. A gate that faces straight up or down gets no roll.
std::array<std::string, 3> degrees_of(const GateFrame& gate) {
  const auto degrees = [](double y, double x) { return decimal(std::atan2(y, x) * 180 / half_turn, 5); };
  const auto& [forward, left, up] = gate.axes;
  const std::string pitch = degrees(-forward.z, norm(forward.plan));
  if (norm(forward.plan) < 1e-6) return {degrees(-left.plan.x, left.plan.y), pitch, "0.0"};
  return {degrees(forward.plan.y, forward.plan.x), pitch, degrees(left.z, up.z)};
}

}  // namespace

ExportedFiles write_gates(const ExportCourse& course, const ExportOptions& /*options*/) {
  const auto has_angle = [&](int k) {
    return std::any_of(course.gates.begin(), course.gates.end(),
                       [&](const GateFrame& gate) { return degrees_of(gate).at(k) != "0.0"; });
  };
  const bool has_pitch = has_angle(1);
  const bool has_roll = has_angle(2);
  std::string text;
  const auto add_row = [&](const std::array<std::string, 10>& cells) {
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (k < 6 || (k == 6 ? has_pitch : k == 7 ? has_roll : !course.has_usual_frames))
        text.append(k > 0 ? "," : "").append(cells[k]);
    }
    text += '\n';
  };
  add_row({"x", "y", "z", "yaw_deg", "width", "height", "pitch_deg", "roll_deg", "bar", "depth"});
  for (const GateFrame& gate : course.gates) {
    const auto [yaw, pitch, roll] = degrees_of(gate);
    add_row({shortest(gate.center.plan.x), shortest(gate.center.plan.y), shortest(gate.center.z), yaw,
             shortest(gate.width), shortest(gate.height), pitch, roll, shortest(gate.bar), shortest(gate.depth)});
  }
  return {{course.stem + ".csv", std::move(text)}};
}

}  // namespace trackgen::detail::exchange
