#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/recorder.hpp>
#include <trackgen/io/track.hpp>

#include "figures.hpp"
#include "io/export/circuit.hpp"
#include "layout.hpp"
#include "series.hpp"

#include <numeric>
#include <set>

namespace trackgen {
namespace detail::record {
namespace {

constexpr int default_envs = 4;

// What was last written of one env's track.
struct RecordedTrack {
  std::optional<std::uint32_t> stamp;  // nothing for a flagged track
  std::string file;
  Plot plot;
  std::optional<ShownEnv> shown;
};

// With a gap to the neighbours.
double side_needed(const exchange::XyBounds& bounds) {
  return 1.1 * std::max(bounds.hi.x - bounds.lo.x, bounds.hi.y - bounds.lo.y);
}

void check_frame(const Check& check, const RunFrame& frame) {
  const auto envs = static_cast<std::size_t>(frame.tracks.num_envs());
  if (envs == 0) check.fail("the frame has no env", "at least one");
  const auto require = [&](const char* name, std::size_t size, bool fits, const std::string& expected) {
    if (!fits) check.fail(name + (" has " + std::to_string(size)) + " elements", expected);
  };
  for (const auto& [name, size] : {std::pair("poses", frame.poses.size()), {"obstacles", frame.obstacles.size()}})
    require(name, size, size % envs == 0, "a multiple of the " + std::to_string(envs) + " envs");
  for (const auto& [name, size] : {std::pair("contacts", frame.contacts.size()), {"progress", frame.progress.size()}})
    require(name, size, size == 0 || size == frame.poses.size(), "none, or one for each pose");
  require("vehicles", frame.vehicles.size(), frame.vehicles.empty() || frame.vehicles.size() == envs,
          "none, or one for each env");
  check.number("the car's length", frame.car_size.x, 0, greatest_length);
  check.number("the car's width", frame.car_size.y, 0, greatest_length);
}

}  // namespace
}  // namespace detail::record

struct RunRecorder::State {
  State(const std::string& path, std::vector<int> chosen) : envs(std::move(chosen)), series(path) {}

  std::vector<int> envs;  // by default, empty until the first frame
  detail::record::Series series;
  std::optional<detail::record::PlotLayout> layout;
  std::vector<detail::record::RecordedTrack> tracks;
  std::string obstacle_bytes;
  std::string obstacle_file;
  std::optional<double> last_time;

  void write_new_tracks(const HostTrackBatch& batch) {
    using namespace detail::record;
    namespace exchange = detail::exchange;
    std::vector<std::pair<std::size_t, exchange::ExportCircuit>> roads;
    std::vector<TrackRef> sources(envs.size());
    double greatest_side = 0;
    for (std::size_t k = 0; k < envs.size(); ++k) {
      const TrackView view(batch, envs[k]);
      const auto stamp = view.ok() ? std::optional(view.stamp()) : std::nullopt;
      if (last_time && stamp == tracks[k].stamp) continue;
      tracks[k].stamp = stamp;
      tracks[k].shown.reset();
      sources[k] = track_of(batch, envs[k]);
      if (auto road = view.ok() ? exchange::circuit_of(sources[k]) : std::nullopt) {
        greatest_side = std::max(greatest_side, side_needed(road->bounds()));
        roads.emplace_back(k, std::move(*road));
      } else {
        // An empty file keeps the scene's parts the same at all times.
        tracks[k].file = series.store("track", exchange::PolyData().encoded());
      }
    }
    for (auto& [k, road] : roads) {
      RecordedTrack& track = tracks[k];
      if (envs.size() > 1) {
        const exchange::XyBounds bounds = road.bounds();
        // The room to spare lets most of an env's later tracks stay in its plot.
        if (side_needed(bounds) > track.plot.side) track.plot = layout.value().take(1.25 * greatest_side);
        road.shift = track.plot.middle - bounds.middle();
      }
      track.shown = ShownEnv{envs[k], road.shift, road.mean_width};
      exchange::PolyData surface = exchange::road_surface(road);
      const std::vector<double> env(surface.lines.size() + surface.polygons.size(), envs[k]);
      surface.cell_data.push_back({"env", exchange::VtkArray::Type::int32, env});
      surface.field_data.push_back({"shift", exchange::VtkArray::Type::float64, {road.shift.x, road.shift.y}, 2});
      track.file = series.store("track", surface.encoded());
    }
  }

  void write(const RunFrame& frame, double time) {
    if (!last_time) {
      layout.emplace(static_cast<int>(envs.size()));
      tracks.resize(envs.size());
    }
    write_new_tracks(frame.tracks);
    std::vector<detail::record::ShownEnv> shown;
    for (const detail::record::RecordedTrack& track : tracks) {
      if (track.shown) shown.push_back(*track.shown);
    }
    if (std::string bytes = draw_obstacles(frame, shown).encoded(); bytes != obstacle_bytes) {
      obstacle_file = series.store("obstacles", bytes);
      obstacle_bytes = std::move(bytes);
    }
    series.list(time, 0, "cars", series.store("cars", draw_cars(frame, shown).encoded()));
    series.list(time, 1, "obstacles", obstacle_file);
    for (std::size_t k = 0; k < envs.size(); ++k)
      series.list(time, static_cast<int>(2 + k), "track " + std::to_string(envs[k]), tracks[k].file);
    last_time = time;
  }
};

RunRecorder::RunRecorder(const std::string& path, const RecordOptions& options) {
  const detail::Check check("trackgen::RunRecorder");
  std::set<int> seen;
  for (const int env : options.envs()) {
    check.between("an env", env, 0, INT32_MAX - 1);
    if (!seen.insert(env).second) check.fail("env " + std::to_string(env) + " is named twice", "each once");
  }
  state_ = std::make_unique<State>(path, options.envs());
}

RunRecorder::RunRecorder(RunRecorder&&) noexcept = default;
RunRecorder& RunRecorder::operator=(RunRecorder&&) noexcept = default;
RunRecorder::~RunRecorder() = default;

RunRecorder::State& RunRecorder::open_state() const {
  if (!state_) throw std::logic_error("trackgen::RunRecorder: it was committed or moved from, or a write failed");
  return *state_;
}

int RunRecorder::envs_to_read() const {
  const std::vector<int>& envs = open_state().envs;
  return envs.empty() ? detail::record::default_envs : *std::max_element(envs.begin(), envs.end()) + 1;
}

void RunRecorder::add(const RunFrame& frame, double time) {
  const detail::Region region("trackgen::RunRecorder::add");
  const detail::Check check("trackgen::RunRecorder::add");
  State& state = open_state();
  detail::record::check_frame(check, frame);
  if (!std::isfinite(time) || (state.last_time && time <= *state.last_time))
    check.fail("time is " + detail::shortest(time), "a finite one after the last frame's");
  for (const int env : state.envs) check.between("a recorded env", env, 0, frame.tracks.num_envs() - 1);
  if (state.envs.empty()) {
    state.envs.resize(std::min(envs_to_read(), frame.tracks.num_envs()));
    std::iota(state.envs.begin(), state.envs.end(), 0);
  }
  // A frame that is half written cannot be taken back, so an exception takes all files with it.
  std::unique_ptr<State> writing = std::move(state_);
  writing->write(frame, time);
  state_ = std::move(writing);
}

void RunRecorder::commit() {
  const detail::Region region("trackgen::RunRecorder::commit");
  if (!open_state().last_time) throw std::logic_error("trackgen::RunRecorder::commit: no frame was added");
  const std::unique_ptr<State> state = std::move(state_);
  state->series.commit();
}

}  // namespace trackgen
