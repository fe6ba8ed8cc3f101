#include <trackgen/detail/core/check.hpp>
#include <trackgen/detail/env/road.hpp>
#include <trackgen/detail/env/row.hpp>
#include <trackgen/detail/track/track_rows.hpp>
#include <trackgen/io/import.hpp>

#include <algorithm>

namespace trackgen {
namespace {

bool is_twisted(const TrackRef& track) {
  const auto wide = [](Vec2 point) { return BasicVec2<double>{point.x, point.y}; };
  for (int i = 0; is_drivable(track.status) && i < track.count; ++i) {
    const int next = i + 1 < track.count ? i + 1 : 0;
    const BasicVec2<double> corners[] = {wide(track.right[i]), wide(track.right[next]), wide(track.left[next]),
                                         wide(track.left[i])};
    for (int k = 0; k < 4; ++k) {
      if (cross(corners[(k + 1) % 4] - corners[k], corners[(k + 2) % 4] - corners[k]) < 0) return true;
    }
  }
  return false;
}

bool is_flat(const TrackRef& track) {
  const auto is_zero = [](float value) { return value == 0; };
  return !track.has_heights() || (std::all_of(track.elevation, track.elevation + track.count, is_zero) &&
                                  std::all_of(track.banking, track.banking + track.count, is_zero));
}

}  // namespace

void detail::check_heights(const char* call, const TrackRef& track) {
  if ((track.elevation == nullptr) != (track.banking == nullptr))
    Check(call).fail("the track has only one of elevation and banking", "both or neither");
}

const ChannelRef* TrackRef::channel(std::string_view wanted) const {
  for (const ChannelRef& own : channels) {
    if (own.name == wanted) return &own;
  }
  return nullptr;
}

TrackRef ImportedTrack::ref() const {
  TrackRef track{static_cast<int>(center.size()),
                 center.data(),
                 left.data(),
                 right.data(),
                 arclength.data(),
                 curvature.data(),
                 length,
                 0,
                 1,
                 status,
                 name,
                 frame};
  for (const ImportedChannel& channel : channels)
    track.channels.push_back({channel.name, channel.interpolation, channel.values.data()});
  if (!elevation.empty()) track.elevation = elevation.data();
  if (!banking.empty()) track.banking = banking.data();
  track.bridges = bridges;
  return track;
}

void detail::unite_channels(const char* call, Channels& channels, const TrackRef& track) {
  const auto same = [](const ChannelSpec& known, const ChannelRef& own) {
    return known.name == own.name && known.interpolation == own.interpolation;
  };
  if (std::equal(channels.begin(), channels.end(), track.channels.begin(), track.channels.end(), same)) return;
  Channels own;
  for (const ChannelRef& channel : track.channels) own.push_back({std::string(channel.name), channel.interpolation});
  check_channels(call, own);
  Channels all = channels;
  for (const ChannelSpec& channel : own) {
    const auto known =
        std::find_if(all.begin(), all.end(), [&](const auto& other) { return other.name == channel.name; });
    if (known == all.end()) {
      all.push_back(channel);
    } else if (*known != channel) {
      Check(call).fail(
          "the interpolation of the track's channel " + channel.name + " is " + name(channel.interpolation),
          name(known->interpolation));
    }
  }
  check_channels(call, all);
  channels = all;
}

TrackRef track_of(const HostTrackBatch& batch, int env) {
  if (env < 0 || env >= batch.num_envs()) {
    throw std::invalid_argument("trackgen::track_of: env is " + std::to_string(env) + ", and the batch has " +
                                std::to_string(batch.num_envs()));
  }
  const detail::TrackRows rows(batch);
  const std::size_t first = rows.first_point(env);
  TrackRef track;
  track.count = rows.count[env];
  detail::for_each_stored_column(
      [&](auto column, auto& member, const auto* values) {
        if constexpr (decltype(column)::group == detail::Group::env) {
          member = values[env];
        } else if (column.in_file != detail::InFile::heights || rows.has_heights(env)) {
          member = values + first;
        }
      },
      track, rows);
  for (int index = 0; index < rows.num_channels; ++index)
    track.channels.push_back(
        {batch.channel_name(index), batch.channel_interpolation(index), rows.channel(index) + first});
  track.parameters = detail::Parameterized::of_env(batch, env);
  return track;
}

void put_track(const HostTrackBatch& batch, int env, const TrackRef& track) {
  const detail::Check check("trackgen::put_track");
  check.between("env", env, 0, batch.num_envs() - 1);
  check.between("track.count", track.count, 0, batch.stride());
  detail::check_heights(check.call(), track);
  const detail::TrackRows rows(batch);
  Channels needed = batch.channels();
  detail::unite_channels(check.call(), needed, track);
  if (needed.size() > rows.num_channels)
    check.fail("the batch has " + detail::describe(batch.channels()),
               detail::describe(needed) + "; give them to its constructor");
  detail::Parameterized::put(check.call(), batch, env, track.parameters);

  const auto put_row = [&](auto* column, const auto* values, int count, auto padding) {
    auto* const row = column + rows.first_point(env);
    std::fill(values != nullptr ? std::copy_n(values, count, row) : std::fill_n(row, count, decltype(padding){}),
              row + rows.stride, padding);
  };
  detail::for_each_stored_column(
      [&](auto column, auto* values, const auto& member) {
        if constexpr (decltype(column)::group == detail::Group::env) {
          values[env] = member;
        } else {
          put_row(values, member, track.count, column.padding);
        }
      },
      rows, track);
  for (int index = 0; index < rows.num_channels; ++index) {
    const ChannelRef* own = track.channel(needed[index].name);
    put_row(rows.channel(index), own != nullptr ? own->values : nullptr, own != nullptr ? track.count : 0, NAN);
  }

  // The derived columns.
  const detail::Row<const Vec2> center(track.center, track.count);
  Vec2* const tangents = rows.tangent + rows.first_point(env);
  for (int i = 0; i < track.count; ++i) tangents[i] = detail::tangent_at<float>(center, i);
  std::fill(tangents + track.count, tangents + rows.stride, Vec2{NAN, NAN});
  float longest = 0;
  float narrowest = FLT_MAX;
  for (int i = 0; i < track.count; ++i) {
    longest = std::max(longest, detail::squared_length(center.edge(i)));
    narrowest = std::min({narrowest, detail::squared_length(track.left[i] - track.center[i]),
                          detail::squared_length(track.right[i] - track.center[i])});
  }
  rows.longest_run[env] = std::sqrt(longest);
  rows.least_half_width[env] = track.count > 0 ? std::sqrt(narrowest) : 0;
  rows.count[env] = track.count;
  rows.take_fingerprint(env, !is_flat(track), is_twisted(track));
}

HostTrackBatch batch_of(const std::vector<TrackRef>& tracks) {
  int stride = 1;
  Channels channels;
  for (const TrackRef& track : tracks) {
    stride = std::max(stride, track.count);
    detail::unite_channels("trackgen::batch_of", channels, track);
  }
  const Kokkos::DefaultHostExecutionSpace exec;
  HostTrackBatch batch(exec, static_cast<int>(tracks.size()), stride, channels);
  exec.fence();
  for (int env = 0; env < batch.num_envs(); ++env) put_track(batch, env, tracks[env]);
  return batch;
}

}  // namespace trackgen
