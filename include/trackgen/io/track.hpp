#pragma once

#include <trackgen/io/frame.hpp>
#include <trackgen/line/status.hpp>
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

/// A track's racing line, with a point and a speed for each of its points. They are NaN unless it was found.
struct LineRef {
  const Vec2* points = nullptr;  ///< null if none was sought
  const float* speeds = nullptr;
  float lap_time = NAN;
  LineStatus status = LineStatus::no_track;

  bool ok() const { return status == LineStatus::found; }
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
  /// A batch does not keep this either.
  LineRef line{};
  /// Both are null for a flat track. See TrackBatch for these three.
  const float* elevation = nullptr;
  const float* banking = nullptr;
  std::int32_t bridges = 0;
  /// Those that were drawn for it, or read for its env.
  std::vector<ParameterValue> parameters{};

  bool has_heights() const { return elevation != nullptr || banking != nullptr; }

  /// The channel of this name, or null.
  const ChannelRef* channel(std::string_view wanted) const;
};

/// The track of one env, for 0 <= env < batch.num_envs().
TrackRef track_of(const HostTrackBatch& batch, int env);

/// Copies a track into an env of a batch, whose stride and channels must hold it. The batch's other channels get NaN.
void put_track(const HostTrackBatch& batch, int env, const TrackRef& track);

/// A new batch with these tracks, in order, and the least stride and the channels that hold them.
HostTrackBatch batch_of(const std::vector<TrackRef>& tracks);

namespace detail {

// Adds the track's channels that are new. Throws std::invalid_argument, and adds none, if they do not go with the rest.
void unite_channels(const char* call, Channels& channels, const TrackRef& track);

// Throws std::invalid_argument if it has only one of elevation and banking.
void check_heights(const char* call, const TrackRef& track);

}  // namespace detail

}  // namespace trackgen
