#include <trackgen/detail/core/region.hpp>
#include <trackgen/io/config.hpp>
#include <trackgen/io/track_file.hpp>

#include "io/table/entry_writer.hpp"

namespace trackgen {

namespace h5 = detail::h5;

struct TrackWriter::State : detail::EntryWriter<detail::TrackDatasets<h5::GrowingDataset>> {
  Channels channels;
  bool has_lines = false;
  std::string line_config;

  using EntryWriter::EntryWriter;

  std::int64_t tracks() const { return written[detail::Group::env]; }
  std::int64_t points() const { return written[detail::Group::points]; }

  void append_source(const TrackRef& track) {
    const TrackFrame none;
    if (!append_name(track.name, track.frame.kind != none.kind || track.frame.origin != none.origin)) return;
    datasets.frame.append(file, track.frame.kind);
    datasets.origin.append(file, track.frame.origin);
  }

  // Earlier tracks get NaN in a channel that is new, and so does this one in a channel that it lacks.
  void append_channels(const TrackRef& track) {
    if (datasets.channels.empty() && !channels.empty()) h5::create_group(file, detail::channels_group, true);
    while (datasets.channels.size() < channels.size())
      datasets.add_channel(channels[datasets.channels.size()]).dataset.repeat(file, NAN, points());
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
      pad(points());
      datasets.line_time.repeat(file, NAN, tracks());
      datasets.line_status.repeat(file, LineStatus::no_track, tracks());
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
};

Settings shard_settings(Settings settings, SeedRange seeds, std::int64_t count) {
  const auto set = [&](const char* key, std::int64_t value, Interval range, const char* help) {
    if (!settings.has(key)) settings.declare({key, help, Setting::Kind::integer, range, {}, value, {}});
    settings.set(key, value);
  };
  set("count", count, {1, 1e9}, "number of tracks or courses");
  set("seed", seeds.base, {0, UINT32_MAX}, "base seed");
  set("first", seeds.first, {0, UINT32_MAX}, "index of the first one, to make a run in shards");
  return settings;
}

TrackWriter::TrackWriter(const std::string& path, const Settings& settings, Replace replace)
    : state_(std::make_unique<State>(path, replace, to_toml(settings))) {}

TrackWriter::TrackWriter(const std::string& path, const TrackReader& original, Replace replace)
    : state_(std::make_unique<State>(path, replace, original.config())) {
  state_->version = original.trackgen_version();
  state_->imported = original.imported();
  state_->line_config = original.line_config();
  state_->original = original.path();
}

TrackWriter::TrackWriter(TrackWriter&&) noexcept = default;
TrackWriter& TrackWriter::operator=(TrackWriter&&) noexcept = default;
TrackWriter::~TrackWriter() = default;

const std::string& TrackWriter::partial_path() const { return state_->pending.partial_path(); }

TrackWriter::State& TrackWriter::open_state() const { return detail::still_open(state_, "trackgen::TrackWriter"); }

void TrackWriter::append(const TrackRef& track) {
  if (track.count < 0) throw std::invalid_argument("trackgen::TrackWriter::append: the track's count is negative");
  State::check_name("trackgen::TrackWriter::append", track.name);
  if (track.line.ok() && (track.line.points == nullptr || track.line.speeds == nullptr))
    throw std::invalid_argument(
        "trackgen::TrackWriter::append: the track's line is found, but has no points or speeds");
  detail::check_heights("trackgen::TrackWriter::append", track);
  State& state = open_state();
  detail::unite_channels("trackgen::TrackWriter::append", state.channels, track);
  state.append(track, track.has_heights(), [&] {
    state.append_channels(track);
    state.append_line(track);
    state.append_source(track);
  });
}

void TrackWriter::mark_made_by(const std::string& version) { open_state().version = version; }

void TrackWriter::mark_lines(const Settings& settings) {
  State& state = open_state();
  state.line_config = to_toml(settings);
  state.has_lines = state.has_lines || state.tracks() == 0;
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
  state.commit([&] {
    for (auto& [spec, dataset] : state.datasets.channels) {
      h5::Id channel = dataset.finish(state.file);
      h5::write_attribute(channel, "interpolation", name(spec.interpolation));
      channel.close();
    }
    if (state.has_lines) {
      state.close(state.datasets.line);
      state.close(state.datasets.line_speed);
      state.close(state.datasets.line_time);
      state.close(state.datasets.line_status);
      if (!state.line_config.empty()) h5::write_checked_text(state.file, "line_config", state.line_config);
    }
  });
}

}  // namespace trackgen
