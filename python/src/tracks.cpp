#include "tracks.hpp"
#include "module.hpp"

#include <trackgen/course/drive.hpp>
#include <trackgen/io/config.hpp>
#include <trackgen/io/track_file.hpp>
#include <trackgen/pipeline/builtin.hpp>
#include <trackgen/query/batched.hpp>
#include "io/trial.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

namespace trackgen::python {
namespace {

Tracks generate(const Device& device, const Settings& settings, int count, std::uint32_t seed, std::uint32_t first) {
  work([&] { detail::require_feasible(settings); });
  const Held<Pipeline> pipeline(device, [&](const auto& exec) {
    require_room(device, count, make_pipeline(exec, settings, 1).capacity());
    return make_pipeline(exec, settings, count);
  });
  const SeedRange seeds{seed, first};
  Tracks tracks{{device, [&](const auto& exec) { return pipeline.on(exec).make_batch(exec); }},
                {count > 0 ? shard_settings(settings, seeds, count) : settings}};
  generate_in_slices(device, count, {}, [&](const EnvMask& mask) {
    pipeline.run([&](const auto& exec, auto& made) { made.regenerate(exec, tracks.batch.on(exec), mask, seeds); });
  });
  return tracks;
}

// The tracks that `picks` names, each by its batch and its index there. They are on the CPU.
Tracks gather(const std::vector<const Tracks*>& sources, const std::vector<std::pair<int, int>>& picks) {
  Provenance from = sources.at(0)->from.of_a_part();
  int stride = 1;
  std::vector<TrackRef> refs;
  work([&] {
    for (const Tracks* source : sources) {
      stride = std::max(stride, source->batch.on(Cpu()).stride());
      from.unite(source->from);
    }
    for (const auto& [source, index] : picks) refs.push_back(sources.at(source)->at(index));
  });
  return tracks_of(refs, stride, from);
}

std::vector<std::pair<std::string, Array>> channels_of(const Tracks& tracks) {
  return tracks.batch.run([&](const auto& /*exec*/, const auto& batch) {
    std::vector<std::pair<std::string, Array>> arrays;
    arrays.reserve(batch.num_channels());
    for (int index = 0; index < batch.num_channels(); ++index) {
      arrays.emplace_back(batch.channel_name(index),
                          share(tracks.batch.device(), batch.channel(index), {batch.num_envs(), batch.stride()}));
    }
    return arrays;
  });
}

Arrays statistics_of(const Tracks& tracks) {
  return tracks.batch.run([&](const auto& exec, const auto& batch) {
    const ShapeStatistics s;
    const auto out = detail::filled_view<MemoryOf<decltype(exec)>>(exec, "trackgen::statistics", batch.num_envs(), s);
    ops::shape_statistics(exec, batch, out);
    const Elements all(tracks.batch.device(), out, {batch.num_envs()}, true);
    return Arrays{{"compactness", all.field(s, s.compactness)},
                  {"length_over_width", all.field(s, s.length_over_width)},
                  {"straight_share", all.field(s, s.straight_share)},
                  {"dead_straight_share", all.field(s, s.dead_straight_share)},
                  {"longest_straight_share", all.field(s, s.longest_straight_share)},
                  {"corners", all.field(s, s.corners)},
                  {"total_turning", all.field(s, s.total_turning)},
                  {"tightest_radius_over_width", all.field(s, s.tightest_radius_over_width)}};
  });
}

// For each track: the outcome, the laps, the steps, the best lap's time and the par.
auto drive_on(const Tracks& tracks, int laps, int max_steps, bool follows_line) {
  const DriveOptions options = DriveOptions().laps(laps).max_steps(max_steps).follow_line(follows_line);
  std::vector<std::tuple<int, int, int, float, float>> rows;
  const auto drive_all = [&](const auto& exec, const auto& batch) {
    for (const DriveResult& result : drive(exec, batch, options))
      rows.emplace_back(static_cast<int>(result.outcome), result.laps, result.steps, result.best_lap_time, result.par);
  };
  if (!tracks.batch.device().is_cpu()) {
    tracks.batch.run(drive_all);
    return rows;
  }
  work_in_slices(tracks.size(), [&](std::int64_t first, std::int64_t end) {
    std::vector<TrackRef> slice;
    for (std::int64_t k = first; k < end; ++k) slice.push_back(tracks.at(k));
    drive_all(Cpu(), batch_of(slice));
  });
  return rows;
}

}  // namespace

Settings without_shard(const Settings& settings) {
  const Settings shard = shard_settings({}, {}, 1);
  Settings rest;
  for (Setting setting : settings.table()) {
    if (shard.has(setting.key) || !settings.in_use(setting.key)) continue;
    setting.used_if = nullptr;
    rest.declare(setting);
    rest.set(setting.key, setting.value, setting.origin);
  }
  return rest;
}

Provenance Provenance::of_a_part() const { return {without_shard(settings), imported, made_by, {}, line_settings}; }

void Provenance::unite(const Provenance& other) {
  imported |= other.imported;
  if (to_toml(without_shard(other.settings)) != to_toml(settings)) settings = {};
  if (to_toml(other.line_settings) != to_toml(line_settings)) line_settings = {};
}

std::vector<std::string> Provenance::names() const {
  std::vector<std::string> all;
  all.reserve(names_and_frames.size());
  for (const auto& [text, frame] : names_and_frames) all.push_back(text);
  return all;
}

Tracks Tracks::copy_to(const Device& device) const {
  Tracks copy = batch.run([&](const auto& /*exec*/, const auto& mine) {
    return allocate_tracks(device, mine.num_envs(), mine.stride(), mine.channels(), from);
  });
  copy_between(copy.batch, batch);
  if (lines) copy_lines(*(copy.lines = allocate_lines(copy.batch)), *lines);
  return copy;
}

TrackRef Tracks::at(std::int64_t index) const {
  TrackRef track = track_of(batch.on(Cpu()), static_cast<int>(index));
  if (static_cast<std::size_t>(index) < from.names_and_frames.size()) {
    track.name = from.names_and_frames[index].first;
    track.frame = from.names_and_frames[index].second;
  }
  if (!lines) return track;
  const LinesOn<Cpu>& own = lines->on(Cpu());
  const std::size_t first = batch.on(Cpu()).first_point(static_cast<int>(index));
  track.line = {&own.points(first), &own.speeds(first), own.results(index).lap_time, own.results(index).status};
  return track;
}

void Tracks::put(std::int64_t index, const TrackRef& track) {
  put_track(batch.on(Cpu()), static_cast<int>(index), track);
  if (lines && track.line.points != nullptr) {
    const LinesOn<Cpu>& own = lines->on(Cpu());
    const std::size_t first = batch.on(Cpu()).first_point(static_cast<int>(index));
    own.results(index) = {track.line.status, track.line.lap_time};
    std::copy_n(track.line.points, track.line.ok() ? track.count : 0, &own.points(first));
    std::copy_n(track.line.speeds, track.line.ok() ? track.count : 0, &own.speeds(first));
  }
  const TrackFrame none;
  if (track.name.empty() && track.frame.kind == none.kind && track.frame.origin == none.origin) return;
  from.names_and_frames.resize(batch.on(Cpu()).num_envs());
  from.names_and_frames[index] = {std::string(track.name), track.frame};
}

void require_room(const Device& device, std::int64_t size, int stride) {
  constexpr double bytes_of_a_point = 4 * sizeof(Vec2) + 4 * sizeof(float);
  detail::Check("trackgen").between("the number of tracks", size, 0, INT_MAX);
  if (device.is_cpu()) require_memory("the tracks", bytes_of_a_point * static_cast<double>(size) * stride);
}

Tracks allocate_tracks(const Device& device, std::int64_t size, int stride, const Channels& channels,
                       const Provenance& from) {
  require_room(device, size, stride);
  const auto make = [&](const auto& exec) {
    return BatchOn<decltype(exec)>(exec, static_cast<int>(size), stride, channels);
  };
  return {{device, make}, from};
}

Tracks tracks_of(const std::vector<TrackRef>& refs, int least_stride, const Provenance& from) {
  const auto size = static_cast<std::int64_t>(refs.size());
  Channels channels;
  for (const TrackRef& track : refs) {
    least_stride = std::max(least_stride, track.count);
    detail::unite_channels("trackgen.TrackBatch", channels, track);
  }
  Tracks tracks = allocate_tracks({}, size, least_stride, channels, from);
  if (std::any_of(refs.begin(), refs.end(), [](const TrackRef& track) { return track.line.points != nullptr; }))
    tracks.lines = allocate_lines(tracks.batch);
  work_in_slices(size, [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t index = first; index < end; ++index) tracks.put(index, refs[index]);
  });
  return tracks;
}

