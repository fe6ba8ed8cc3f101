#include <trackgen/detail/core/region.hpp>
#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/track_file.hpp>

#include "io/table/entry_reader.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace trackgen {
namespace {

namespace h5 = detail::h5;
using h5::check;

// Another program's file may lack checksums, but a valid track's values must agree with each other.
const char* find_damage(const TrackRef& track) {
  if (track.count < 3) return "has fewer than 3 points";
  double length = 0;
  double sum = 0;
  for (int i = 0; i < track.count; ++i) {
    const Vec2 next = track.center[i + 1 < track.count ? i + 1 : 0];
    const double x = double{next.x} - track.center[i].x;
    const double y = double{next.y} - track.center[i].y;
    length += std::sqrt(x * x + y * y);
    sum += double{track.left[i].x} + track.left[i].y + track.right[i].x + track.right[i].y + track.arclength[i] +
           track.curvature[i];
    if (!track.has_heights()) continue;
    sum += double{track.elevation[i]} + track.banking[i];
    if (std::isfinite(sum) && std::abs(track.banking[i]) > detail::steepest_bank)
      return "is banked by over 1.4 radians";
    if (std::isfinite(sum) && std::abs(track.elevation[i]) > 1e8F) return "has an elevation beyond 1e8";
  }
  if (track.bridges < 0) return "has a negative number of bridges";
  if (!std::isfinite(sum + length + track.length)) return "has a value that is not finite";
  return std::abs(length - track.length) > 1e-3 * length ? "does not have its stored length" : nullptr;
}

}  // namespace

struct TrackReader::State : detail::EntryReader<detail::TrackDatasets<h5::WindowedDataset>> {
  std::string line_config;

  std::int64_t points() const { return total[detail::Group::points]; }

  // Another program may have written just the first two.
  void open_lines() {
    if (check(H5Aexists(file, "line_config")) > 0) line_config = h5::read_checked_text(file, "line_config");
    if (!datasets.line.exists_in(file) || !datasets.line_speed.exists_in(file)) return;
    datasets.line.open(file, points());
    datasets.line_speed.open(file, points());
    if (datasets.line_time.exists_in(file)) datasets.line_time.open(file, entries());
    if (datasets.line_status.exists_in(file)) datasets.line_status.open(file, entries());
  }

  LineRef read_line(std::int64_t t, std::int64_t first, std::int64_t count) {
    if (!datasets.line.is_open()) return {};
    static const Vec2 no_point{NAN, NAN};
    LineRef line{count > 0 ? datasets.line.rows(first, count) : &no_point, datasets.line_speed.rows(first, count)};
    bool is_whole = count >= 3;
    for (int i = 0; i < count && is_whole; ++i)
      is_whole = std::isfinite(double{line.points[i].x} + line.points[i].y + line.speeds[i]);
    const LineStatus stored = datasets.line_status.is_open() ? datasets.line_status.at(t) : LineStatus::no_track;
    line.status = is_whole ? LineStatus::found : stored == LineStatus::found ? LineStatus::no_track : stored;
    if (is_whole && datasets.line_time.is_open()) line.lap_time = datasets.line_time.at(t);
    return line;
  }

  void open_channels() {
    if (!h5::exists(file, detail::channels_group)) return;
    Channels found;
    for (const std::string& member : h5::datasets_in(file, detail::channels_group)) {
      if (detail::is_channel_name(member)) found.push_back({member});  // Anything else is another program's.
    }
    detail::check_channels(path.c_str(), found);
    for (const ChannelSpec& spec : found) {
      auto& channel = datasets.add_channel(spec);
      channel.dataset.open(file, points());
      if (check(H5Aexists(channel.dataset.id(), "interpolation")) == 0) continue;
      const std::string how = h5::read_text_attribute(channel.dataset.id(), "interpolation");
      if (detail::lower_case(how) == name(Interpolation::hold)) {
        channel.spec.interpolation = Interpolation::hold;
      } else if (detail::lower_case(how) != name(Interpolation::linear)) {
        throw h5::Error("the interpolation of the channel " + spec.name + " is " + detail::quote(how.substr(0, 80)) +
                        ", expected linear or hold");
      }
    }
  }

  TrackFrame read_frame(std::int64_t t) {
    TrackFrame frame;
    if (datasets.frame.is_open()) frame.kind = datasets.frame.at(t);
    if (datasets.origin.is_open()) frame.origin = datasets.origin.at(t);
    if (frame.kind > TrackFrame::Kind::wgs84)
      throw h5::Error("/tracks/frame is unknown for track " + std::to_string(t));
    const auto [x, y] = frame.origin;
    if (!std::isfinite(x) || !std::isfinite(y) || (frame.kind == TrackFrame::Kind::wgs84 && std::abs(y) >= 90))
      throw h5::Error("/tracks/origin is no place for track " + std::to_string(t));
    return frame;
  }

  void read_rest(TrackRef& track, std::int64_t first, std::int64_t count) {
    track.count = static_cast<int>(count);
    for (auto& [spec, dataset] : datasets.channels)
      track.channels.push_back({spec.name, spec.interpolation, dataset.rows(first, count)});
    track.frame = read_frame(next);
    track.line = read_line(next, first, count);
    if (const char* damage = is_drivable(track.status) ? find_damage(track) : nullptr)
      throw h5::Error(next_in_words() + " is flagged " + name(track.status) + " but " + damage);
  }
};

TrackReader::TrackReader(const std::string& path) : state_(std::make_unique<State>()) {
  state_->open(path, [&] {
    state_->open_channels();
    state_->open_lines();
  });
}

TrackReader::TrackReader(TrackReader&&) noexcept = default;
TrackReader& TrackReader::operator=(TrackReader&&) noexcept = default;
TrackReader::~TrackReader() = default;

std::int64_t TrackReader::num_tracks() const { return state_->entries(); }
int TrackReader::format_version() const { return state_->format_version; }
const std::string& TrackReader::config() const { return state_->config; }
const std::string& TrackReader::trackgen_version() const { return state_->trackgen_version; }
const std::string& TrackReader::line_config() const { return state_->line_config; }
bool TrackReader::has_lines() const { return state_->datasets.line.is_open(); }
const std::string& TrackReader::path() const { return state_->path; }
bool TrackReader::imported() const { return state_->imported; }

Channels TrackReader::channels() const {
  Channels all;
  for (const auto& channel : state_->datasets.channels) all.push_back(channel.spec);
  return all;
}

std::optional<TrackRef> TrackReader::next() {
  return state_->read_next<TrackRef>([&](TrackRef& track, const State::Place& place) {
    state_->read_rest(track, place.first[detail::Group::points], place.count[detail::Group::points]);
  });
}

HostTrackBatch read_batch(const std::string& path) {
  const detail::Region region("trackgen::read_batch");
  TrackReader survey(path);
  const int envs = detail::envs_for(detail::track_file, path, survey.num_tracks());
  int stride = 1;
  while (const auto track = survey.next()) stride = std::max(stride, track->count);
  const Kokkos::DefaultHostExecutionSpace exec;
  HostTrackBatch batch(exec, envs, stride, survey.channels());
  exec.fence();
  TrackReader reader(path);
  int env = 0;
  while (const auto track = reader.next()) put_track(batch, env++, *track);
  return batch;
}

}  // namespace trackgen
