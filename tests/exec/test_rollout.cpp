#include <two_body/two_body.hpp>

#include "support/conformance.hpp"
#include "support/refusals.hpp"
#include "support/spaces.hpp"
#include "support/tool_events.hpp"
#include "support/traps.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

struct Orbits {
  using State = Kokkos::View<float* [4], Kokkos::LayoutRight, SharedSpace>;
  two_body::Step physics;
  int size;
  State state{"state", static_cast<std::size_t>(size)};
  Rollout<SharedSpace> rollout{Device(), size};

  Orbits(const two_body::Step& step, const std::vector<float>& start)
      : physics(step), size(static_cast<int>(start.size() / 4)) {
    Kokkos::fence();
    std::copy(start.begin(), start.end(), state.data());
  }

  void run(int steps, Guard guard = Guard::on) const { rollout.run(Device(), packed(state, physics), steps, guard); }

  std::string bytes() const {
    return bytes_in(state) + bytes_in(rollout.alive()) + bytes_in(rollout.ages()) + bytes_in(rollout.live_count());
  }
};

struct StepByIndex {
  Orbits::State state;
  two_body::Step physics;

  KOKKOS_FUNCTION bool operator()(int sample) const {
    return physics(*reinterpret_cast<float(*)[4]>(&state(sample, 0)));
  }
};

std::vector<float> example_start(int samples) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), two_body::initial_state(samples));
  std::vector<float> values(host.size());
  for (int k = 0; k < 4 * samples; ++k) values[k] = host(k / 4, k % 4);
  return values;
}

void run_case(const std::string& /*op*/, const nlohmann::json& test) {
  const auto& args = test.at("args");
  const auto& expect = test.at("expect");
  const Orbits orbits({args.at("mu"), args.at("dt"), args.at("r_collide"), args.at("r_escape")}, args.at("state"));
  orbits.run(args.at("max_steps"));
  Kokkos::fence();
  const int* ages = orbits.rollout.ages().data();
  int differing = 0;
  for (int i = 0; i < orbits.size; ++i) {
    const int error = std::abs(ages[i] - expect.at("step").at(i).get<int>());
    CHECK(error <= test.at("atol").get<double>());
    CHECK(orbits.rollout.alive()(i) == expect.at("alive").at(i).get<int>());
    differing += error > 0 ? 1 : 0;
    for (int c = 0; c < 4 && error == 0; ++c)
      CHECK(std::abs(orbits.state(i, c) - expect.at("final_state").at(4 * i + c).get<double>()) <=
            test.at("state_atol").get<double>());
  }
  CHECK(differing <= 4);
  CHECK(orbits.rollout.live_count()(0) == expect.at("live_count").get<int>());
  CHECK(*std::max_element(ages, ages + orbits.size) == expect.at("last_step").get<int>());
  if (differing == 0 && expect.contains("histogram"))
    CHECK(two_body::histogram(ages, orbits.size) == expect.at("histogram").get<std::vector<int>>());
}

struct EndAtOnce {
  KOKKOS_FUNCTION bool operator()(int /*sample*/) const { return false; }
};

}  // namespace

TEST_CASE("rollouts pass the conformance cases", "[conformance][fields]") {
  for_each_case("fields", run_case, "early_termination");
}

TEST_CASE("guarded, unguarded and compacted runs end with the bytes of a plain loop") {
  for (const auto& problem : {std::pair(1, 400), {63, 130}, {65, 400}, {700, 150}}) {
    const int samples = problem.first;
    const int horizon = problem.second;
    const std::vector<float> start = example_start(samples);
    const Orbits plain({}, start);
    for (int step = 0; step < horizon; ++step) {
      for (int i = 0; i < samples; ++i) {
        if (plain.rollout.alive()(i) == 0) continue;
        ++plain.rollout.ages()(i);
        plain.rollout.alive()(i) = StepByIndex{plain.state, {}}(i) ? 1 : 0;
        plain.rollout.live_count()(0) -= 1 - plain.rollout.alive()(i);
      }
    }
    for (const int per_run : {1, 7, horizon}) {
      for (const Guard guard : {Guard::on, Guard::off}) {
        const Orbits in_packs({}, start);
        const Orbits by_index({}, start);
        for (int done = 0; done < horizon; done += per_run) {
          in_packs.run(std::min(per_run, horizon - done), guard);
          by_index.rollout.run(Device(), StepByIndex{by_index.state, {}}, std::min(per_run, horizon - done), guard);
        }
        CAPTURE(samples, per_run);
        CHECK((in_packs.bytes() == plain.bytes() && by_index.bytes() == plain.bytes()));
      }
    }
  }
}

TEST_CASE("after the end a replay changes nothing, and restoring the count makes the step run again") {
  const Orbits orbits({}, example_start(100));
  orbits.run(400);
  Kokkos::deep_copy(orbits.rollout.alive(), 1);
  const std::string ended = orbits.bytes();
  REQUIRE(orbits.rollout.live_count()(0) == 0);
  orbits.run(5);
  CHECK((orbits.bytes() == ended));
  const int age = orbits.rollout.ages()(7);
  const std::string state = bytes_in(orbits.state);
  orbits.rollout.live_count()(0) = 100;
  orbits.run(1);
  CHECK((bytes_in(orbits.state) != state));
  CHECK(orbits.rollout.ages()(7) == age + 1);
  orbits.rollout.live_count()(0) = -3;
  orbits.rollout.restart(Device());
  Kokkos::fence();
  CHECK(orbits.rollout.live_count()(0) == 100);
}

TEST_CASE("an ended state is never computed on") {
  std::vector<float> start = example_start(70);
  std::fill_n(start.begin(), 4, 0.0F);
  const Orbits orbits({}, start);
  orbits.rollout.alive()(0) = 0;
  --orbits.rollout.live_count()(0);
  const FloatingPointTraps traps;
  orbits.run(4000);
  Kokkos::fence();
  CHECK((orbits.rollout.ages()(0) == 0 && orbits.rollout.live_count()(0) == 0));
}

TEST_CASE("a rollout only launches kernels, and restarts the masked samples", "[tools]") {
  const Device exec = own_instance();
  const Orbits orbits({}, example_start(3));
  const auto mask = view_of<int>({1, 0, 1});
  record_events([&] {
    orbits.rollout.run(exec, packed(orbits.state, orbits.physics), 400);
    orbits.rollout.restart(exec, mask);
    orbits.rollout.restart(exec, mask);
  }).check_only_kernels(exec, "trackgen::Rollout");
  CHECK((bytes_in(orbits.rollout.alive()) == bytes_in(mask)));
  CHECK((orbits.rollout.live_count()(0) == 2 && orbits.rollout.ages()(0) == 0 && orbits.rollout.ages()(1) > 0));
  check_refused("steps is -1", [&] { orbits.run(-1); });
  check_refused("state has 3 elements, expected 4",
                [&] { Rollout<SharedSpace>(exec, 4).run(exec, packed(orbits.state, orbits.physics)); });
}

TEST_CASE("the workers of a finished rollout draw nothing", "[tools]") {
  struct Arrays {
    std::int32_t alive[8] = {}, ages[8] = {}, live = 0, cursor = -1, is_open = -1;
  } state;
  const detail::RolloutArrays arrays{state.alive, state.ages, &state.live, &state.cursor, &state.is_open, 8};
  for (const bool guarded : {true, false}) {
    detail::OpenRollout{arrays, guarded, 2}(0);
    for (const int worker : {0, 1}) detail::RolloutWorker<EndAtOnce>{{}, arrays, 1, 1, 2}(worker);
    CHECK((state.cursor == 2) == guarded);
  }
}
