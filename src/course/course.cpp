#include <trackgen/course/course.hpp>

#include "ops/per_env.hpp"

namespace trackgen {
namespace detail {
inline namespace TRACKGEN_ISA {

// Scrambled, or an env would go on to its neighbour's track.
KOKKOS_FORCEINLINE_FUNCTION std::int32_t next_seed(std::int32_t seed, int env) {
  return static_cast<std::int32_t>(hash32(static_cast<std::uint32_t>(seed) + hash32(~static_cast<std::uint32_t>(env))));
}

struct DrawTrackSeed {
  const std::int32_t* present;
  std::int32_t* next;

  KOKKOS_FUNCTION void operator()(std::int64_t env) const {
    next[env] = next_seed(present[env], static_cast<int>(env));
  }
};

struct ForgetRace {
  const std::int32_t* mask;
  bool mask_of_cars;
  int cars;
  const std::int32_t* earlier_seeds;
  std::int32_t* start_seeds;
  Location* locations;
  Progress* progress;
  const Pose* given_poses;
  Pose* poses;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const auto env = static_cast<int>(index);
    bool any = false;
    for (int car = env * cars; car < (env + 1) * cars; ++car) {
      if (!is_active(mask, mask_of_cars ? car : env)) continue;
      any = true;
      locations[car] = {};
      progress[car] = {};
      if (given_poses != nullptr) poses[car] = given_poses[car];
    }
    if (any) start_seeds[env] = next_seed(earlier_seeds[env], env);
  }
};

struct BoxAtPose {
  const Pose* poses;
  Vec2 size;
  Box* boxes;

  KOKKOS_FUNCTION void operator()(std::int64_t car) const { boxes[car] = {poses[car], size.x, size.y}; }
};

}  // namespace TRACKGEN_ISA
}  // namespace detail

template <class ExecSpace>
const CourseOptions& Course<ExecSpace>::checked(const CourseOptions& options, int num_envs) {
  const detail::Check check("trackgen::Course");
  check.between("cars", options.cars_, 1, 1 << 16);
  check.between("num_envs * cars", std::int64_t{num_envs} * options.cars_, 0, 1 << 26);
  check.number("the car's length", options.size_.x, 0, detail::greatest_length);
  check.number("the car's width", options.size_.y, 0, detail::greatest_length);
  check.between("checkpoints", options.checkpoints_, 1, detail::max_checkpoints);
  detail::check_option(check, options.start_);
  if (options.field_) {
    check.between("the distance field's width", options.field_->first, 2, detail::max_texture_axis);
    check.between("the distance field's height", options.field_->second, 2, detail::max_texture_axis);
  }
  if (options.lidar_) detail::check_option(check, *options.lidar_);
  if (options.ahead_) detail::check_option(check, *options.ahead_);
  if (options.limits_) detail::check_option(check, *options.limits_);
  return options;
}

template <class ExecSpace>
Course<ExecSpace>::Course(const ExecSpace& exec, const Settings& settings, int num_envs, const CourseOptions& options)
    : Course(exec, make_pipeline(exec, settings, num_envs), checked(options, num_envs)) {}

template <class ExecSpace>
Course<ExecSpace>::Course(const ExecSpace& exec, Pipeline<ExecSpace> pipeline, const CourseOptions& options)
    : Course(exec, pipeline.make_batch(exec), options) {
  pipeline_.emplace(std::move(pipeline));
}

template <class ExecSpace>
Course<ExecSpace>::Course(const ExecSpace& exec, const TrackBatch<memory_space>& tracks, const CourseOptions& options)
    : options_(checked(options, tracks.num_envs())), tracks_(tracks) {
  const detail::Call call(exec, "trackgen::Course");
  const std::size_t envs = num_envs();
  const std::size_t all_cars = envs * cars();
  const auto filled = [&](const char* name, std::size_t size, auto value) {
    return detail::filled_view<memory_space>(exec, std::string("trackgen::Course::") + name, size, value);
  };
  if (options.field_) field_ = {exec, num_envs(), options.field_->first, options.field_->second};
  if (!options.field_) index_ = {exec, tracks_};
  start_seeds_ = filled("start_seeds", envs, std::int32_t{0});
  track_seeds_ = filled("track_seeds", envs, std::int32_t{0});
  poses_ = filled("poses", all_cars, Pose{{NAN, NAN}, NAN});
  boxes_ = filled("boxes", all_cars, Box{});
  locations_ = filled("locations", all_cars, Location{});
  contacts_ = filled("contacts", all_cars, Contact{});
  progress_ = filled("progress", all_cars, Progress{});
  if (options.lidar_) ranges_ = filled("ranges", all_cars * options.lidar_->rays, NAN);
  if (options.ahead_) ahead_ = filled("look_ahead", all_cars * options.ahead_->size(), NAN);
  if (tracks.num_channels() > 0) channels_ = filled("channels", all_cars * tracks.num_channels(), NAN);
  if (options.limits_) {
    speeds_ = filled("speeds", tracks.center().size(), NAN);
    lap_times_ = filled("ideal_lap_times", envs, NAN);
  }
}

