#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/track_file.hpp>

#include "h5.hpp"
#include "track_columns.hpp"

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

// A dataset that is read through a moving window.
template <class T>
class WindowedColumn {
 public:
  explicit WindowedColumn(const char* name) : name_(name) {}

  bool exists_in(hid_t file) const {
    const std::string group = name_.substr(0, name_.rfind('/'));
    return check(H5Lexists(file, group.c_str(), H5P_DEFAULT)) > 0 &&
           check(H5Lexists(file, name_.c_str(), H5P_DEFAULT)) > 0;
  }

  void open(hid_t file) {
    if (!exists_in(file)) throw h5::Error("it has no dataset " + name_);
    dataset_ = h5::Id(H5Dopen2(file, name_.c_str(), H5P_DEFAULT));
    if (H5Tget_class(h5::Id(H5Dget_type(dataset_))) != Layout::kind)
      throw h5::Error(name_ + " does not hold " + Layout::kind_name);
    const h5::Id space(H5Dget_space(dataset_));
    h5::Shape shape = Layout::shape(0);
    const bool has_rank = H5Sget_simple_extent_ndims(space) == Layout::rank;
    if (has_rank) check(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
    if (!has_rank || shape[1] != 2)
      throw h5::Error(name_ + " does not have the shape " + (Layout::is_point ? "[n, 2]" : "[n]"));
    size_ = static_cast<std::int64_t>(shape[0]);
  }

  void open(hid_t file, std::int64_t size) {
    open(file);
    if (size_ != size)
      throw h5::Error(name_ + " has " + std::to_string(size_) + " rows, expected " + std::to_string(size));
  }

  bool is_open() const { return dataset_.is_open(); }
  std::int64_t size() const { return size_; }

  const T* rows(std::int64_t first, std::int64_t count) {
    if (count == 0) return nullptr;
    if (first < start_ || first + count > start_ + static_cast<std::int64_t>(window_.size())) {
      const h5::Quiet quiet;
      start_ = first;
      window_.resize(std::min(std::max(count, window_rows), size_ - first));
      const h5::Id space(H5Dget_space(dataset_));
      const h5::Shape start{static_cast<hsize_t>(first), 0};
      check(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, Layout::shape(window_.size()).data(),
                                nullptr));
      if constexpr (Layout::is_text) {
        h5::read_texts(dataset_, Layout::space(window_.size()), space, window_);
      } else {
        check(H5Dread(dataset_, Layout::type(), Layout::space(window_.size()), space, H5P_DEFAULT, window_.data()));
      }
    }
    return &window_[first - start_];
  }

  T at(std::int64_t row) { return *rows(row, 1); }

 private:
  using Layout = h5::Layout<T>;
  static constexpr std::int64_t window_rows = Layout::chunk_rows;

  std::string name_;
  h5::Id dataset_;
  std::int64_t size_ = 0;
  std::int64_t start_ = 0;
  std::vector<T> window_;
};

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
  }
  if (!std::isfinite(sum + length + track.length)) return "has a value that is not finite";
  return std::abs(length - track.length) > 1e-3 * length ? "does not have its stored length" : nullptr;
}

}  // namespace

struct TrackReader::State {
  std::string path;
  h5::Id file;
  detail::TrackColumns<WindowedColumn> columns;
  int format_version = 0;
  std::string config;
  std::string trackgen_version;
  std::int64_t tracks = 0;
  std::int64_t next = 0;

  [[noreturn]] void refuse(const std::string& why) const { throw std::invalid_argument(path + ' ' + why); }

  template <class Step>
  auto or_damaged(Step step) const {
    try {
      return step();
    } catch (const h5::Error& error) {
      refuse(std::string("is damaged: ") + error.what());
    }
  }

  void open_file() {
    if (::access(path.c_str(), R_OK) != 0) refuse(std::string("cannot be read: ") + std::strerror(errno));
    if (!std::filesystem::is_regular_file(path)) refuse("is not a regular file");
    if (H5Fis_hdf5(path.c_str()) <= 0) refuse("is not an HDF5 file");
    file = h5::Id(H5Fopen(path.c_str(), H5F_ACC_RDONLY, h5::file_access()));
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
    config = h5::read_text_attribute(file, "config");
    trackgen_version = h5::read_text_attribute(file, "trackgen_version");
  }