void generate_in_slices(const Device& device, int num_envs, const EnvMask& mask,
                        const std::function<void(const EnvMask&)>& job) {
  if (!device.is_cpu()) return job(mask);
  std::vector<std::int32_t> selected(num_envs);
  const Kokkos::View<const std::int32_t*, Kokkos::HostSpace> slice(selected.data(), selected.size());
  std::vector<int> envs;
  for (int env = 0; env < num_envs; ++env) {
    if (mask.selection.has(env)) envs.push_back(env);
  }
  work_in_slices(static_cast<std::int64_t>(envs.size()), [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t k = first; k < end; ++k) selected[envs[k]] = 1;
    job(slice);
    for (std::int64_t k = first; k < end; ++k) selected[envs[k]] = 0;
  });
}

void bind_tracks(nb::module_& module) {
  nb::class_<Tracks>(module, "Tracks")
      .def_static("generate", &generate)
      .def_static("gather", &gather)
      .def("copy_to", &Tracks::copy_to)
      .def("columns", [](const Tracks& tracks) { return columns_of(tracks.batch); })
      .def("parameters", [](const Tracks& tracks) { return parameters_of(tracks.batch); })
      .def("channels", &channels_of)
      .def("statistics", &statistics_of)
      .def("drive", &drive_on)
      .def("settings", [](const Tracks& tracks) { return without_shard(tracks.from.settings); })
      .def("names", [](const Tracks& tracks) { return tracks.from.names(); });
  module.def("explain", [](std::uint8_t status) { return explain(static_cast<TrackStatus>(status)); });
  module.def("status_name", [](std::uint8_t status) { return name(static_cast<TrackStatus>(status)); });
}

}  // namespace trackgen::python
