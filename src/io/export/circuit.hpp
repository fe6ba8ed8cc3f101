#pragma once

// A track on its way to a file, which is all that the writers know of the library.

#include "io/circuit.hpp"

#include <optional>

namespace trackgen {
struct TrackRef;
}

namespace trackgen::detail::exchange {

// A value for each of a track's points, by Gate::sample. It lasts as long as the TrackRef's data.
struct PointValues {
  std::string name;
  const float* values;
};

// A gate's heights.
struct GateLevel {
  double center = 0;
  std::array<double, 2> border{};
  double bank = 0;
};

// It has three gates or more, no center equals the next, and all are in the track's own metres.
struct ExportCircuit : Circuit {
  std::string stem;  // of its files' names
  Xy shift{};        // to add to each position that is written in metres
  double length = 0;
  double mean_width = 0;             // positive
  double narrow_width = 0;           // the least, but for a pinch: at least a quarter of the mean
  const float* curvature = nullptr;  // likewise by Gate::sample, if the track has it
  std::vector<PointValues> channels;
  std::vector<Xy> line;  // the racing line, for each gate, if the track has one
  std::vector<double> line_speeds;
  std::vector<GateLevel> levels;  // for each gate
  bool is_flat = true;            // all levels are 0
  bool has_bridge = false;
  const TrackRef* source = nullptr;  // what circuit_of was given

  std::size_t size() const { return gates.size(); }
  std::size_t next(std::size_t i) const { return i + 1 < size() ? i + 1 : 0; }
  std::size_t previous(std::size_t i) const { return (i > 0 ? i : size()) - 1; }
  Xy center(std::size_t i) const { return gates[i].center; }
  Xy border(int side, std::size_t i) const { return gates[i].border[side]; }
  double width(int side, std::size_t i) const { return gates[i].width[side]; }
  // For a format that holds a name.
  const std::string& title() const { return name.empty() ? stem : name; }

  // Whether one stretch may lie on another in plan.
  bool may_overlap() const { return status != TrackStatus::valid || has_bridge; }

  XyBounds bounds() const {
    XyBounds all;
    for (const Gate& gate : gates) {
      for (const Xy point : {gate.center, gate.border[left_side], gate.border[right_side]}) all.add(point);
    }
    return all;
  }

  // It is +x where the centerline doubles back.
  Xy tangent(std::size_t i) const {
    const Xy chord = center(next(i)) - center(previous(i));
    return chord == Xy{} ? Xy{1, 0} : unit(chord);
  }
};

// Nothing if the track has no road. The name is mended to UTF-8. The stem and the shift are left to the caller.
std::optional<ExportCircuit> circuit_of(const TrackRef& track);
bool was_line_sought(const TrackRef& track);
std::string name_of(const TrackRef& track);
std::vector<std::string> channel_names_of(const TrackRef& track);

// Where the device function mark_border puts its marks. Throws std::invalid_argument if they are too many.
std::vector<Xy> marks_along(const std::vector<Xy>& border, double gap, double tolerance);

}  // namespace trackgen::detail::exchange