template <class ExecSpace>
Pipeline<ExecSpace>& Course<ExecSpace>::pipeline() {
  if (!pipeline_)
    detail::Check("trackgen::Course")
        .fail("a course on your own tracks cannot generate any", "refresh() after you have changed them");
  return *pipeline_;
}

template <class ExecSpace>
auto Course<ExecSpace>::channel_values(int index) const -> View<float> {
  detail::check_channel_index(detail::Check("trackgen::Course::channel"), index, tracks_.num_channels());
  return Kokkos::subview(channels_, std::pair(index * poses_.size(), (index + 1) * poses_.size()));
}

template <class ExecSpace>
void Course<ExecSpace>::regenerate(const ExecSpace& exec, const PerEnv& mask) {
  const detail::Call check(exec, "trackgen::Course::regenerate");
  detail::each_element(exec, check.call(), num_envs(),
                       detail::DrawTrackSeed{tracks_.seed().data(), track_seeds_.data()});
  renew(exec, mask, PerEnv(track_seeds_));
}

template <class ExecSpace>
void Course<ExecSpace>::refresh(const ExecSpace& exec, const EnvMask& mask) {
  begin(exec, mask, true, {});
}

template <class ExecSpace>
void Course<ExecSpace>::reset(const ExecSpace& exec, const EnvMask& mask, const ViewOf<const Pose>& poses) {
  begin(exec, mask, false, poses);
}

template <class ExecSpace>
void Course<ExecSpace>::begin(const ExecSpace& exec, const EnvMask& mask, bool new_tracks,
                              const ViewOf<const Pose>& poses) {
  const detail::Call check(exec, new_tracks ? "trackgen::Course::refresh" : "trackgen::Course::reset");
  const bool mask_of_cars = !new_tracks && mask.size == poses_.size();
  check.exactly({"mask", mask}, mask_of_cars ? poses_.size() : num_envs());
  check.exactly({"poses", poses}, poses_.size());
  if (new_tracks) options_.field_ ? field_.bake(exec, tracks_, mask) : index_.update(exec, mask);
  if (new_tracks && options_.limits_) ops::speed_profile(exec, tracks_, *options_.limits_, speeds_, lap_times_, mask);
  detail::each_element(
      exec, check.call(), num_envs(),
      detail::ForgetRace{mask.data, mask_of_cars, cars(), (new_tracks ? tracks_.seed() : start_seeds_).data(),
                         start_seeds_.data(), locations_.data(), progress_.data(), poses.data, poses_.data()});
  if (!poses.given) ops::start_poses(exec, tracks_, options_.start_, poses_, start_seeds_, mask);
  observe(exec, check.call(), 0, mask);
}

template <class ExecSpace>
void Course<ExecSpace>::step(const ExecSpace& exec, float dt) {
  const detail::Call check(exec, "trackgen::Course::step");
  check.number("dt", dt, 0, 1e9F);
  observe(exec, check.call(), dt, {});
}

template <class ExecSpace>
void Course<ExecSpace>::observe(const ExecSpace& exec, const char* call, float dt, const EnvMask& mask) {
  ops::localize(exec, tracks_, poses_, locations_, locations_, mask);
  ops::advance(exec, tracks_, locations_, dt, options_.checkpoints_, progress_, mask);
  detail::each_element(exec, call, static_cast<std::int64_t>(poses_.size()),
                       detail::BoxAtPose{poses_.data(), options_.size_, boxes_.data()});
  if (options_.field_) {
    ops::collide(exec, field_, boxes_, contacts_, mask);
  } else {
    ops::collide(exec, index_, boxes_, contacts_, mask, locations_);
  }
  if (options_.lidar_) ops::scan(exec, tracks_, poses_, *options_.lidar_, ranges_, mask, locations_);
  if (options_.ahead_) ops::look_ahead(exec, tracks_, poses_, locations_, *options_.ahead_, ahead_, mask);
  for (int index = 0; index < tracks_.num_channels(); ++index)
    ops::channel(exec, tracks_, index, locations_, channel_values(index), mask);
}

#define TRACKGEN_INSTANTIATE_COURSE(Space) template class Course<Space>;
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_COURSE)

}  // namespace trackgen
