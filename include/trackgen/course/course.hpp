#pragma once

#include <trackgen/course/course_view.hpp>
#include <trackgen/course/sources.hpp>
#include <trackgen/line/racing_lines.hpp>
#include <trackgen/pipeline/builtin.hpp>
#include <trackgen/query/batched.hpp>

#include <cstddef>
#include <vector>

namespace trackgen {
namespace detail {
struct CourseJob;
}

/// Tracks, the cars on them, and all that is derived from the two. Either your simulator moves poses() and steps the
/// course by a time, or in a race the course moves the cars by their actions. See docs/course.md and docs/races.md.
///
/// Car c of env e is element e * cars + c. The constructor takes all memory, and only save() and restore() allocate,
/// fence or read back. A bad argument throws std::invalid_argument, and changes nothing.
template <class ExecSpace = Kokkos::DefaultExecutionSpace>
class Course {
 public:
  using execution_space = ExecSpace;
  using memory_space = typename ExecSpace::memory_space;
  template <class T>
  using View = Kokkos::View<T*, memory_space>;
  /// One integer for each env.
  using PerEnv = typename Pipeline<ExecSpace>::PerEnv;

  Course(const ExecSpace& exec, const Settings& settings, int num_envs, const CourseOptions& options = {});
  /// With pipelines of your own, for all of their envs.
  Course(const ExecSpace& exec, Pipeline<ExecSpace> pipeline, const CourseOptions& options = {});
  Course(const ExecSpace& exec, PipelineMix<ExecSpace> mix, const CourseOptions& options = {});
  /// On tracks that you keep. Call refresh() after you fill or change them; generate() is refused.
  Course(const ExecSpace& exec, const TrackBatch<memory_space>& tracks, const CourseOptions& options = {});

  template <class PoolSpace>
  Course(const ExecSpace& exec, const TrackPool<PoolSpace>& pool, int num_envs, const CourseOptions& options = {})
      : Course(exec, {exec, num_envs, pool.tracks.stride(), pool.tracks.channels()}, options, true) {
    const detail::Call call(exec, "trackgen::Course");
    pool_ = {exec, pool.tracks.num_envs(), pool.tracks.stride(), pool.tracks.channels()};
    Kokkos::fence();
    deep_copy(Kokkos::DefaultExecutionSpace(), pool_, pool.tracks);
    Kokkos::fence();
    check_pool(exec);
  }

  /// Begins a run: new tracks, with the cars at their start. `seeds` is a SeedRange, by default that of the options, or
  /// a PerEnv.
  void generate(const ExecSpace& exec) { generate(exec, seeds_); }
  void generate(const ExecSpace& exec, SeedRange seeds);
  template <class Seeds, class = typename Seeds::memory_space>
  void generate(const ExecSpace& exec, const Seeds& seeds) {
    renew(exec, "trackgen::Course::generate", {}, PerEnv(seeds));
  }

  /// The same for the selected envs.
  void regenerate(const ExecSpace& exec, const EnvMask& mask, SeedRange seeds);
  template <class Seeds, class = typename Seeds::memory_space>
  void regenerate(const ExecSpace& exec, const EnvMask& mask, const Seeds& seeds) {
    renew(exec, "trackgen::Course::regenerate", mask, PerEnv(seeds));
  }
  /// The selected envs go on to their next episode, on a new track.
  void regenerate(const ExecSpace& exec, const EnvMask& mask);

  /// Renews what is derived from the tracks, and begins the next episode.
  void refresh(const ExecSpace& exec, const EnvMask& mask = {});

  /// Begins the next episode on the same track, without an event. The cars go to a start, or to your `poses`, which has
  /// all cars and may be poses() itself. This mask may also have an element for each car.
  void reset(const ExecSpace& exec, const EnvMask& mask = {}, const ViewOf<const Pose>& poses = {});

  /// Sets poses() from x, y and heading, car after car. The mask is of envs or of cars.
  void set_poses(const ExecSpace& exec, const ViewOf<const double>& poses, const EnvMask& mask = {});

  /// Brings everything up to date with poses(), which have moved in a straight line for the time dt.
  void step(const ExecSpace& exec, float dt);

  /// One step of a race, with an action for each car. Those of the built-in driver's cars are ignored.
  void step(const ExecSpace& exec, const ViewOf<const Action>& actions);

  /// In a race, begins the next episode at once in each env whose episode has ended.
  void restart(const ExecSpace& exec);

  /// The state of all envs, as one record of record_bytes() after the other. It waits for the instance.
  std::vector<std::byte> save(const ExecSpace& exec) const;
  std::size_t record_bytes() const;
  /// Takes a record for each env, from any courses with the same options and source of tracks.
  void restore(const ExecSpace& exec, const std::byte* records, std::size_t bytes);

