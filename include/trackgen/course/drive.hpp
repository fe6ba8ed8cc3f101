#pragma once

// A race of one car on each track, sized to its road and steered by the built-in driver. See docs/races.md.

#include <trackgen/detail/core/call.hpp>
#include <trackgen/query/speed_profile.hpp>

#include <vector>

namespace trackgen {

class DriveOptions {
 public:
  /// 1 by default.
  DriveOptions& laps(int count) { return set(laps_, count); }
  /// Of 1/60 s each; a million by default.
  DriveOptions& max_steps(int count) { return set(max_steps_, count); }
  /// The front wheels' greatest angle, in radians; 0.7 by default.
  DriveOptions& steering_lock(float angle) { return set(lock_, angle); }
  /// Keeps the paths of the first envs; none by default.
  DriveOptions& paths(int envs) { return set(paths_, envs); }
  /// Follows a racing line, in place of the middle of the road.
  DriveOptions& follow_line(bool follows) { return set(follows_line_, follows); }

  int laps() const { return laps_; }
  int max_steps() const { return max_steps_; }
  float steering_lock() const { return lock_; }
  int paths() const { return paths_; }
  bool follow_line() const { return follows_line_; }

 private:
  template <class T>
  DriveOptions& set(T& field, T value) {
    field = value;
    return *this;
  }

  int laps_ = 1;
  int max_steps_ = 1000000;
  float lock_ = 0.7F;
  int paths_ = 0;
  bool follows_line_ = false;
};

enum class DriveOutcome : std::uint8_t { finished, crashed, timed_out, no_track };

struct PathPoint {
  Vec2 position;
  float speed;
};

struct DriveResult {
  DriveOutcome outcome = DriveOutcome::no_track;
  int laps = 0;
  int steps = 0;
  float best_lap_time = 0;      ///< in seconds, and 0 without a lap
  std::vector<PathPoint> path;  ///< of the last lap, or as far as that went
  float par = 0;                ///< the time of a flying lap on the default racing line, and 0 without one
};

namespace detail {
inline namespace TRACKGEN_ISA {

// Lengths are in units of the road's least half-width. If that is 5 m, this is a racing car of 3.5 m.
struct Bicycle {
  static constexpr float dt = 1.0F / 60;
  static constexpr float length = 0.7F;
  static constexpr float width = 0.35F;
  static constexpr float wheelbase = 0.5F;
  static constexpr float cornering = 3;
  static constexpr float acceleration = 1.5F;
  static constexpr float braking = 3;
  static constexpr float top_speed = 15;

  KOKKOS_FORCEINLINE_FUNCTION static float unit_for(const TrackView& track) {
    float least = greatest_length;
    for (int i = 0; i < track.count(); ++i) least = min(least, (track.left_width(i) + track.right_width(i)) / 2);
    return max(least, 1e-9F);
  }
};

}  // namespace TRACKGEN_ISA

template <class ExecSpace>
std::vector<DriveResult> drive_each(const ExecSpace& exec, const TrackBatch<typename ExecSpace::memory_space>& tracks,
                                    const DriveOptions& options);

}  // namespace detail

inline namespace TRACKGEN_ISA {

/// The limits of the car that drive() sizes to this road.
KOKKOS_FORCEINLINE_FUNCTION SpeedLimits driver_limits(const TrackView& track) {
  using detail::Bicycle;
  const float unit = Bicycle::unit_for(track);
  return {Bicycle::cornering * unit, Bicycle::acceleration * unit, Bicycle::braking * unit, Bicycle::top_speed * unit};
}

/// The gravity that this car feels, which is sized to the road too.
KOKKOS_FORCEINLINE_FUNCTION float driver_gravity(const TrackView& track) {
  return detail::gravity_for(detail::Bicycle::unit_for(track));
}

}  // namespace TRACKGEN_ISA

/// Drives one car on each track of a batch in any memory, from rest on the start line. It allocates, and waits for the
/// results.
template <class ExecSpace, class MemorySpace>
std::vector<DriveResult> drive(const ExecSpace& exec, const TrackBatch<MemorySpace>& tracks,
                               const DriveOptions& options = {}) {
  const detail::Call check(exec, "trackgen::drive");
  if constexpr (std::is_same_v<MemorySpace, typename ExecSpace::memory_space>) {
    return detail::drive_each(exec, tracks, options);
  } else {
    const TrackBatch<typename ExecSpace::memory_space> copy(exec, tracks.num_envs(), tracks.stride(),
                                                            tracks.channels());
    deep_copy(exec, copy, tracks);
    return detail::drive_each(exec, copy, options);
  }
}

}  // namespace trackgen
