#include <trackgen/detail/core/region.hpp>
#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/track_file.hpp>

#include "io/table/datasets.hpp"
#include "io/table/windowed_dataset.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <vector>

namespace trackgen {
namespace {

namespace h5 = detail::h5;
using h5::check;

constexpr std::int64_t max_tracks = std::int64_t{1} << 32U;
constexpr std::int64_t max_points_in_track = 1 << 22;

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

struct TrackReader::State {
  std::string path;
  h5::Id file;
  detail::TrackDatasets<h5::WindowedDataset> datasets;
  int format_version = 0;
  std::string config;
  std::string line_config;
  std::string trackgen_version;
  bool imported = false;
  std::int64_t tracks = 0;
  std::int64_t points = 0;
  std::int64_t next = 0;

  [[noreturn]] void refuse(const std::string& why) const { throw std::invalid_argument(path + ' ' + why); }

  template <class Step>
  auto or_damaged(Step step) const {
    try {
      return step();
    } catch (const h5::Unreadable& error) {
      refuse(error.what());
    } catch (const h5::Error& error) {
      refuse(std::string("is damaged: ") + error.what());
    }
  }

  void open_file() {
    if (::access(path.c_str(), R_OK) != 0) refuse(std::string("cannot be read: ") + std::strerror(errno));
    if (!std::filesystem::is_regular_file(path)) refuse("is not a regular file");
    file = h5::open_to_read(path);
  }

  void read_header() {
    if (check(H5Aexists(file, "format")) == 0) refuse("is not a track file: it has no attribute format");
    if (const std::string format = h5::read_text_attribute(file, "format"); format != detail::track_format_name) {
      refuse("is not a track file: its format is " + detail::quote(format.substr(0, 80)));
    }
    const std::int64_t version = h5::read_integer_attribute(file, "format_version");
    if (version > track_format_version) {
      refuse("has format_version " + std::to_string(version) + ", which needs a newer trackgen; this one reads up to " +
             std::to_string(track_format_version));
    }
    if (version < 1) throw h5::Error("its format_version is " + std::to_string(version));
    format_version = static_cast<int>(version);
    config = h5::read_checked_text(file, "config");
    trackgen_version = h5::read_checked_text(file, "trackgen_version");
    if (check(H5Aexists(file, "line_config")) > 0) line_config = h5::read_checked_text(file, "line_config");
    imported = check(H5Aexists(file, "imported")) > 0 && h5::read_integer_attribute(file, "imported") != 0;
  }

  void open_columns() {
    datasets.offset.open(file);
    tracks = datasets.offset.size() - 1;
    if (tracks > max_tracks)
      refuse("has " + std::to_string(tracks) + " tracks, and the limit is " + std::to_string(max_tracks));
    if (tracks < 0 || datasets.offset.at(0) != 0) throw h5::Error("/tracks/offset does not start with 0");
    points = datasets.offset.at(tracks);
    datasets.valid.open(file, tracks);
    detail::for_each_stored_column(
        [&](auto column, auto& dataset) {
          if (column.in_file == detail::InFile::heights
                  ? format_version >= 2
                  : column.in_file == detail::InFile::required || dataset.exists_in(file))
            dataset.open(file, column.group == detail::Group::env ? tracks : points);
        },
        datasets.columns);
    datasets.for_each_source([&](auto& dataset) {
      if (dataset.exists_in(file)) dataset.open(file, tracks);
    });
  }

  // Another program may have written just the first two.
  void open_lines() {
    if (!datasets.line.exists_in(file) || !datasets.line_speed.exists_in(file)) return;
    datasets.line.open(file, points);
    datasets.line_speed.open(file, points);
    if (datasets.line_time.exists_in(file)) datasets.line_time.open(file, tracks);
    if (datasets.line_status.exists_in(file)) datasets.line_status.open(file, tracks);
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
      channel.dataset.open(file, points);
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

  // /tracks/valid decides, and /tracks/status only gives the cause.
  TrackStatus read_status(std::int64_t t, TrackStatus cause) {
    const int valid = datasets.valid.at(t);
    if (valid > 1) throw h5::Error("/tracks/valid is neither 0 nor 1 for track " + std::to_string(t));
    if (valid == 1) return TrackStatus::valid;
    return cause == TrackStatus::valid ? TrackStatus::not_generated : cause;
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

  TrackRef read_track(std::int64_t t) {
    const std::int64_t first = datasets.offset.at(t);
    const std::int64_t end = datasets.offset.at(t + 1);
    if (end < first || end > points) throw h5::Error("/tracks/offset is out of order at track " + std::to_string(t));
    const std::int64_t count = end - first;
    if (count > max_points_in_track) {
      refuse("has a track of " + std::to_string(count) + " points, and the limit is " +
             std::to_string(max_points_in_track));
    }
    TrackRef track;
    track.count = static_cast<int>(count);
    detail::for_each_stored_column(
        [&](auto column, auto& dataset, auto& member) {
          if (!dataset.is_open()) return;
          if constexpr (decltype(column)::group == detail::Group::env) {
            member = dataset.at(t);
          } else {
            member = dataset.rows(first, count);
          }
        },
        datasets.columns, track);
    for (auto& [spec, dataset] : datasets.channels)
      track.channels.push_back({spec.name, spec.interpolation, dataset.rows(first, count)});
    track.status = read_status(t, track.status);
    track.name = datasets.name.is_open() ? datasets.name.rows(t, 1)->data() : "";
    track.frame = read_frame(t);
    track.line = read_line(t, first, count);
    if (const char* damage = is_drivable(track.status) ? find_damage(track) : nullptr) {
      throw h5::Error("track " + std::to_string(t) + " is flagged " + name(track.status) + " but " + damage);
    }
    return track;
  }
};

TrackReader::TrackReader(const std::string& path) : state_(std::make_unique<State>()) {
  const h5::Turn turn;
  state_->path = path;
  state_->or_damaged([&] {
    state_->open_file();
    state_->read_header();
    state_->open_columns();
    state_->open_channels();
    state_->open_lines();
  });
}

TrackReader::TrackReader(TrackReader&&) noexcept = default;
TrackReader& TrackReader::operator=(TrackReader&&) noexcept = default;
TrackReader::~TrackReader() = default;

std::int64_t TrackReader::num_tracks() const { return state_->tracks; }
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
  if (state_->next == state_->tracks) return std::nullopt;
  const TrackRef track = state_->or_damaged([&] { return state_->read_track(state_->next); });
  ++state_->next;
  return track;
}

HostTrackBatch read_batch(const std::string& path) {
  const detail::Region region("trackgen::read_batch");
  TrackReader survey(path);
  if (survey.num_tracks() > INT_MAX) throw std::invalid_argument(path + " has more tracks than a batch can hold");
  int stride = 1;
  while (const auto track = survey.next()) stride = std::max(stride, track->count);
  const Kokkos::DefaultHostExecutionSpace exec;
  HostTrackBatch batch(exec, static_cast<int>(survey.num_tracks()), stride, survey.channels());
  exec.fence();
  TrackReader reader(path);
  int env = 0;
  while (const auto track = reader.next()) put_track(batch, env++, *track);
  return batch;
}

}  // namespace trackgen
