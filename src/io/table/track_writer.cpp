#include <trackgen/detail/core/region.hpp>
#include <trackgen/io/config.hpp>
#include <trackgen/io/track_file.hpp>
#include <trackgen/pipeline/builtin.hpp>

#include "io/pending_file.hpp"
#include "io/table/datasets.hpp"
#include "io/table/growing_dataset.hpp"

namespace trackgen {
namespace {

namespace h5 = detail::h5;
using h5::check;

static_assert(max_name_bytes < sizeof(h5::FixedText));

bool is_track_file(const std::string& path) {
  const h5::Turn turn;
  try {
    return h5::read_text_attribute(h5::open_to_read(path), "format") == detail::track_format_name;
  } catch (const h5::Unreadable&) {
    return false;
  } catch (const h5::Error&) {
    return false;
  }
}

}  // namespace

struct TrackWriter::State {
  detail::PendingFile pending;
  h5::Id file;
  detail::TrackDatasets<h5::GrowingDataset> datasets;
  Channels channels;
  std::int64_t tracks = 0;
  std::int64_t points = 0;
  bool has_sources = false;
  bool has_lines = false;
  bool has_heights = false;
  bool imported = false;
  std::string line_config;
  std::string original;  // its path
  std::string version = build_info().version;
  bool usable = true;

  State(const std::string& path, Replace replace)
      : pending(path, replace, {"a track file that can be opened", is_track_file}) {}

  void append_source(const TrackRef& track) {
    if (!has_sources) {
      const TrackFrame none;
      if (track.name.empty() && track.frame.kind == none.kind && track.frame.origin == none.origin) return;
      has_sources = true;
      datasets.for_each_source([&](auto& dataset) { dataset.repeat(file, {}, tracks); });
    }
    h5::FixedText name{};
    track.name.copy(name.data(), max_name_bytes);
    datasets.name.append(file, name);
    datasets.frame.append(file, track.frame.kind);
    datasets.origin.append(file, track.frame.origin);
  }

  template <class Visit, class... Tracks>
  void for_each_written_column(Visit visit, Tracks&... others) {
    detail::for_each_stored_column(
        [&](auto column, auto&... members) {
          if (has_heights || column.in_file != detail::InFile::heights) visit(column, members...);
        },
        datasets.columns, others...);
  }

  void append_columns(const TrackRef& track) {
    if (!has_heights && track.has_heights()) {
      has_heights = true;
      for_each_written_column([&](auto column, auto& dataset) {
        if (column.in_file == detail::InFile::heights)
          dataset.repeat(file, {}, column.group == detail::Group::env ? tracks : points);
      });
    }
    for_each_written_column(
        [&](auto column, auto& dataset, const auto& member) {
          if constexpr (decltype(column)::group == detail::Group::env) {
            dataset.append(file, member);
          } else {
            member != nullptr ? dataset.append(file, member, track.count) : dataset.repeat(file, {}, track.count);
          }
        },
        track);
  }

  // Earlier tracks get NaN in a channel that is new, and so does this one in a channel that it lacks.
  void append_channels(const TrackRef& track) {
    if (datasets.channels.empty() && !channels.empty()) h5::create_group(file, detail::channels_group, true);
    while (datasets.channels.size() < channels.size())
      datasets.add_channel(channels[datasets.channels.size()]).dataset.repeat(file, NAN, points);
    for (auto& [spec, dataset] : datasets.channels) {
      const ChannelRef* own = track.channel(spec.name);
      own != nullptr ? dataset.append(file, own->values, track.count) : dataset.repeat(file, NAN, track.count);
    }
  }

