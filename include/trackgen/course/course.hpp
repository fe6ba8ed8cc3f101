#pragma once

#include <trackgen/pipeline/builtin.hpp>
#include <trackgen/query/batched.hpp>

#include <optional>

namespace trackgen {

/// What a Course keeps for its cars. Lidar, look-ahead, speeds and the distance field are left out unless asked for.
class CourseOptions {
 public:
  /// For each env; 1 by default.
  CourseOptions& cars(int count) { return set(cars_, count); }
  /// The box that collides with the borders; by default a point.
  CourseOptions& car_size(float length, float width) { return set(size_, Vec2{length, width}); }
  /// For each lap; 1 by default.
  CourseOptions& checkpoints(int count) { return set(checkpoints_, count); }
  CourseOptions& start(Start how) { return set(start_, how); }
  CourseOptions& lidar(Lidar fan) { return set(lidar_, fan); }
  CourseOptions& look_ahead(LookAhead ahead) { return set(ahead_, ahead); }
  CourseOptions& speed_limits(SpeedLimits limits) { return set(limits_, limits); }
  /// In texels. Contacts then come from the field, and are no longer exact.
  CourseOptions& distance_field(int width, int height) { return set(field_, std::pair(width, height)); }

 private:
  template <class ExecSpace>
  friend class Course;

  template <class Field, class T>
  CourseOptions& set(Field& field, T value) {
    field = value;
    return *this;
  }

  int cars_ = 1;
  Vec2 size_{0, 0};
  int checkpoints_ = 1;
  Start start_;
  std::optional<Lidar> lidar_;
  std::optional<LookAhead> ahead_;
  std::optional<SpeedLimits> limits_;
  std::optional<std::pair<int, int>> field_;
};

/// Tracks, the cars on them, and all that is derived from the two. Your simulator moves poses(), and calls step().
/// Car c of env e is element e * cars + c. The constructor takes all memory, and no other call allocates, fences
/// or reads back. A bad argument throws std::invalid_argument, and changes nothing.
template <class ExecSpace = Kokkos::DefaultExecutionSpace>
class Course {
 public:
  using memory_space = typename ExecSpace::memory_space;
  template <class T>
  using View = Kokkos::View<T*, memory_space>;
  /// One integer for each env. A mask selects those where it is positive.
  using PerEnv = typename Pipeline<ExecSpace>::PerEnv;

  Course(const ExecSpace& exec, const Settings& settings, int num_envs, const CourseOptions& options = {});
  /// With a pipeline of your own, for all of its envs.
  Course(const ExecSpace& exec, Pipeline<ExecSpace> pipeline, const CourseOptions& options = {});
  /// On tracks that you keep. Call refresh() after you fill or change them; generate() is refused.
  Course(const ExecSpace& exec, const TrackBatch<memory_space>& tracks, const CourseOptions& options = {});

  /// New tracks, with the cars at their start. `seeds` is a SeedRange or a PerEnv.
  template <class Seeds = SeedRange>
  void generate(const ExecSpace& exec, const Seeds& seeds = {}) {
    const detail::Call call(exec, "trackgen::Course::generate");
    pipeline().generate(exec, tracks_, seeds);
    refresh(exec);
  }

  template <class Seeds = SeedRange>
  void regenerate(const ExecSpace& exec, const PerEnv& mask, const Seeds& seeds) {
    const detail::Call call(exec, "trackgen::Course::regenerate");
    renew(exec, mask, seeds);
  }

  /// The same, where each env draws a seed from that of its present track.
  void regenerate(const ExecSpace& exec, const PerEnv& mask);

  /// Renews what is derived from the tracks, and resets the cars.
  void refresh(const ExecSpace& exec, const EnvMask& mask = {});

  /// Begins the cars' race, without an event. They go to a start, which if it is random is a new one, or to your
  /// `poses`, which has all cars and may be poses() itself. This mask may also have an element for each car.
  void reset(const ExecSpace& exec, const EnvMask& mask = {}, const ViewOf<const Pose>& poses = {});

  /// Brings everything up to date with poses(), which have moved for the time dt.
  void step(const ExecSpace& exec, float dt);

  int num_envs() const { return tracks_.num_envs(); }
  int cars() const { return options_.cars_; }
  const TrackBatch<memory_space>& tracks() const { return tracks_; }
  Vec2 car_size() const { return options_.size_; }
  View<const Disc> obstacles() const { return {}; }

  // For each car.
  const View<Pose>& poses() const { return poses_; }
  View<const Location> locations() const { return locations_; }
  View<const Contact> contacts() const { return contacts_; }
  View<const Progress> progress() const { return progress_; }
  View<const float> ranges() const { return ranges_; }
  View<const float> look_ahead() const { return ahead_; }

  /// The value of one of the tracks' channels abreast of each car.
  View<const float> channel(int index) const { return channel_values(index); }
  View<const float> channel(std::string_view name) const { return channel(tracks_.channel_index(name)); }

  /// For each point of the batch, and for each env.
  View<const float> speeds() const { return speeds_; }
  View<const float> ideal_lap_times() const { return lap_times_; }

  /// For your own shapes. A course has the index unless it has the field.
  const BorderIndex<memory_space>& border_index() const { return index_; }
  const DistanceField<memory_space>& distance_field() const { return field_; }

 private:
  static const CourseOptions& checked(const CourseOptions& options, int num_envs);
  Pipeline<ExecSpace>& pipeline();
  View<float> channel_values(int index) const;
  void begin(const ExecSpace& exec, const EnvMask& mask, bool new_tracks, const ViewOf<const Pose>& poses);
  void observe(const ExecSpace& exec, const char* call, float dt, const EnvMask& mask);

  template <class Seeds>
  void renew(const ExecSpace& exec, const PerEnv& mask, const Seeds& seeds) {
    pipeline().regenerate(exec, tracks_, mask, seeds);
    refresh(exec, mask);
  }

  CourseOptions options_;
  std::optional<Pipeline<ExecSpace>> pipeline_;
  TrackBatch<memory_space> tracks_;
  BorderIndex<memory_space> index_;
  DistanceField<memory_space> field_;
  View<std::int32_t> start_seeds_;
  View<std::int32_t> track_seeds_;
  View<Pose> poses_;
  View<Box> boxes_;
  View<Location> locations_;
  View<Contact> contacts_;
  View<Progress> progress_;
  View<float> ranges_;
  View<float> ahead_;
  View<float> channels_;
  View<float> speeds_;
  View<float> lap_times_;
};

}  // namespace trackgen
