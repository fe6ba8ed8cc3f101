#pragma once

#include <trackgen/io/frame.hpp>
#include <trackgen/track/channels.hpp>
#include <trackgen/track/track_batch.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace trackgen {

/// One channel of a track, with a value for each point.
struct ChannelRef {
  std::string_view name;
  Interpolation interpolation;
  const float* values;
};

/// One track in host memory that something else owns. Each pointer is to `count` values.
struct TrackRef {
  int count = 0;
  const Vec2* center = nullptr;
  const Vec2* left = nullptr;
  const Vec2* right = nullptr;
  const float* arclength = nullptr;
  const float* curvature = nullptr;
  float length = 0;
  std::int32_t seed = 0;
  std::int32_t attempts = 1;
  /// An invalid track from a file that does not give the cause is `not_generated`.
  TrackStatus status = TrackStatus::not_generated;
  /// Of an imported track, in UTF-8. A batch keeps neither of these.
  std::string_view name{};
  TrackFrame frame{};
  std::vector<ChannelRef> channels{};
};

/// The track of one env, for 0 <= env < batch.num_envs().
inline TrackRef track_of(const HostTrackBatch& batch, int env) {
  if (env < 0 || env >= batch.num_envs()) {
    throw std::invalid_argument("trackgen::track_of: env is " + std::to_string(env) + ", and the batch has " +
                                std::to_string(batch.num_envs()));
  }
  const std::size_t first = batch.first_point(env);
  return {batch.count()(env),        &batch.center()(first),    &batch.left()(first), &batch.right()(first),
          &batch.arclength()(first), &batch.curvature()(first), batch.length()(env),  batch.seed()(env),
          batch.attempts()(env),     batch.status()(env)};
}

/// Copies a track into an env of a batch, whose stride must hold it.
void put_track(const HostTrackBatch& batch, int env, const TrackRef& track);

/// A new batch with these tracks, in order, and the least stride that holds them.
HostTrackBatch batch_of(const std::vector<TrackRef>& tracks);

}  // namespace trackgen
