#include "import_kind.hpp"

#include "io/import/formats/spatial_tables.hpp"
#include "io/import/source_file.hpp"

namespace trackgen::cli {
namespace {

using detail::exchange::GateLikeness;

// Nothing for a file that is missing, or that could be read only once.
std::optional<GateLikeness> likeness_of(const std::string& path) {
  constexpr std::uintmax_t most_bytes = 1 << 18;  // far more than 64 gates take
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  if (error) return std::nullopt;
  if (bytes > most_bytes) return GateLikeness::none;
  return detail::exchange::gate_likeness(
      detail::exchange::naming_file(path, [&] { return detail::exchange::read_file(path); }));
}

bool counts_as_gates(GateLikeness likeness, bool has_road_setting, bool has_gate_setting) {
  switch (likeness) {
    case GateLikeness::none: return false;
    case GateLikeness::unlikely:
    case GateLikeness::ambiguous: return has_gate_setting;
    case GateLikeness::likely: return !has_road_setting;
    case GateLikeness::certain: break;
  }
  return true;
}

}  // namespace

bool imports_gates(const ImportCommand& options) {
  const Settings of_roads = import_program_settings(false);
  std::string road_setting;
  std::string gate_setting = options.preset ? "--preset" : "";
  for (const std::string& assignment : options.assignments) {
    const std::string key =
        detail::lower_case(detail::exchange::trimmed(std::string_view(assignment).substr(0, assignment.find('='))));
    if (of_roads.has(key)) road_setting = key;
    if (key.rfind("gates.", 0) == 0) gate_setting = detail::printable(key, 80);
  }
  std::string gates;
  std::string road;
  for (const std::string& path : options.files) {
    const std::optional<GateLikeness> likeness = likeness_of(path);
    if (!likeness) continue;
    if (likeness == GateLikeness::ambiguous && road_setting.empty() && gate_setting.empty()) {
      throw std::invalid_argument(detail::printable(path, 4096) +
                                  " has a few poses with a width, and could be gates or a road; set gates.height "
                                  "for gates, or any setting for roads, such as spacing");
    }
    (counts_as_gates(*likeness, !road_setting.empty(), !gate_setting.empty()) ? gates : road) =
        detail::printable(path, 4096);
  }
  const std::string no_gates = road + " is no table of gates, whose header is x,y,z,yaw_deg,width,height";
  if (!gates.empty() && !road.empty())
    throw std::invalid_argument(gates + " is a gate course, and " + no_gates + "; import roads and gates apart");
  if (!gates.empty() && !road_setting.empty())
    throw std::invalid_argument(road_setting + " is a setting for roads, and " + gates +
                                " is a gate course; leave it out");
  if (!road.empty() && !gate_setting.empty())
    throw std::invalid_argument(gate_setting + " is for gate courses, and " + no_gates);
  return !gates.empty() || !gate_setting.empty();
}

}  // namespace trackgen::cli
