#include <trackgen/detail/core/region.hpp>
#include <trackgen/detail/pipeline/gate_params.hpp>
#include <trackgen/io/gate_file.hpp>

#include "io/config_table.hpp"
#include "io/gate_damage.hpp"
#include "io/table/entry_reader.hpp"

namespace trackgen {
namespace {

// Another program's config may be any text, unless it speaks of the radius.
float drone_radius_in(const std::string& config) {
  constexpr const char* key = "gates.drone_radius";
  Settings known;
  detail::declare_parameters<detail::FrameParams>(known, "gates.");
  try {
    const bool mentions_it = config.find("drone_radius") != std::string::npos;
    const Settings given = mentions_it ? detail::settings_from_toml(config, "its config") : Settings();
    if (given.has(key)) known.set(key, given.at(key).value);
  } catch (const std::invalid_argument& error) {
    throw detail::h5::Error(error.what());
  }
  return static_cast<float>(known.get<double>(key));
}

}  // namespace

struct GateReader::State : detail::EntryReader<detail::GateDatasets<detail::h5::WindowedDataset>> {
  std::optional<float> drone_radius;  // of a file without that dataset
};

GateReader::GateReader(const std::string& path) : state_(std::make_unique<State>()) {
  state_->open(path, [&] {
    if (!state_->datasets.columns.drone_radius.is_open()) state_->drone_radius = drone_radius_in(state_->config);
  });
}

GateReader::GateReader(GateReader&&) noexcept = default;
GateReader& GateReader::operator=(GateReader&&) noexcept = default;
GateReader::~GateReader() = default;

std::int64_t GateReader::num_courses() const { return state_->entries(); }
int GateReader::format_version() const { return state_->format_version; }
const std::string& GateReader::config() const { return state_->config; }
const std::string& GateReader::trackgen_version() const { return state_->trackgen_version; }
bool GateReader::imported() const { return state_->imported; }

std::optional<GatesRef> GateReader::next() {
  return state_->read_next<GatesRef>([&](GatesRef& course, const State::Place& place) {
    course.count = static_cast<int>(place.count[detail::Group::gates]);
    course.path_count = static_cast<int>(place.count[detail::Group::path]);
    course.drone_radius = state_->drone_radius.value_or(course.drone_radius);
    if (const char* damage = detail::damage_in(course)) throw detail::h5::Error(state_->next_in_words() + ' ' + damage);
  });
}

HostGateBatch read_gate_batch(const std::string& path) {
  const detail::Region region("trackgen::read_gate_batch");
  GateReader survey(path);
  const int envs = detail::envs_for(detail::gate_file, path, survey.num_courses());
  int gates = 1;
  int points = 1;
  while (const auto course = survey.next()) {
    gates = std::max(gates, course->count);
    points = std::max(points, course->path_count);
  }
  const Kokkos::DefaultHostExecutionSpace exec;
  HostGateBatch batch(exec, envs, gates, points);
  exec.fence();
  GateReader reader(path);
  int env = 0;
  while (const auto course = reader.next()) put_gates(batch, env++, *course);
  return batch;
}

}  // namespace trackgen
