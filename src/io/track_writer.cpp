#include <trackgen/course/builtin.hpp>
#include <trackgen/io/config.hpp>
#include <trackgen/io/track_file.hpp>

#include "h5.hpp"
#include "io/pending_file.hpp"
#include "track_columns.hpp"

#include <algorithm>
#include <vector>

namespace trackgen {
namespace {

namespace h5 = detail::h5;
using h5::check;

static_assert(max_name_bytes < sizeof(h5::FixedText));

// Without time stamps, equal tracks make equal files.
h5::Id creation_list(hid_t kind) {
  h5::Id list(H5Pcreate(kind));
  check(H5Pset_obj_track_times(list, false));
  return list;
}

// A dataset that grows by whole chunks, which go to the file past HDF5's cache. So the file's layout
// does not depend on how the rows arrive.
template <class T>
class GrowingColumn {
 public:
  explicit GrowingColumn(const char* name) : name_(name) { rows_.reserve(chunk_rows + checksum_rows); }

  void append(hid_t file, const T* rows, std::size_t count) {
    while (count > 0) {
      const std::size_t taken = std::min(count, chunk_rows - rows_.size());
      rows_.insert(rows_.end(), rows, rows + taken);
      rows += taken;
      count -= taken;
      if (rows_.size() == chunk_rows) write_chunk(file);
    }
  }

  void append(hid_t file, T row) { append(file, &row, 1); }

  void close(hid_t file) {
    if (!rows_.empty()) write_chunk(file);
    if (!dataset_.is_open()) create(file, 1);
    dataset_.close();
  }

 private:
  using Layout = h5::Layout<T>;
  static constexpr std::size_t chunk_rows = Layout::chunk_rows;
  static constexpr std::size_t checksum_rows = (h5::checksum_bytes + sizeof(T) - 1) / sizeof(T);

  void create(hid_t file, std::size_t rows_in_chunk) {
    const h5::Id list = creation_list(H5P_DATASET_CREATE);
    check(H5Pset_chunk(list, Layout::rank, Layout::shape(rows_in_chunk).data()));
    check(H5Pset_fletcher32(list));
    const h5::Id space(H5Screate_simple(Layout::rank, Layout::shape(0).data(), Layout::shape(H5S_UNLIMITED).data()));
    dataset_ = h5::Id(H5Dcreate2(file, name_, Layout::type(), space, H5P_DEFAULT, list, H5P_DEFAULT));
  }

  void write_chunk(hid_t file) {
    const h5::Quiet quiet;
    // A first chunk that is not full is the only one, and need be no larger.
    const std::size_t stored_rows = dataset_.is_open() ? chunk_rows : rows_.size();
    if (!dataset_.is_open()) create(file, stored_rows);
    const h5::Shape start{written_, 0};
    written_ += rows_.size();
    rows_.resize(stored_rows + checksum_rows);
    const std::size_t bytes = stored_rows * sizeof(T);
    h5::append_checksum(reinterpret_cast<unsigned char*>(rows_.data()), bytes);
    check(H5Dset_extent(dataset_, Layout::shape(written_).data()));
    check(H5Dwrite_chunk(dataset_, H5P_DEFAULT, 0, start.data(), bytes + h5::checksum_bytes, rows_.data()));
    rows_.clear();
  }

  const char* name_;
  h5::Id dataset_;
  hsize_t written_ = 0;
  std::vector<T> rows_;
};

}  // namespace

struct TrackWriter::State {
  detail::PendingFile pending;
  h5::Id file;
  detail::TrackColumns<GrowingColumn> columns;
  std::int64_t tracks = 0;
  std::int64_t points = 0;
  bool has_sources = false;
  bool usable = true;

  explicit State(const std::string& path) : pending(path) {}

