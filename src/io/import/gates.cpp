#include <trackgen/detail/core/region.hpp>
#include <trackgen/detail/pipeline/catalog.hpp>
#include <trackgen/detail/pipeline/gate_params.hpp>
#include <trackgen/io/import.hpp>
#include <trackgen/io/track_file.hpp>

#include "formats/spatial_tables.hpp"
#include "source_file.hpp"

namespace trackgen {
namespace {

namespace exchange = detail::exchange;

// These shape a layout, and do not bear on whether a given one can be flown.
bool is_layout_limit(const std::string& key) { return key == "gates.arena" || key == "gates.min_spacing"; }

struct GateImportParams : detail::FrameParams {
  float width = detail::GateParams().width.lo;
  float height = detail::GateParams().height.lo;

  void describe(const Parameters& p) {
    p.number("width", width, {1e-2, 1e3}, "of the openings, for a table without that column");
    p.number("height", height, {1e-2, 1e3}, "likewise");
    FrameParams::describe(p);
  }
};

GateImportParams load_gate_import(const Settings& settings) {
  if (!detail::has_gate_settings(settings) || settings.has("gates.count"))
    throw std::invalid_argument("trackgen::import_gates: the settings did not begin as gate_import_settings()");
  GateImportParams params;
  params.describe(Parameters("gates.", [&](const Setting& setting) {
    const Value& value = settings.at(setting.key).value;
    return value != Value() ? value : Value(setting.key == "gates.arena" ? 1e8 : 0.0);
  }));
  return params;
}

// About z, then about the new y, then about the new x.
Quat orientation_of(const std::array<double, 3>& angles) {
  const auto half = [&](int k) { return BasicVec2<double>{std::cos(angles.at(k) / 2), std::sin(angles.at(k) / 2)}; };
  return detail::orientation_of_halves(half(0), half(1), half(2));
}

class CourseProof {
 public:
  CourseProof(const GatesRef& course, const exchange::GateTable& table, const detail::FlightRules& rules)
      : table_(table), rules_(rules), count_(course.count) {
    for (int i = 0; i < count_; ++i) gates_.push_back(detail::placed(course.gate(i)));
  }

  // Each returns the first fault in words, or nothing.
  std::string find_clash() {
    using detail::GateFault;
    for (int i = 0; i < count_; ++i) {
      switch (detail::fault_of({gates_.data(), count_}, count_, i, rules_)) {
        case GateFault::none: break;
        case GateFault::under_floor: return "the opening of " + gate(i) + " reaches under the floor, which is at z = 0";
        case GateFault::outside_arena: return gate(i) + " reaches beyond gates.arena";
        case GateFault::too_close: return gate(i) + " and " + gate(i + 1) + " are closer than gates.min_spacing";
        case GateFault::overlaps: return "the frames of " + gate(i) + " and " + gate(overlapped_by(i)) + " overlap";
      }
    }
    return "";
  }

  std::string find_path(std::vector<Vec3>& path) {
    constexpr int shapes = 20000;
    path.resize(gates_.size() * path_points_per_gate);
    std::string fault;
    for (int i = 0; i < count_; ++i) {
      if (detail::plan_leg<float>({gates_.data(), count_}, count_, i, rules_, shapes, 0,
                                  {path.data(), count_ * path_points_per_gate}) ||
          !fault.empty())
        continue;
      const float opening = std::min(gates_[i].size.x, gates_[i].size.y);
      fault = 2.004F * rules_.drone_radius > opening
                  ? "a drone of radius " + exchange::metres(rules_.drone_radius) + " does not fit through " + gate(i) +
                        "; lower gates.drone_radius, or choose a preset"
                  : "no path was found from " + gate(i) + " to " + gate(i + 1) +
                        "; lower gates.min_radius or gates.drone_radius, or choose a preset";
    }
    return fault;
  }

 private:
  std::string gate(int i) const {
    return "gate " + std::to_string(i % count_) + " (line " + std::to_string(table_.gates[i % count_].line) + ')';
  }

  int overlapped_by(int i) const {
    int other = i + 1;
    while (other + 1 < count_ && !detail::frames_overlap(gates_[i], gates_[other])) ++other;
    return other;
  }

  const exchange::GateTable& table_;
  detail::FlightRules rules_;
  int count_;
  std::vector<detail::PlacedGate> gates_;
};

ImportedGates course_from(const exchange::GateTable& table, const GateImportParams& params, const Settings& settings) {
  ImportedGates course;
  course.notes = table.notes;
  const std::array usual{params.width, params.height, params.bar, params.depth};
  for (std::size_t k = 0; k < usual.size(); ++k) {
    const std::string name = exchange::gate_size_names[k];
    const Setting& setting = settings.at("gates." + name);
    const bool has_column = table.gates[0].sizes[k].has_value();
    if (has_column && setting.origin > Setting::Origin::preset && setting.value != setting.default_value)
      throw std::invalid_argument(setting.key + " is set, but the table has its own " + name + "; leave it out");
    if (has_column || k >= 2 || setting.origin != Setting::Origin::built_in) continue;
    const std::string missing = "there is no column " + name;
    if (!table.unread.empty())
      throw std::invalid_argument(missing + ", and " + table.unread + " is unknown; rename that, or set " +
                                  setting.key);
    course.notes.push_back(missing + ", so " + setting.key + " gives " + exchange::metres(usual[k]));
  }
  for (const exchange::GateRow& row : table.gates) {
    const auto size = [&](int k) { return row.sizes.at(k).value_or(usual.at(k)); };
    course.position.push_back(row.position);
    course.orientation.push_back(orientation_of(row.angles));
    course.size.push_back({size(0), size(1)});
    course.frame.push_back({size(2), size(3)});
  }
  return course;
}

}  // namespace

GatesRef ImportedGates::ref() const {
  return {static_cast<int>(position.size()),
          position.data(),
          orientation.data(),
          size.data(),
          frame.data(),
          static_cast<int>(path.size()),
          path.data(),
          length,
          0,
          1,
          status,
          drone_radius,
          name};
}

Settings gate_import_settings() {
  Settings declared;
  detail::declare_parameters<GateImportParams>(declared, "gates.");
  Settings settings;
  for (Setting setting : declared.table()) {
    if (is_layout_limit(setting.key)) {
      setting.default_value = {};
      setting.help += "; auto is no limit";
    }
    settings.declare(std::move(setting));
  }
  return settings;
}

ImportedGates import_gates(const std::string& path, const Settings& settings) {
  const detail::Region region("trackgen::import_gates");
  const GateImportParams params = load_gate_import(settings);
  const auto table = exchange::naming_file(path, [&] { return exchange::read_gate_table(exchange::read_file(path)); });
  ImportedGates course = exchange::naming_file(path, [&] { return course_from(table, params, settings); });
  course.name = detail::printable(std::filesystem::path(path).stem().string(), max_name_bytes);
  course.drone_radius = params.rules.drone_radius;

  CourseProof proof(course.ref(), table, params.rules);
  const std::string clash = proof.find_clash();
  const std::string blockage = proof.find_path(course.path);
  course.fault = clash.empty() ? blockage : clash;
  course.status = !clash.empty()     ? TrackStatus::gates_clash
                  : blockage.empty() ? TrackStatus::valid
                                     : TrackStatus::path_blocked;
  double length = 0;
  for (std::size_t i = 0; i < course.path.size(); ++i)
    length += detail::length(course.path[(i + 1) % course.path.size()] - course.path[i]);
  course.length = static_cast<float>(length);
  return course;
}

}  // namespace trackgen
