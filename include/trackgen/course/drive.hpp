#pragma once

// A kinematic bicycle with a pure-pursuit driver, sized to each road. See docs/rollouts.md.

#include <trackgen/query/border_index.hpp>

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

  int laps() const { return laps_; }
  int max_steps() const { return max_steps_; }
  float steering_lock() const { return lock_; }
  int paths() const { return paths_; }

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
};

namespace detail {

template <class ExecSpace>
std::vector<DriveResult> drive(const ExecSpace& exec, const Indexed& index, const DriveOptions& options);

}  // namespace detail

/// Drives one car on each track, from rest on the start line. It allocates, and waits for the results.
template <class ExecSpace, class MemorySpace>
std::vector<DriveResult> drive(const ExecSpace& exec, const TrackBatch<MemorySpace>& tracks,
                               const DriveOptions& options = {}) {
  detail::Check::on<ExecSpace>("trackgen::drive").usable({"tracks", detail::info_of(tracks.center())});
  return detail::drive(exec, BorderIndex<MemorySpace>(exec, tracks), options);
}

}  // namespace trackgen
