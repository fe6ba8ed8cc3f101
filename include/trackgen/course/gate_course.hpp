#pragma once

#include <trackgen/gates/batched.hpp>
#include <trackgen/pipeline/builtin.hpp>

#include <optional>

namespace trackgen {
namespace detail {
struct FlightJob;
}

/// What a GateCourse keeps for its drones.
class GateCourseOptions {
 public:
  /// For each env; 1 by default. They do not meet each other.
  GateCourseOptions& drones(int count) { return set(values_.drones, count); }
  /// Of the sphere that collides. By default it is that for which each course was proven.
  GateCourseOptions& radius(float size) { return set(values_.radius, size); }
  /// How many gates each drone sees ahead; 2 by default.
  GateCourseOptions& look_ahead(int gates) { return set(values_.ahead, gates); }
  /// The run's base seed, and the global index of env 0, until generate() is given others.
  GateCourseOptions& seeds(SeedRange run) { return set(values_.seeds, run); }

 private:
  friend struct detail::Access;

  struct Values {
    int drones = 1;
    std::optional<float> radius;
    int ahead = 2;
    SeedRange seeds;
  };

  const Values& parts() const { return values_; }

  template <class Field, class T>
  GateCourseOptions& set(Field& field, T value) {
    field = value;
    return *this;
  }

  Values values_;
};

/// Gate courses and the drones on them, as a Course has tracks and cars. Your simulator moves poses(), and steps the
/// course by a time. See docs/gates.md.
///
/// Drone d of env e is element e * drones + d. The constructor takes all memory, and no call allocates, fences or reads
/// back. A bad argument throws std::invalid_argument, and changes nothing.
template <class ExecSpace = Kokkos::DefaultExecutionSpace>
class GateCourse {
 public:
  using execution_space = ExecSpace;
  using memory_space = typename ExecSpace::memory_space;
  template <class T>
  using View = Kokkos::View<T*, memory_space>;

  /// From settings that began as gate_settings().
  GateCourse(const ExecSpace& exec, const Settings& settings, int num_envs, const GateCourseOptions& options = {});
  /// With a pipeline of your own, for all of its envs.
  GateCourse(const ExecSpace& exec, GatePipeline<ExecSpace> pipeline, const GateCourseOptions& options = {});
  /// On courses that you keep. Call reset() after you fill or change them; generate() is refused.
  GateCourse(const ExecSpace& exec, const GateBatch<memory_space>& gates, const GateCourseOptions& options = {});

  /// Begins a run: new courses, with the drones at their start.
  void generate(const ExecSpace& exec) { generate(exec, seeds_); }
  void generate(const ExecSpace& exec, SeedRange seeds) { regenerate(exec, {}, seeds); }

  /// The same for the selected envs, from a range or from a seed for each env.
  void regenerate(const ExecSpace& exec, const EnvMask& mask, SeedRange seeds);
  template <class Seeds, class = typename Seeds::memory_space>
  void regenerate(const ExecSpace& exec, const EnvMask& mask, const Seeds& seeds) {
    renew(exec, mask, ViewOf<const std::int32_t>(seeds));
  }
  /// The selected envs go on to their next episode, on a new course.
  void regenerate(const ExecSpace& exec, const EnvMask& mask);

  /// Begins anew on the same course, without an event. The drones go to the path's first point, or to your `poses`,
  /// which may be poses() itself. Each then flies to gate 0, or to its element of `next_gates`. The mask is of envs or
  /// of drones.
  void reset(const ExecSpace& exec, const EnvMask& mask = {}, const ViewOf<const DronePose>& poses = {},
             const ViewOf<const std::int32_t>& next_gates = {});

  /// Brings everything up to date with poses(), which have moved in a straight line for the time dt. It is one launch.
  void step(const ExecSpace& exec, float dt);

  int num_envs() const { return gates_.num_envs(); }
  int drones() const { return drones_; }
  int gates_ahead() const { return ahead_; }
  const GateBatch<memory_space>& gates() const { return gates_; }

  // For each drone.
  const View<DronePose>& poses() const { return poses_; }
  View<const GateProgress> progress() const { return progress_; }
  View<const GateContact> contacts() const { return contacts_; }
  View<const PathLocation> locations() const { return locations_; }
  /// With values_per_gate for each gate ahead.
  View<const float> look_ahead() const { return seen_; }

 private:
  detail::FlightJob job() const;
  void renew(const ExecSpace& exec, const EnvMask& mask, const ViewOf<const std::int32_t>& seeds);
  void renew(const ExecSpace& exec, const EnvMask& mask, detail::TrackChoice choice);

  GateBatch<memory_space> gates_;
  std::optional<GatePipeline<ExecSpace>> pipeline_;
  int drones_;
  int ahead_;
  float radius_;  // negative for each course's own
  SeedRange seeds_;
  View<detail::Episode> episodes_;
  View<DronePose> poses_;
  View<GateProgress> progress_;
  View<GateContact> contacts_;
  View<PathLocation> locations_;
  View<float> seen_;
};

}  // namespace trackgen