  int num_envs() const { return tracks_.num_envs(); }
  int cars() const { return rows_.rules.cars; }
  /// As the options gave it. In a race, each env's vehicle has its own.
  Vec2 car_size() const { return rows_.rules.size; }
  const TrackBatch<memory_space>& tracks() const { return tracks_; }
  /// For CourseView, in your own kernels.
  CourseRef ref() const { return detail::Access::make<CourseRef>(rows_); }

  // For each car. A View that the options leave out is empty.
  const View<Pose>& poses() const { return views_.poses; }
  /// Write a car's z here, and it chooses the level where a road passes over itself. NaN, the default, says nothing.
  const View<float>& altitudes() const { return views_.altitudes; }
  View<const Location> locations() const { return views_.locations; }
  /// The road under each car's centre.
  View<const Surface> surfaces() const { return views_.surfaces; }
  View<const Contact> contacts() const { return views_.contacts; }
  View<const ObstacleContact> obstacle_contacts() const { return views_.obstacle_contacts; }
  View<const ObstacleContact> car_contacts() const { return views_.car_contacts; }
  View<const Progress> progress() const { return views_.progress; }
  /// 1 for the leader.
  View<const std::int32_t> places() const { return views_.places; }
  View<const float> ranges() const { return views_.ranges; }
  View<const float> look_ahead() const { return views_.ahead; }
  View<const LineLocation> line_locations() const { return views_.line_locations; }
  View<const float> line_look_ahead() const { return views_.line_ahead; }

  /// The value of one of the tracks' channels abreast of each car.
  View<const float> channel(int index) const;
  View<const float> channel(std::string_view name) const { return channel(tracks_.channel_index(name)); }

  /// An equal run for each env, in which those that found no room are NaN.
  View<const Disc> obstacles() const { return views_.obstacles; }

  /// For each point of the batch, and for each env.
  View<const float> speeds() const { return views_.speeds; }
  View<const float> ideal_lap_times() const { return views_.lap_times; }

  // In a race, for each car. You may write the states.
  const View<CarState>& states() const { return views_.states; }
  View<const Outcome> outcomes() const { return views_.outcomes; }
  View<const float> observations() const { return views_.observations; }
  int observation_size() const { return rows_.rules.observation_size(); }

  // In a race, for each env. You may write the vehicles.
  const View<Vehicle>& vehicles() const { return views_.vehicles; }
  View<const float> rewards() const { return views_.rewards; }
  View<const bool> terminated() const { return views_.terminated; }
  View<const bool> truncated() const { return views_.truncated; }
  View<const std::int32_t> steps() const { return views_.steps; }

  /// With the option racing_line. The course updates them.
  const RacingLines<ExecSpace>& lines() const { return lines_; }

  /// For your own shapes. A course has the index unless it has the field.
  const BorderIndex<memory_space>& border_index() const { return index_; }
  const DistanceField<memory_space>& distance_field() const { return field_; }
  /// With the option terrain. The course bakes it.
  const HeightField<memory_space>& terrain() const { return terrain_; }

 private:
  Course(const ExecSpace& exec, const TrackBatch<memory_space>& tracks, const CourseOptions& options,
         bool draws_tracks);

  static TrackBatch<memory_space> batch_for(const ExecSpace& exec, const PipelineMix<ExecSpace>& mix,
                                            const CourseOptions& options);
  void check_pool(const ExecSpace& exec);
  detail::CourseJob job() const;
  void renew(const ExecSpace& exec, const char* call, const EnvMask& mask, const detail::TrackChoice& choice);
  void renew(const ExecSpace& exec, const char* call, const EnvMask& mask, const PerEnv& seeds);
  void make_tracks(const ExecSpace& exec, const detail::TrackChoice& choice);
  void launch(const ExecSpace& exec, const char* call, const detail::CourseJob& job) const;
  void run_race(const ExecSpace& exec, const detail::Check& check, detail::CourseJob job);

  TrackBatch<memory_space> tracks_;
  TrackBatch<memory_space> pool_;
  PipelineMix<ExecSpace> mix_;
  BorderIndex<memory_space> index_;
  DistanceField<memory_space> field_;
  HeightField<memory_space> terrain_;
  RacingLines<ExecSpace> lines_;
  RacingLines<ExecSpace> pool_lines_;
  detail::CourseArrays<View> views_;
  detail::CourseRows rows_;
  SeedRange seeds_;
  std::uint32_t pool_fingerprint_ = 0;
  int friction_channel_ = -1;
};

}  // namespace trackgen
