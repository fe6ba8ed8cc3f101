// A course's step, on the default execution space.

#include <trackgen/racing.hpp>

#include "benchmarks.hpp"
#include "mppi/mppi.hpp"

namespace trackgen::perf {
namespace {

using CourseSpace = Kokkos::DefaultExecutionSpace;

constexpr int course_envs = detail::runs_on_host<CourseSpace> ? tracks_per_batch : 16384;

Course<> course_on(const std::string& preset, CourseOptions options, int rays, int points) {
  Settings settings = default_settings();
  apply_preset(settings, preset);
  if (rays > 0) options.lidar({rays});
  if (points > 0) options.look_ahead({points});
  Course<> course(CourseSpace(), settings, course_envs, options);
  course.generate(CourseSpace(), SeedRange{1});
  return course;
}

// Cars that weave along their roads, a fifth of a half-width in each step. The time includes a copy of their poses.
void time_step(benchmark::State& state, const std::string& preset, int rays, int points) {
  const CourseSpace exec;
  const float half_width = preset == "f1tenth" ? 1.1F : 0.1F;
  Course<> course = course_on(preset, CourseOptions().car_size(0.53F * half_width, 0.28F * half_width), rays, points);
  constexpr int frames = 256;
  int k = 0;
  const auto places = random_view(std::size_t{frames} * course_envs, [&](auto /*random*/) {
    const int frame = k / course_envs;
    const auto phase = static_cast<float>(detail::hash32(k++ % course_envs) % 10000) * 0.05F;
    const auto along = static_cast<float>(frame);
    return Location{(phase + 0.2F * along) * half_width, 0.5F * half_width * std::sin(phase + 0.05F * along),
                    0.2F * std::cos(phase + 0.05F * along)};
  });
  const Kokkos::View<Pose*> poses("poses", places.size());
  const auto of = [](const auto& view, int frame) {
    return Kokkos::subview(view, std::pair(frame * course_envs, (frame + 1) * course_envs));
  };
  for (int frame = 0; frame < frames; ++frame) ops::place(exec, course.tracks(), of(places, frame), of(poses, frame));
  course.reset(exec, {}, of(poses, 0));
  int tick = 0;
  time_call(state, course_envs, [&](const CourseSpace& on) {
    // To and fro, so that no car leaps.
    tick = (tick + 1) % (2 * frames - 2);
    detail::copy_bytes<CourseSpace::memory_space, CourseSpace::memory_space>(
        on, course.poses().data(), of(poses, std::min(tick, 2 * frames - 2 - tick)).data(), sizeof(Pose) * course_envs);
    course.step(on, 0.04F);
  });
}

// Replays what the built-in driver did, so that the cars stay on the road and the driver is not timed.
struct CopyDriver {
  CourseRef course;
  Action* actions;

  KOKKOS_FUNCTION void operator()(int e) const {
    const CourseView env(course, e);
    for (int car = 0; car < env.cars(); ++car) actions[e * env.cars() + car] = env.driver_action(car);
  }
};

void time_race(benchmark::State& state, int rays, int cars, int obstacles) {
  const CourseSpace exec;
  Course<> course = course_on(
      "f1tenth",
      CourseOptions().race().cars(cars).obstacles(obstacles).speed_limits({5, 2, 4, 8}).start({StartKind::random}),
      rays, 0);
  const int all = course_envs * cars;
  constexpr int frames = 256;
  const Kokkos::View<Action*> actions("actions", static_cast<std::size_t>(frames) * all);
  const auto of = [&](int frame) { return Kokkos::subview(actions, std::pair(frame * all, (frame + 1) * all)); };
  for (int frame = 0; frame < frames; ++frame) {
    Kokkos::parallel_for(Kokkos::RangePolicy<CourseSpace>(exec, 0, course_envs),
                         CopyDriver{course.ref(), of(frame).data()});
    course.step(exec, of(frame));
  }
  int tick = 0;
  time_call(state, all, [&](const CourseSpace& on) {
    if (tick++ % frames == 0) {
      state.PauseTiming();
      course.generate(on, SeedRange{1});
      on.fence();
      state.ResumeTiming();
    }
    course.step(on, of((tick - 1) % frames));
  });
}

}  // namespace

void add_courses() {
  for (const int rays : {0, 64, 1080}) {
    const std::string name = "f1tenth/rays:" + std::to_string(rays);
    add("course/step/" + name, [=](benchmark::State& state) { time_step(state, "f1tenth", rays, 0); });
    add("course/race/" + name, [=](benchmark::State& state) { time_race(state, rays, 1, 0); });
    compare("course/race/" + name, "course/step/" + name);
  }
  add("course/step/bezier/rays:32/ahead:10", [](benchmark::State& state) { time_step(state, "default", 32, 10); });
  add("course/race/f1tenth/rays:64/cars:2/obstacles:8", [](benchmark::State& state) { time_race(state, 64, 2, 8); });
  add("course/no_new_track", [](benchmark::State& state) {
    auto pipeline = make_pipeline(CourseSpace(), default_settings(), course_envs);
    const auto tracks = pipeline.make_batch(CourseSpace());
    const Kokkos::View<bool*> none("none", course_envs);
    time_call(state, course_envs,
              [&](const CourseSpace& exec) { pipeline.regenerate(exec, tracks, none, SeedRange{}); });
  });
  for (const auto& [name, model] :
       {std::pair("kinematic", VehicleModel::kinematic), std::pair("dynamic", VehicleModel::dynamic),
        std::pair("saturating", VehicleModel::saturating)}) {
    add(std::string("course/integrate/") + name, [model = model](benchmark::State& state) {
      const auto states = random_view(course_envs, [](auto random) {
        return CarState{0, 0, 0.2F * random(), 2 + 3 * random()};
      });
      const Kokkos::View<CarInput*> inputs("inputs", course_envs);
      time_call(state, course_envs,
                [&](const CourseSpace& exec) { ops::integrate(exec, model, {}, states, inputs, 0.01F); });
    });
  }
  add("course/mppi", [](benchmark::State& state) {
    Course<> course = mppi::make_course(CourseSpace(), course_envs / mppi::samples);
    mppi::Planner planner(course);
    time_call(state, 1, [&](const CourseSpace& exec) { course.step(exec, planner.plan(exec)); });
    count_items(state, static_cast<int>(mppi::steps_taken(planner) / static_cast<double>(state.iterations())));
  });
}

}  // namespace trackgen::perf
