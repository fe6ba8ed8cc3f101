#include <trackgen/detail/core/text.hpp>
#include <trackgen/detail/pipeline/catalog.hpp>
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
                 {"circuit.corners", Interval{10, 20}},
                 {"circuit.tightest_radius", Interval{10 / divisor, 19 / divisor}},
                 {"circuit.longest_straight", Interval{600 / divisor, 1200 / divisor}}},
                circuit);
  };
  const auto varying = [](double half_width, Interval multiples, double corners, const Preset& base) {
    return with(
        {{"half_width", half_width}, {"width.left", multiples}, {"width.right", multiples}, {"width.corners", corners}},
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
          {"grand-prix", varying(6.25, {0.68, 1.52}, 0.55, real_shapes(1))},
          {"f1tenth", with({{"half_width", 1.1}}, real_shapes(10))},
          {"formula-student", varying(1.75, {0.875, 1.25}, 0.3, student)},
          {"deepracer", deepracer}};
}

// docs/gates.md gives the sources of the figures.
std::map<std::string, Preset> gate_presets() {
  return {{"default", {}},
          {"crazyflie",
           {{"gates.count", Interval{4, 6}},
            {"gates.width", Interval{0.4, 0.4}},
            {"gates.height", Interval{0.4, 0.4}},
            {"gates.bar", 0.16},
            {"gates.depth", 0.02},
            {"gates.altitude", Interval{0.7, 1.2}},
            {"gates.arena", 4.0},
            {"gates.min_spacing", 0.8},
            {"gates.drone_radius", 0.07},
            {"gates.min_radius", 0.25}}},
          {"multigp",
           {{"gates.count", Interval{8, 14}},
            {"gates.width", Interval{1.524, 2.134}},
            {"gates.height", Interval{1.524, 1.829}},
            {"gates.bar", 0.305},
            {"gates.depth", 0.05},
            {"gates.altitude", Interval{0.8, 4}},
            {"gates.arena", 50.0},
            {"gates.min_spacing", 5.0},
            {"gates.drone_radius", 0.18},
            {"gates.min_radius", 2.0}}},
          {"split-s",
           {{"gates.count", Interval{7, 7}},
            {"gates.width", Interval{1.6, 1.6}},
            {"gates.height", Interval{1.6, 1.6}},
            {"gates.altitude", Interval{0.8, 3.6}},
            {"gates.arena", 20.0},
            {"gates.order", std::string("shuffled")},
            {"gates.stacks", std::int64_t{1}},
            {"gates.min_spacing", 2.7}}}};
}

std::vector<std::string> names_of(const std::map<std::string, Preset>& all) {
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const auto& preset : all) names.push_back(preset.first);
  return names;
}

}  // namespace

std::vector<std::string> preset_names() { return names_of(presets()); }
std::vector<std::string> gate_preset_names() { return names_of(gate_presets()); }

void apply_preset(Settings& settings, const std::string& name) {
  const bool of_gates = detail::has_gate_settings(settings);
  const auto all = of_gates ? gate_presets() : presets();
  const auto found = all.find(detail::lower_case(name));
  if (found == all.end()) {
    const bool is_others = (of_gates ? presets() : gate_presets()).count(detail::lower_case(name)) > 0;
    const char* const kind = !is_others ? "" : of_gates ? ", which is for tracks" : ", which is for gate courses";
    throw std::invalid_argument("the preset is " + detail::quote(name) + kind + ", expected one of " +
                                detail::join(names_of(all)) +
                                (is_others ? "" : detail::suggestion(name, names_of(all))));
  }
  // An import has its own layout, so it takes only the drone, the frames and the least opening.
  const bool of_import = of_gates && !settings.has("gates.count");
  for (const auto& [key, value] : found->second) {
    if (of_import && (!settings.has(key) || settings.at(key).default_value == Value())) continue;
    const auto* range = of_import ? std::get_if<Interval>(&value) : nullptr;
    settings.set(key, range != nullptr ? Value((*range)[0]) : value, Setting::Origin::preset);
  }
}

}  // namespace trackgen