  void append_source(const TrackRef& track) {
    if (!has_sources) {
      const TrackFrame none;
      if (track.name.empty() && track.frame.kind == none.kind && track.frame.origin == none.origin) return;
      has_sources = true;
      for (std::int64_t t = 0; t < tracks; ++t)
        columns.for_each_source_column([&](auto& column) { column.append(file, {}); });
    }
    h5::FixedText name{};
    track.name.copy(name.data(), max_name_bytes);
    columns.name.append(file, name);
    columns.frame.append(file, track.frame.kind);
    columns.origin.append(file, track.frame.origin);
  }

  // After a failure the columns are out of step, so nothing more is accepted.
  template <class Step>
  void attempt(Step step) {
    try {
      step();
    } catch (const h5::Error& error) {
      usable = false;
      pending.fail(error.what());
    }
  }
};

TrackWriter::TrackWriter(const std::string& path, const Settings& settings) : state_(std::make_unique<State>(path)) {
  state_->attempt([&] {
    const h5::Quiet quiet;
    const h5::Id access = h5::file_access();
    // The layout of HDF5 1.10 has checksums on its metadata.
    check(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
    state_->file = h5::Id(H5Fcreate(partial_path().c_str(), H5F_ACC_TRUNC, creation_list(H5P_FILE_CREATE), access));
    const hid_t file = state_->file;
    h5::write_attribute(file, "format", detail::track_format_name);
    h5::write_attribute(file, "format_version", track_format_version);
    h5::write_attribute(file, "config", to_toml(settings));
    h5::write_attribute(file, "trackgen_version", build_info().version);
    for (const char* group : {"tracks", "points"}) {
      h5::Id(H5Gcreate2(file, group, H5P_DEFAULT, creation_list(H5P_GROUP_CREATE), H5P_DEFAULT)).close();
    }
    state_->columns.offset.append(file, 0);
  });
}

TrackWriter::TrackWriter(TrackWriter&&) noexcept = default;
TrackWriter& TrackWriter::operator=(TrackWriter&&) noexcept = default;
TrackWriter::~TrackWriter() = default;

const std::string& TrackWriter::partial_path() const { return state_->pending.partial_path(); }

TrackWriter::State& TrackWriter::open_state() const {
  if (!state_ || !state_->usable)
    throw std::logic_error("trackgen::TrackWriter: the file was committed, or writing it failed");
  return *state_;
}

void TrackWriter::append(const TrackRef& track) {
  if (track.count < 0) throw std::invalid_argument("trackgen::TrackWriter::append: the track's count is negative");
  if (track.name.size() > max_name_bytes || track.name.find('\0') != std::string_view::npos) {
    throw std::invalid_argument("trackgen::TrackWriter::append: the track's name has more than " +
                                std::to_string(max_name_bytes) + " bytes, or one that is 0");
  }
  State& state = open_state();
  state.attempt([&] {
    const hid_t file = state.file;
    auto& columns = state.columns;
    state.points += track.count;
    columns.offset.append(file, state.points);
    columns.seed.append(file, track.seed);
    columns.valid.append(file, track.status == TrackStatus::valid ? 1 : 0);
    columns.length.append(file, track.length);
    columns.status.append(file, track.status);
    columns.attempts.append(file, track.attempts);
    columns.center.append(file, track.center, track.count);
    columns.left.append(file, track.left, track.count);
    columns.right.append(file, track.right, track.count);
    columns.arclength.append(file, track.arclength, track.count);
    columns.curvature.append(file, track.curvature, track.count);
    state.append_source(track);
    ++state.tracks;
  });
}

void TrackWriter::append(const HostTrackBatch& batch) {
  for (int env = 0; env < batch.num_envs(); ++env) append(track_of(batch, env));
}

void TrackWriter::commit() {
  State& state = open_state();
  state.usable = false;
  state.attempt([&] {
    const h5::Quiet quiet;
    const auto close = [&](auto& column) { column.close(state.file); };
    close(state.columns.offset);
    state.columns.for_each_track_column(close);
    state.columns.for_each_optional_track_column(close);
    state.columns.for_each_point_column(close);
    if (state.has_sources) state.columns.for_each_source_column(close);
    state.file.close();
  });
  state.pending.commit();
}

}  // namespace trackgen
