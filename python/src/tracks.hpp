#pragma once

#include <trackgen/io/line.hpp>
#include <trackgen/pipeline/settings.hpp>
#include "array.hpp"

namespace trackgen::python {

template <class Exec>
using BatchOn = TrackBatch<MemoryOf<Exec>>;

// What a file keeps of its tracks, and a batch does not.
struct Provenance {
  Settings settings;
  bool imported = false;
  std::string made_by{};                                               // another release
  std::vector<std::pair<std::string, TrackFrame>> names_and_frames{};  // for each track, or for none
  Settings line_settings{};

  // For a batch that is gathered from this one, and then from others too.
  Provenance of_a_part() const;
  void unite(const Provenance& other);
  std::vector<std::string> names() const;
};

// Laid out as RacingLines has them, but without their working memory.
template <class Exec>
struct LinesOn {
  Kokkos::View<Vec2*, MemoryOf<Exec>> points;
  Kokkos::View<float*, MemoryOf<Exec>> speeds;
  Kokkos::View<LineResult*, MemoryOf<Exec>> results;
};

struct Tracks {
  Held<BatchOn> batch;
  Provenance from;
  std::optional<Held<LinesOn>> lines{};

  int size() const {
    return batch.run([](const auto&, const auto& tracks) { return tracks.num_envs(); });
  }
  Tracks copy_to(const Device& device) const;
  Tracks on_cpu() const { return batch.device().is_cpu() ? *this : copy_to({}); }

  // These two are for tracks on the CPU, and for the inside of work().
  TrackRef at(std::int64_t index) const;
  void put(std::int64_t index, const TrackRef& track);
};

// For the batch's tracks, with no line in them.
Held<LinesOn> allocate_lines(const Held<BatchOn>& batch);
void copy_lines(const Held<LinesOn>& to, const Held<LinesOn>& from);

// With no track in it.
Tracks allocate_tracks(const Device& device, std::int64_t size, int stride, const Channels& channels,
                       const Provenance& from);

// On the CPU, with all their channels.
Tracks tracks_of(const std::vector<TrackRef>& refs, int least_stride, const Provenance& from);

void require_room(const Device& device, std::int64_t size, int stride);

// Calls job(mask) for masks that select each env once, so that Ctrl-C can end a long generation. A GPU does not wait.
void generate_in_slices(const Device& device, int num_envs, const EnvMask& mask,
                        const std::function<void(const EnvMask&)>& job);

// Of a batch of tracks or of gate courses, by the names of its accessors.
template <template <class> class On>
Arrays columns_of(const Held<On>& held) {
  return held.run([&](const auto& /*exec*/, const auto& batch) {
    const auto& columns = detail::Access::inner(batch);
    Arrays arrays;
    detail::for_each_column(
        [&](auto column, const auto& view) {
          Extents shape{batch.num_envs()};
          if (column.group != detail::Group::env) shape.push_back(columns.stride_of(column.group));
          using T = decltype(column.padding);
          if (column.code >= 0)
            arrays[column.name] =
                Elements(held.device(), view, shape).template whole<std::conditional_t<std::is_class_v<T>, float, T>>();
        },
        columns);
    return arrays;
  });
}

template <template <class> class On>
Arrays parameters_of(const Held<On>& held) {
  return held.run([&](const auto& /*exec*/, const auto& batch) {
    Arrays arrays;
    for (int index = 0; index < batch.num_parameters(); ++index)
      arrays[batch.parameter_key(index)] = share(held.device(), batch.parameter(index), {batch.num_envs()});
    return arrays;
  });
}

// The keys are those of the package's Lines, after the prefix.
template <class Points, class Speeds, class Results>
Arrays line_arrays(const Device& device, const Points& points, const Speeds& speeds, const Results& results, int stride,
                   const std::string& prefix = {}) {
  const auto envs = static_cast<std::int64_t>(results.size());
  const LineResult sample;
  const Elements each(device, results, {envs});
  return {{prefix + "points", share(device, points, {envs, stride})},
          {prefix + "speeds", share(device, speeds, {envs, stride})},
          {prefix + "lap_time", each.field(sample, sample.lap_time)},
          {prefix + "status", each.field(sample, sample.status)}};
}

// A shard's settings say which run of seeds its tracks are.
Settings without_shard(const Settings& settings);

}  // namespace trackgen::python
