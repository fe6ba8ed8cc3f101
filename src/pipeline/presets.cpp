#include <trackgen/detail/core/text.hpp>
#include <trackgen/pipeline/builtin.hpp>

#include <map>
#include <stdexcept>

namespace trackgen {
namespace {

using Preset = std::map<std::string, Value>;

// `changes`, and the rest from `base`.
Preset with(Preset changes, const Preset& base) {
  changes.insert(base.begin(), base.end());
  return changes;
}

// docs/circuits.md gives the sources of the figures.
std::map<std::string, Preset> presets() {
  const Preset circuit{{"generator", std::string("circuit")}, {"direction", std::string("random")}};
  const auto real_shapes = [&](double divisor) {
    return with({{"circuit.lap_length", Interval{4100 / divisor, 6000 / divisor}},
                 {"circuit.corners", Interval{11, 21}},
                 {"circuit.tightest_radius", Interval{10 / divisor, 21 / divisor}},
                 {"circuit.longest_straight", Interval{600 / divisor, 1200 / divisor}}},
                circuit);
  };
  const auto varying = [](double half_width, Interval multiples, const Preset& base) {
    return with(
        {{"half_width", half_width}, {"width.left", multiples}, {"width.right", multiples}, {"width.corners", 0.3}},
        base);
  };
  const Preset student = with({{"circuit.lap_length", Interval{200, 500}},
                               {"circuit.corners", Interval{7, 18}},
                               {"circuit.tightest_radius", Interval{4.5, 6}},
                               {"circuit.longest_straight", Interval{35, 75}}},
                              circuit);
  const Preset deepracer = with({{"circuit.lap_length", Interval{17, 60}},
                                 {"circuit.corners", Interval{4, 13}},
                                 {"circuit.tightest_radius", Interval{0.7, 1}},
                                 {"circuit.longest_straight", Interval{2.5, 12}},
                                 {"half_width_range", Interval{0.305, 0.545}}},
                                circuit);
  return {{"default", {}},
          {"narrow", {{"half_width", 0.03}}},
          {"wide", {{"half_width", 0.2}}},
          {"grand-prix", varying(6.25, {0.805, 1.195}, real_shapes(1))},
          {"f1tenth", with({{"half_width", 1.1}}, real_shapes(10))},
          {"formula-student", varying(1.75, {0.875, 1.25}, student)},
          {"deepracer", deepracer}};
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const auto& preset : presets()) names.push_back(preset.first);
  return names;
}

void apply_preset(Settings& settings, const std::string& name) {
  const auto all = presets();
  const auto found = all.find(detail::lower_case(name));
  if (found == all.end()) {
    throw std::invalid_argument("the preset is " + detail::quote(name) + ", expected one of " +
                                detail::join(preset_names()) + detail::suggestion(name, preset_names()));
  }
  for (const auto& [key, value] : found->second) settings.set(key, value, Setting::Origin::preset);
}

}  // namespace trackgen