  void append_line(const TrackRef& track) {
    const auto pad = [&](std::size_t missing) {
      datasets.line.repeat(file, {NAN, NAN}, missing);
      datasets.line_speed.repeat(file, NAN, missing);
    };
    const LineRef& line = track.line;
    if (!has_lines) {
      if (line.points == nullptr) return;
      has_lines = true;
      pad(points);
      datasets.line_time.repeat(file, NAN, tracks);
      datasets.line_status.repeat(file, LineStatus::no_track, tracks);
    }
    if (line.ok()) {
      datasets.line.append(file, line.points, track.count);
      datasets.line_speed.append(file, line.speeds, track.count);
    } else {
      pad(track.count);
    }
    datasets.line_time.append(file, line.lap_time);
    datasets.line_status.append(file, line.status);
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

Settings shard_settings(Settings settings, SeedRange seeds, std::int64_t count) {
  const auto set = [&](const char* key, std::int64_t value, Interval range, const char* help) {
    if (!settings.has(key)) settings.declare({key, help, Setting::Kind::integer, range, {}, value, {}});
    settings.set(key, value);
  };
  set("count", count, {1, 1e9}, "number of tracks");
  set("seed", seeds.base, {0, UINT32_MAX}, "base seed");
  set("first", seeds.first, {0, UINT32_MAX}, "index of the first track, to make a run in shards");
  return settings;
}

TrackWriter::TrackWriter(const std::string& path, const Settings& settings, Replace replace)
    : state_(std::make_unique<State>(path, replace)) {
  create(to_toml(settings));
}

TrackWriter::TrackWriter(const std::string& path, const TrackReader& original, Replace replace)
    : state_(std::make_unique<State>(path, replace)) {
  create(original.config());
  state_->version = original.trackgen_version();
  state_->imported = original.imported();
  state_->line_config = original.line_config();
  state_->original = original.path();
}

void TrackWriter::create(const std::string& config) {
  state_->attempt([&] {
    const h5::Turn turn;
    const h5::Id access = h5::file_access();
    // The layout of HDF5 1.10 has checksums on its metadata.
    check(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
    state_->file = h5::Id(H5Fcreate(partial_path().c_str(), H5F_ACC_TRUNC, h5::creation_list(H5P_FILE_CREATE), access));
    const hid_t file = state_->file;
    h5::write_attribute(file, "format", detail::track_format_name);
    h5::write_attribute(file, "format_version", 1);
    h5::write_checked_text(file, "config", config);
    for (const char* group : {"tracks", "points"}) h5::create_group(file, group, false);
    state_->datasets.offset.append(file, 0);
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
  if (track.line.ok() && (track.line.points == nullptr || track.line.speeds == nullptr))
    throw std::invalid_argument(
        "trackgen::TrackWriter::append: the track's line is found, but has no points or speeds");
  detail::check_heights("trackgen::TrackWriter::append", track);
  State& state = open_state();
  detail::unite_channels("trackgen::TrackWriter::append", state.channels, track);
  state.attempt([&] {
    const hid_t file = state.file;
    state.datasets.offset.append(file, state.points + track.count);
    state.datasets.valid.append(file, track.status == TrackStatus::valid ? 1 : 0);
    state.append_columns(track);
    state.append_channels(track);
    state.append_line(track);
    state.append_source(track);
    state.points += track.count;
    ++state.tracks;
  });
}

void TrackWriter::mark_made_by(const std::string& version) { open_state().version = version; }

void TrackWriter::mark_lines(const Settings& settings) {
  State& state = open_state();
  state.line_config = to_toml(settings);
  state.has_lines = state.has_lines || state.tracks == 0;
}

void TrackWriter::mark_imported() { open_state().imported = true; }

void TrackWriter::append(const HostTrackBatch& batch) {
  const detail::Region region("trackgen::TrackWriter::append");
  if (batch.num_envs() == 0) {
    // It still has its channels.
    TrackRef none;
    for (int index = 0; index < batch.num_channels(); ++index)
      none.channels.push_back({batch.channel_name(index), batch.channel_interpolation(index), nullptr});
    State& state = open_state();
    detail::unite_channels("trackgen::TrackWriter::append", state.channels, none);
    state.attempt([&] { state.append_channels(none); });
  }
  for (int env = 0; env < batch.num_envs(); ++env) append(track_of(batch, env));
}

void TrackWriter::commit() {
  const detail::Region region("trackgen::TrackWriter::commit");
  State& state = open_state();
  state.usable = false;
  state.attempt([&] {
    const h5::Turn turn;
    const auto close = [&](auto& dataset) { dataset.finish(state.file).close(); };
    close(state.datasets.offset);
    close(state.datasets.valid);
    state.for_each_written_column([&](auto /*column*/, auto& dataset) { close(dataset); });
    if (state.has_heights) {
      check(H5Adelete(state.file, "format_version"));
      h5::write_attribute(state.file, "format_version", 2);
    }
    for (auto& [spec, dataset] : state.datasets.channels) {
      h5::Id channel = dataset.finish(state.file);
      h5::write_attribute(channel, "interpolation", name(spec.interpolation));
      channel.close();
    }
    if (state.has_lines) {
      close(state.datasets.line);
      close(state.datasets.line_speed);
      close(state.datasets.line_time);
      close(state.datasets.line_status);
      if (!state.line_config.empty()) h5::write_checked_text(state.file, "line_config", state.line_config);
    }
    if (state.has_sources) state.datasets.for_each_source(close);
    h5::write_checked_text(state.file, "trackgen_version", state.version);
    if (state.imported) h5::write_attribute(state.file, "imported", 1);
    if (!state.original.empty()) {
      const h5::Id original = h5::open_to_read(state.original);
      h5::copy_missing(h5::Id(H5Gopen2(original, "/", H5P_DEFAULT)), h5::Id(H5Gopen2(state.file, "/", H5P_DEFAULT)));
    }
    state.file.close();
  });
  state.pending.commit();
}

}  // namespace trackgen
