#include <trackgen/plugin.hpp>

#include "flights.hpp"
#include "support/refusals.hpp"
#include "support/tool_events.hpp"

using namespace trackgen;
using namespace trackgen::test;

TEST_CASE("a gate course depends on its seed and index alone") {
  const Settings settings = gate_preset("split-s");
  const HostGateBatch all = generate_gates(settings, 9, {3});
  const HostGateBatch others = generate_gates<Host>(settings, 12, {4});
  auto pipeline = make_gate_pipeline(Device(), settings, 4);
  const auto part = pipeline.make_batch(Device());
  pipeline.generate(Device(), part, SeedRange{3, 5});
  pipeline.regenerate(Device(), part, view_of<int>({0, 1, 0, 0}), SeedRange{4, 10});
  for (int env = 0; env < 4; ++env)
    CHECK((bytes_of(snapshot(part), env) == (env == 1 ? bytes_of(others, 11) : bytes_of(all, 5 + env))));
  CHECK(bytes_of(all, 0) != bytes_of(others, 0));
}

TEST_CASE("every generator makes gate courses, fused or in rounds") {
  const auto registry = builtin_generators<Device>();
  for (const std::string& generator : generator_names()) {
    CAPTURE(generator);
    const Settings settings = gate_settings().set("generator", generator);
    const HostGateBatch batch = generate(registry.make_gate_pipeline(Device(), settings, 3));
    CHECK((batch.valid(0) && batch.valid(1) && batch.valid(2)));
    CHECK(digest(generate(registry.make_gate_pipeline(Device(), settings, 3, {}, Runner::rounds))) == digest(batch));
  }
}

TEST_CASE("a GateCourse's step is its ops'") {
  GateCourse<> course(Device(), gate_settings(), envs, GateCourseOptions().drones(cars).look_ahead(3));
  course.generate(Device(), {2});
  constexpr std::size_t all = std::size_t{envs} * cars;
  const auto from = zeros<Vec3>(all);
  const auto to = zeros<Vec3>(all);
  const auto poses = zeros<DronePose>(all);
  const auto progress = zeros<GateProgress>(all);
  const auto contacts = zeros<GateContact>(all);
  const auto locations = zeros<PathLocation>(all);
  const auto seen = zeros<float>(all * 3 * values_per_gate);
  ops::place(Device(), course.gates(), zeros<float>(all), poses);
  CHECK((bytes_in(poses) == bytes_in(on_host(course.poses()))));
  int hits = 0;
  for (int step = 0; step < 70; ++step) {
    if (step > 0) fly_on(course, 1);
    Kokkos::deep_copy(poses, course.poses());
    for (std::size_t k = 0; k < all; ++k) {
      from(k) = step > 0 ? to(k) : poses(k).position;
      to(k) = poses(k).position;
    }
    ops::collide_gates(Device(), course.gates(), from, to, 0.2F, contacts);
    ops::advance(Device(), course.gates(), to, 0.1F, progress);
    ops::look_ahead(Device(), course.gates(), poses, progress, 3, seen);
    ops::localize(Device(), course.gates(), to, locations, course.locations());
    REQUIRE((bytes_in(contacts) == bytes_in(on_host(course.contacts()))));
    REQUIRE((bytes_in(progress) == bytes_in(on_host(course.progress()))));
    REQUIRE((bytes_in(seen) == bytes_in(on_host(course.look_ahead()))));
    REQUIRE((bytes_in(locations) == bytes_in(on_host(course.locations()))));
    hits += static_cast<int>(std::count_if(contacts.data(), contacts.data() + all, [](auto c) { return c.gate >= 0; }));
  }
  CHECK((hits > 0 && progress(0).laps >= 1));
}

TEST_CASE("masks reset and regenerate only their envs or drones, without an event") {
  GateCourse<> course(Device(), gate_settings(), envs, GateCourseOptions().drones(cars).seeds({6}));
  course.generate(Device());
  const std::string at_start = results_of(course, 1);
  const HostGateBatch first = snapshot(course.gates());
  CHECK(digest(first) == digest(generate_gates(gate_settings(), envs, {6})));
  fly_on(course, 20);
  const std::string flown = results_of(course, 0);
  course.reset(Device(), view_of<int>({0, 1, 0, 0, 0, 0}));
  course.regenerate(Device(), view_of<int>({0, 0, 1, 0, 0, 0}));
  CHECK((results_of(course, 0) == flown && results_of(course, 1) == at_start));
  const HostGateBatch second = snapshot(course.gates());
  for (int env = 0; env < envs; ++env) CHECK((bytes_of(second, env) == bytes_of(first, env)) == (env != 2));
  course.regenerate(Device(), view_of<int>({0, 0, 1, 0, 0, 0}));
  CHECK(bytes_of(snapshot(course.gates()), 2) != bytes_of(second, 2));

  const auto one_drone = zeros<bool>(course.poses().size());
  const auto targets = zeros<std::int32_t>(course.poses().size());
  one_drone(1) = true;
  targets(1) = -1;
  course.reset(Device(), one_drone, course.poses(), targets);
  const auto progress = on_host(course.progress());
  CHECK((progress(0).gates > 0 && progress(1).gates == 0 && progress(1).next_gate == first.count()(0) - 1));
}

TEST_CASE("a drone's step is one launch, and no call of a GateCourse allocates or waits", "[tools]") {
  const Device exec = own_instance();
  GateCourse<> course(exec, gate_settings(), envs);
  const auto mask = view_of<int>({0, 1, 0, 0, 1, 0});
  course.generate(exec);
  const ToolEvents step = record_events([&] { course.step(exec, 0.1F); });
  CHECK(step.kernels.size() == 1);
  step.check_only_kernels(exec, "trackgen::");
  record_events([&] {
    course.reset(exec, mask);
    course.regenerate(exec, mask);
  }).check_only_kernels(exec, "trackgen::");
}

TEST_CASE("gate settings and calls that cannot work are refused, with the cause") {
  const auto refused = [](const char* words, const Settings& settings) {
    check_refused(words, [&] { make_gate_pipeline(Device(), settings, 1); });
  };
  refused("does not fit through", gate_settings().set("gates.drone_radius", 0.8));
  refused("gates.stacks", gate_settings().set("gates.stacks", 7));
  refused("gates.altitude", gate_settings().set("gates.altitude", Interval{0.1, 0.5}));
  refused("gates.min_radius", gate_settings().set("gates.min_radius", 20.0));
  refused("those of tracks", default_settings());
  check_refused("those of gate courses", [] { make_pipeline(Device(), gate_settings(), 1); });
  check_refused("which is for tracks", [] { gate_preset("f1tenth"); });

  const HostGateBatch crowded = generate_gates(gate_settings().set("gates.arena", 4.0).set("max_attempts", 2), 2);
  CHECK((crowded.status()(0) == TrackStatus::gates_clash && !GateView(crowded, 0).ok()));

  GateCourse<> course(Device(), gate_settings(), 2);
  check_refused("dt", [&] { course.step(Device(), -1); });
  check_refused("mask", [&] { course.reset(Device(), zeros<int>(3)); });
  check_refused("drones", [&] { GateCourse<>(Device(), course.gates(), GateCourseOptions().drones(0)); });
  check_refused("cannot generate", [&] { GateCourse<>(Device(), course.gates()).generate(Device()); });
  course.step(Device(), 0.1F);
  CHECK((on_host(course.progress())(0).flagged == 1 && !on_host(course.contacts())(0).ok()));
}
