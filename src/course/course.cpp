#include <trackgen/course/course.hpp>

#include "course/job.hpp"
#include "course/records.hpp"
#include "course/runs.hpp"

#include <numeric>

namespace trackgen {
namespace detail {
inline namespace TRACKGEN_ISA {

struct AimRay {
  Lidar lidar;
  float* directions;

  KOKKOS_FUNCTION void operator()(std::int64_t ray) const {
    const Vec2 way = direction(lidar.angle(static_cast<float>(min<std::int64_t>(ray, lidar.rays))));
    directions[ray] = way.x;
    directions[Fan<float>::table_size(lidar) + ray] = way.y;
  }
};

struct NarrowPose {
  const double* wide;
  Selection mask;
  int per_mask;
  Pose* poses;

  KOKKOS_FUNCTION void operator()(std::int64_t car) const {
    if (!mask.has(car / per_mask)) return;
    // A heading that has wound up would lose its digits.
    constexpr double turn = 6.283185307179586;
    const double* const own = wide + 3 * car;
    const double heading = fits(own[2]) ? own[2] - turn * ::rint(own[2] / turn) : own[2];
    poses[car] = {{narrow(own[0]), narrow(own[1])}, narrow(heading)};
  }

  // Without a floating-point exception.
  KOKKOS_FORCEINLINE_FUNCTION static bool fits(double x) {
    std::uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return (bits >> 52U & 0x7FFU) < 1023 + 64;
  }
  KOKKOS_FORCEINLINE_FUNCTION static float narrow(double x) { return fits(x) ? static_cast<float>(x) : NAN; }
};

}  // namespace TRACKGEN_ISA

namespace {

template <class ExecSpace>
PipelineMix<ExecSpace> mix_of(Pipeline<ExecSpace> pipeline) {
  PipelineMix<ExecSpace> mix;
  mix.add(std::move(pipeline));
  return mix;
}

// Bad options are refused before a pipeline is made for them.
int checked_envs(const CourseOptions& options, int num_envs) {
  rules_of(options, num_envs, true);
  return num_envs;
}

}  // namespace
}  // namespace detail

using detail::Task;

template <class ExecSpace>
Course<ExecSpace>::Course(const ExecSpace& exec, const Settings& settings, int num_envs, const CourseOptions& options)
    : Course(exec, make_pipeline(exec, settings, detail::checked_envs(options, num_envs)), options) {}

template <class ExecSpace>
Course<ExecSpace>::Course(const ExecSpace& exec, Pipeline<ExecSpace> pipeline, const CourseOptions& options)
    : Course(exec, detail::mix_of(std::move(pipeline)), options) {}

template <class ExecSpace>
Course<ExecSpace>::Course(const ExecSpace& exec, PipelineMix<ExecSpace> mix, const CourseOptions& options)
    : Course(exec, batch_for(exec, mix, options), options, true) {
  mix_ = std::move(mix);
  for (const auto& pipeline : mix_.pipelines_)
    detail::targets_in("trackgen::Course", tracks_, pipeline.parameter_keys());
}

template <class ExecSpace>
Course<ExecSpace>::Course(const ExecSpace& exec, const TrackBatch<memory_space>& tracks, const CourseOptions& options)
    : Course(exec, tracks, options, false) {}

template <class ExecSpace>
auto Course<ExecSpace>::batch_for(const ExecSpace& exec, const PipelineMix<ExecSpace>& mix,
                                  const CourseOptions& options) -> TrackBatch<memory_space> {
  if (mix.pipelines_.empty()) detail::Check("trackgen::Course").fail("the mix is empty", "a pipeline or more");
  int capacity = 0;
  for (const auto& pipeline : mix.pipelines_) capacity = std::max(capacity, pipeline.capacity());
  return {exec, detail::checked_envs(options, mix.pipelines_[0].max_envs()), capacity, mix.pipelines_[0].channels()};
}

template <class ExecSpace>
Course<ExecSpace>::Course(const ExecSpace& exec, const TrackBatch<memory_space>& tracks, const CourseOptions& options,
                          bool draws_tracks)
    : tracks_(tracks), seeds_(detail::Access::parts(options).seeds) {
  const detail::Call call(exec, "trackgen::Course");
  const detail::CourseRules& rules = rows_.rules = detail::rules_of(options, num_envs(), draws_tracks);
  const auto make = [&](const char* name, std::size_t size, auto value, auto& view, auto*& pointer) {
    if (size == 0) return;
    view = detail::filled_view<memory_space>(exec, std::string("trackgen::Course::") + name, size, value);
    pointer = view.data();
  };
  detail::for_each_course_array(
      rules, tracks.stride(),
      [&](const char* name, detail::Keep /*keep*/, std::size_t per_env, auto value, auto& view, auto*& pointer) {
        if constexpr (std::is_same_v<decltype(value), Vehicle>) value = detail::Access::parts(options).vehicle;
        make(name, per_env * num_envs(), value, view, pointer);
      },
      views_, rows_);
  make("channels", poses().size() * tracks.num_channels(), NAN, views_.channels, rows_.channels);
  detail::each_element(exec, call.call(), num_envs(), detail::BeforeTheRun{rows_.episodes, seeds_});
  if (rules.lidar.rays > 0) {
    const int size = detail::Fan<float>::table_size(rules.lidar);
    make("directions", std::size_t{2} * size, 0.0F, views_.directions, rows_.directions);
    detail::each_element(exec, call.call(), size, detail::AimRay{rules.lidar, rows_.directions});
  }

  if (rules.has_field()) {
    field_ = {exec, num_envs(), rules.field_size[0], rules.field_size[1]};
    field_.bake(exec, tracks_);
    rows_.field = detail::Access::inner(field_);
    rows_.index.tracks = detail::TrackRows(tracks_);
  } else {
    index_ = {exec, tracks_};
    rows_.index = detail::Access::inner(index_);
  }
  if (rules.has_terrain()) {
    terrain_ = {exec, num_envs(), rules.terrain_size[0], rules.terrain_size[1]};
    terrain_.bake(exec, tracks_);
  }
  if (rules.has_line != 0) {
    lines_ = {exec, tracks_, rules.line};
    rows_.lines = lines_.ref().lines;
  }
  for (int index = 0; index < tracks.num_channels() && rules.race.model == VehicleModel::saturating; ++index) {
    if (tracks.channel_name(index) == std::string_view("friction")) friction_channel_ = index;
  }
}

template <class ExecSpace>
void Course<ExecSpace>::check_pool(const ExecSpace& exec) {
  const detail::Check check("trackgen::Course");
  TrackRange& range = rows_.rules.range;
  if (pool_.num_envs() == 0) check.fail("the pool is empty", "a track or more");
  if (range.count == 0) range.count = pool_.num_envs();
  check.between("the end of track_range, in this pool,", range.first + range.count, 1, pool_.num_envs());
  const HostTrackBatch copy(Kokkos::DefaultHostExecutionSpace(), pool_.num_envs(), pool_.stride(), pool_.channels());
  Kokkos::fence();
  deep_copy(exec, copy, pool_);
  exec.fence();
  for (int track = static_cast<int>(range.first); track < static_cast<int>(range.first + range.count); ++track) {
    if (!TrackView(copy, track).ok())
      check.fail("track " + std::to_string(track) + " of the pool is " + name(copy.status()(track)),
                 "one that can be driven");
    pool_fingerprint_ = detail::hash32(pool_fingerprint_ + detail::Access::inner(copy).fingerprint(track));
  }
  detail::Parameterized::copy_keys(tracks_, pool_);
  if (rows_.rules.has_line == 0) return;
  pool_lines_ = {exec, pool_, rows_.rules.line};
  pool_lines_.update(exec);
}

template <class ExecSpace>
auto Course<ExecSpace>::channel(int index) const -> View<const float> {
  detail::check_channel_index(detail::Check("trackgen::Course::channel"), index, tracks_.num_channels());
  return Kokkos::subview(views_.channels, std::pair(index * poses().size(), (index + 1) * poses().size()));
}

template <class ExecSpace>
detail::CourseJob Course<ExecSpace>::job() const {
  return {rows_,
          {detail::TrackRows(pool_), rows_.tracks(), detail::Parameterized::rows(pool_),
           detail::Parameterized::rows(tracks_)},
          pool_lines_.ref().lines,
          {{}, rows_.episodes, nullptr, {}, rows_.rules.range},
          friction_channel_};
}

template <class ExecSpace>
void Course<ExecSpace>::launch(const ExecSpace& exec, const char* call, const detail::CourseJob& job) const {
  // A pool's tracks bring their lines along.
  const bool may_have_new_tracks = job.restarts() ? job.rows.rules.draws_tracks != 0 : job.task >= Task::refresh;
  if (rows_.rules.has_line != 0 && may_have_new_tracks && !(job.pool.has_pool() && job.draws_tracks()))
    lines_.launch(exec, job.restarts() ? detail::Selection(rows_.wants_track) : job.mask);
  detail::launch_course(exec, call, job);
  if (!rows_.rules.has_terrain() || !may_have_new_tracks) return;
  // Only that launch has put a pool's tracks in place, and it has cleared the wishes for them.
  detail::bake_heights(exec, detail::Access::parts(terrain_), rows_.tracks(), job.mask, job.restarts());
}

template <class ExecSpace>
void Course<ExecSpace>::make_tracks(const ExecSpace& exec, const detail::TrackChoice& choice) {
  detail::TrackJob work{rows_.tracks(), choice};
  const double total = std::accumulate(mix_.weights_.begin(), mix_.weights_.end(), 0.0);
  double so_far = 0;
  std::uint64_t least = 0;
  for (std::size_t k = 0; k < mix_.pipelines_.size() && num_envs() > 0; ++k) {
    so_far += mix_.weights_[k];
    const auto end = static_cast<std::uint64_t>(so_far / total * 0x1p32);
    work.choice.least_draw = static_cast<std::uint32_t>(least);
    work.choice.greatest_draw = static_cast<std::uint32_t>(end - 1);
    work.parameters = detail::targets_in("trackgen::Course", tracks_, mix_.pipelines_[k].parameter_keys());
    if (end > least) detail::Access::parts(mix_.pipelines_[k]).launch(exec, work);
    least = end;
  }
}

template <class ExecSpace>
void Course<ExecSpace>::renew(const ExecSpace& exec, const char* call, const EnvMask& mask,
                              const detail::TrackChoice& choice) {
  const detail::Call check(exec, call);
  if (rows_.rules.draws_tracks == 0)
    check.fail("a course on your own tracks cannot generate any", "refresh() after you have changed them");
  check.exactly({"mask", mask}, num_envs());
  detail::CourseJob renewal = job();
  renewal.task = Task::renew;
  renewal.choice = choice;
  renewal.choice.range = rows_.rules.range;
  renewal.choice.mask = renewal.mask = mask.selection;
  make_tracks(exec, renewal.choice);
  launch(exec, call, renewal);
}

template <class ExecSpace>
void Course<ExecSpace>::generate(const ExecSpace& exec, SeedRange seeds) {
  renew(exec, "trackgen::Course::generate", {}, detail::TrackChoice{{}, nullptr, nullptr, seeds});
}

template <class ExecSpace>
void Course<ExecSpace>::renew(const ExecSpace& exec, const char* call, const EnvMask& mask, const PerEnv& seeds) {
  const detail::Check check(call);
  if (seeds.size() != static_cast<std::size_t>(num_envs()))
    check.fail("seeds has " + std::to_string(seeds.size()) + " elements", std::to_string(num_envs()));
  if (rows_.rules.range.count > 0 && pool_.num_envs() == 0)
    check.fail("seeds of your own could leave the track_range", "a SeedRange");
  renew(exec, call, mask, detail::TrackChoice{{}, nullptr, seeds.data()});
}

template <class ExecSpace>
void Course<ExecSpace>::regenerate(const ExecSpace& exec, const EnvMask& mask, SeedRange seeds) {
  renew(exec, "trackgen::Course::regenerate", mask, detail::TrackChoice{{}, nullptr, nullptr, seeds});
}

template <class ExecSpace>
void Course<ExecSpace>::regenerate(const ExecSpace& exec, const EnvMask& mask) {
  renew(exec, "trackgen::Course::regenerate", mask, detail::TrackChoice{{}, rows_.episodes});
}

template <class ExecSpace>
void Course<ExecSpace>::refresh(const ExecSpace& exec, const EnvMask& mask) {
  const detail::Call check(exec, "trackgen::Course::refresh");
  check.exactly({"mask", mask}, num_envs());
  detail::CourseJob work = job();
  work.task = Task::refresh;
  work.mask = mask.selection;
  launch(exec, check.call(), work);
}

template <class ExecSpace>
void Course<ExecSpace>::reset(const ExecSpace& exec, const EnvMask& mask, const ViewOf<const Pose>& poses) {
  const detail::Call check(exec, "trackgen::Course::reset");
  detail::CourseJob work = job();
  work.task = Task::reset;
  work.mask_of_cars = detail::check_mask_of_envs_or_cars(check, mask, num_envs(), views_.poses.size());
  check.exactly({"poses", poses}, views_.poses.size());
  work.mask = mask.selection;
  work.given_poses = poses.data;
  launch(exec, check.call(), work);
}

template <class ExecSpace>
void Course<ExecSpace>::set_poses(const ExecSpace& exec, const ViewOf<const double>& poses, const EnvMask& mask) {
  const detail::Call check(exec, "trackgen::Course::set_poses");
  const std::size_t all_cars = views_.poses.size();
  const bool of_cars = detail::check_mask_of_envs_or_cars(check, mask, num_envs(), all_cars);
  if (!poses.given) check.fail("poses is left out", "a View");
  check.exactly({"poses", poses}, 3 * all_cars);
  detail::each_element(exec, check.call(), static_cast<std::int64_t>(all_cars),
                       detail::NarrowPose{poses.data, mask.selection, of_cars ? 1 : cars(), rows_.poses});
}

template <class ExecSpace>
void Course<ExecSpace>::step(const ExecSpace& exec, float dt) {
  const detail::Call check(exec, "trackgen::Course::step");
  if (rows_.rules.is_race != 0) check.fail("a race is stepped by a time", "actions");
  check.number("dt", dt, 0, 1e9F);
  detail::CourseJob work = job();
  work.dt = dt;
  launch(exec, check.call(), work);
}

template <class ExecSpace>
void Course<ExecSpace>::run_race(const ExecSpace& exec, const detail::Check& check, detail::CourseJob job) {
  if (rows_.rules.is_race == 0) check.fail("the course is not a race", "one whose options have race()");
  if (job.restarts()) {
    detail::TrackChoice choice = job.choice;
    choice.mask = rows_.wants_track;
    make_tracks(exec, choice);
  }
  job.dt = rows_.rules.step_time();
  launch(exec, check.call(), job);
}

template <class ExecSpace>
void Course<ExecSpace>::step(const ExecSpace& exec, const ViewOf<const Action>& actions) {
  const detail::Call check(exec, "trackgen::Course::step");
  if (!actions.given && rows_.rules.race.drivers < cars()) check.fail("actions is left out", "one for each car");
  check.exactly({"actions", actions}, views_.poses.size());
  detail::CourseJob work = job();
  work.task = Task::race;
  work.actions = actions.data;
  run_race(exec, check, work);
}

template <class ExecSpace>
void Course<ExecSpace>::restart(const ExecSpace& exec) {
  const detail::Call check(exec, "trackgen::Course::restart");
  detail::CourseJob work = job();
  work.task = Task::restart;
  run_race(exec, check, work);
}

template <class ExecSpace>
std::size_t Course<ExecSpace>::record_bytes() const {
  return detail::RecordLayout(rows_, tracks_, pool_fingerprint_).bytes();
}

template <class ExecSpace>
std::vector<std::byte> Course<ExecSpace>::save(const ExecSpace& exec) const {
  const detail::Call call(exec, "trackgen::Course::save");
  return detail::RecordLayout(rows_, tracks_, pool_fingerprint_)
      .gather(detail::copier<Kokkos::HostSpace, memory_space>(exec));
}

template <class ExecSpace>
void Course<ExecSpace>::restore(const ExecSpace& exec, const std::byte* records, std::size_t bytes) {
  const detail::Call check(exec, "trackgen::Course::restore");
  const detail::RecordLayout layout(rows_, tracks_, pool_fingerprint_);
  layout.verify(check, records, bytes, detail::copier<Kokkos::HostSpace, memory_space>(exec));
  layout.scatter(records, detail::copier<memory_space, Kokkos::HostSpace>(exec));
  detail::CourseJob work = job();
  work.task = Task::rebuild;
  launch(exec, check.call(), work);
}

#define TRACKGEN_INSTANTIATE_COURSE(Space) template class Course<Space>;
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_COURSE)

}  // namespace trackgen