  void open_columns() {
    columns.offset.open(file);
    tracks = columns.offset.size() - 1;
    if (tracks > max_tracks)
      refuse("has " + std::to_string(tracks) + " tracks, and the limit is " + std::to_string(max_tracks));
    if (tracks < 0 || columns.offset.at(0) != 0) throw h5::Error("/tracks/offset does not start with 0");
    const std::int64_t points = columns.offset.at(tracks);
    columns.for_each_track_column([&](auto& column) { column.open(file, tracks); });
    const auto open_if_there = [&](auto& column) {
      if (column.exists_in(file)) column.open(file, tracks);
    };
    columns.for_each_optional_track_column(open_if_there);
    columns.for_each_source_column(open_if_there);
    columns.for_each_point_column([&](auto& column) { column.open(file, points); });
  }

  TrackStatus read_status(std::int64_t t) {
    const int valid = columns.valid.at(t);
    if (valid > 1) throw h5::Error("/tracks/valid is neither 0 nor 1 for track " + std::to_string(t));
    const TrackStatus cause = columns.status.is_open() ? columns.status.at(t) : TrackStatus::not_generated;
    if (valid == 1) return TrackStatus::valid;
    return cause == TrackStatus::valid ? TrackStatus::not_generated : cause;
  }

  TrackFrame read_frame(std::int64_t t) {
    TrackFrame frame;
    if (columns.frame.is_open()) frame.kind = columns.frame.at(t);
    if (columns.origin.is_open()) frame.origin = columns.origin.at(t);
    if (frame.kind > TrackFrame::Kind::wgs84)
      throw h5::Error("/tracks/frame is unknown for track " + std::to_string(t));
    const auto [x, y] = frame.origin;
    if (!std::isfinite(x) || !std::isfinite(y) || (frame.kind == TrackFrame::Kind::wgs84 && std::abs(y) >= 90))
      throw h5::Error("/tracks/origin is no place for track " + std::to_string(t));
    return frame;
  }

  TrackRef read_track(std::int64_t t) {
    const std::int64_t first = columns.offset.at(t);
    const std::int64_t end = columns.offset.at(t + 1);
    if (end < first || end > columns.center.size())
      throw h5::Error("/tracks/offset is out of order at track " + std::to_string(t));
    const std::int64_t count = end - first;
    if (count > max_points_in_track) {
      refuse("has a track of " + std::to_string(count) + " points, and the limit is " +
             std::to_string(max_points_in_track));
    }
    const TrackRef track{static_cast<int>(count),
                         columns.center.rows(first, count),
                         columns.left.rows(first, count),
                         columns.right.rows(first, count),
                         columns.arclength.rows(first, count),
                         columns.curvature.rows(first, count),
                         columns.length.at(t),
                         columns.seed.at(t),
                         columns.attempts.is_open() ? columns.attempts.at(t) : 1,
                         read_status(t),
                         columns.name.is_open() ? columns.name.rows(t, 1)->data() : "",
                         read_frame(t)};
    const bool is_usable = track.status == TrackStatus::valid || track.status == TrackStatus::crossing;
    if (const char* damage = is_usable ? find_damage(track) : nullptr) {
      throw h5::Error("track " + std::to_string(t) + " is flagged " + name(track.status) + " but " + damage);
    }
    return track;
  }
};

TrackReader::TrackReader(const std::string& path) : state_(std::make_unique<State>()) {
  const h5::Quiet quiet;
  state_->path = path;
  state_->or_damaged([&] {
    state_->open_file();
    state_->read_header();
    state_->open_columns();
  });
}

TrackReader::TrackReader(TrackReader&&) noexcept = default;
TrackReader& TrackReader::operator=(TrackReader&&) noexcept = default;
TrackReader::~TrackReader() = default;

std::int64_t TrackReader::num_tracks() const { return state_->tracks; }
int TrackReader::format_version() const { return state_->format_version; }
const std::string& TrackReader::config() const { return state_->config; }
const std::string& TrackReader::trackgen_version() const { return state_->trackgen_version; }

std::optional<TrackRef> TrackReader::next() {
  if (state_->next == state_->tracks) return std::nullopt;
  const TrackRef track = state_->or_damaged([&] { return state_->read_track(state_->next); });
  ++state_->next;
  return track;
}

HostTrackBatch read_batch(const std::string& path) {
  TrackReader survey(path);
  if (survey.num_tracks() > INT_MAX) throw std::invalid_argument(path + " has more tracks than a batch can hold");
  int stride = 1;
  while (const auto track = survey.next()) stride = std::max(stride, track->count);
  const Kokkos::DefaultHostExecutionSpace exec;
  HostTrackBatch batch(exec, static_cast<int>(survey.num_tracks()), stride);
  exec.fence();
  TrackReader reader(path);
  int env = 0;
  while (const auto track = reader.next()) put_track(batch, env++, *track);
  return batch;
}

}  // namespace trackgen
