#pragma once

// Model predictive path integral control: each car tries many noisy plans in its own kernel, and follows a mean of them
// that favours those that get far without a crash.

#include <trackgen/racing.hpp>

namespace mppi {

namespace lanes = trackgen::lanes;
using trackgen::VehicleModel;

inline constexpr int samples = 64;  // for each env
inline constexpr int horizon = 24;  // steps of a plan
inline constexpr float dt = 0.04F;

// Between -1 and 1.
KOKKOS_INLINE_FUNCTION float noise(std::uint32_t key) {
  for (int round = 0; round < 3; ++round) key = (key ^ (key >> 15U)) * 0x2C1B3C6DU;
  return static_cast<float>(key >> 8U) * 0x1p-23F - 1;
}

class Planner {
 public:
  explicit Planner(const trackgen::Course<>& course)
      : course_(course.ref()),
        plans_("mppi::plans", course.poses().size() * horizon),
        scores_("mppi::scores", course.poses().size() * samples),
        steps_("mppi::steps", scores_.size()),
        actions_("mppi::actions", course.poses().size()) {}

  // Returns the cars' next actions.
  const Kokkos::View<trackgen::Action*>& plan(const Kokkos::DefaultExecutionSpace& exec) {
    ++tick_;
    Kokkos::parallel_for("mppi::roll_out", Kokkos::RangePolicy<RollOut>(exec, 0, scores_.size() / lanes::count), *this);
    Kokkos::parallel_for("mppi::blend", Kokkos::RangePolicy<Blend>(exec, 0, actions_.size()), *this);
    return actions_;
  }

  // How many each sample has taken, in all plans so far.
  const Kokkos::View<int*>& steps() const { return steps_; }

  struct RollOut {};
  struct Blend {};

  // A CPU moves a pack of samples at once, and a GPU one.
  KOKKOS_FUNCTION void operator()(RollOut /*tag*/, int pack) const {
    const int first = pack * lanes::count;
    const trackgen::CourseView env(course_, first / samples);
    const trackgen::Vehicle& car = env.vehicle();
    const trackgen::CarState now = env.state(0);
    trackgen::BasicCarState<lanes::Pack> state{now.x, now.y, now.steering, now.speed, now.heading};
    trackgen::Location at[lanes::count];
    int ages[lanes::count] = {};
    float penalties[lanes::count] = {};
    for (trackgen::Location& location : at) location = env.location(0);

    for (int step = 0; step < horizon; ++step) {
      state = trackgen::integrate(VehicleModel::kinematic, car, state, input(first, step, car, state.steering), dt);
      const auto center = trackgen::center_of(VehicleModel::kinematic, car, state);
      float x[lanes::count];
      float y[lanes::count];
      float heading[lanes::count];
      lanes::store(x, center.x);
      lanes::store(y, center.y);
      lanes::store(heading, state.heading);
      for (int k = 0; k < lanes::count; ++k) {
        if (penalties[k] == 0) at[k] = env.localize({{x[k], y[k]}, heading[k]}, /*hint=*/at[k]);
      }
      for (int k = 0; k < lanes::count; ++k) {
        if (penalties[k] > 0) continue;
        const trackgen::Contact contact = env.collide(env.box_at({{x[k], y[k]}, heading[k]}), /*hint=*/at[k]);
        if (!contact.ok() || contact.clearance < 0.1F) penalties[k] = static_cast<float>(horizon - step);
        ++ages[k];
      }
    }
    for (int k = 0; k < lanes::count; ++k) {
      const float gain = remainderf(at[k].arclength - env.location(0).arclength, env.track().length());
      scores_(first + k) = at[k].ok() ? gain - penalties[k] : 0;
      steps_(first + k) += ages[k];
    }
  }

  KOKKOS_FUNCTION void operator()(Blend /*tag*/, int env) const {
    float best = -1e9F;
    for (int k = 0; k < samples; ++k) best = fmaxf(best, scores_(env * samples + k));
    trackgen::Action mean[horizon];
    float total = 0;
    for (int sample = env * samples; sample < (env + 1) * samples; ++sample) {
      const float weight = expf(fmaxf((scores_(sample) - best) / 0.1F, -50));
      total += weight;
      for (int step = 0; step < horizon && weight > 1e-4F; ++step) {
        mean[step].steering += weight * tried(sample, step).steering;
        mean[step].throttle += weight * tried(sample, step).throttle;
      }
    }
    actions_(env) = {mean[0].steering / total, mean[0].throttle / total};
    for (int step = 0; step < horizon; ++step) {
      const trackgen::Action next = mean[step + 1 < horizon ? step + 1 : step];
      plans_(env * horizon + step) = {next.steering / total, next.throttle / total};
    }
  }

 private:
  // The env's plan, with noise that changes every eight steps. Its first sample has none.
  KOKKOS_FUNCTION trackgen::Action tried(int sample, int step) const {
    const trackgen::Action planned = plans_(sample / samples * horizon + step);
    const std::uint32_t key = (tick_ * 7919U + sample) * 8 + step / 8 * 2;
    const float spread = static_cast<float>(sample % samples) / samples;
    const auto clipped = [](float x) { return x < -1 ? -1 : x > 1 ? 1 : x; };
    return {clipped(planned.steering + 0.4F * spread * noise(key)),
            clipped(planned.throttle + spread * noise(key + 1))};
  }

  KOKKOS_FUNCTION trackgen::BasicCarInput<lanes::Pack> input(int first, int step, const trackgen::Vehicle& car,
                                                             lanes::Pack steering) const {
    float angles[lanes::count];
    float throttles[lanes::count];
    for (int k = 0; k < lanes::count; ++k) {
      const trackgen::Action action = tried(first + k, step);
      angles[k] = action.steering;
      throttles[k] = action.throttle;
    }
    return {(lanes::load(angles) * car.s_max - steering) / dt, lanes::load(throttles) * car.a_max};
  }

  trackgen::CourseRef course_;
  Kokkos::View<trackgen::Action*> plans_;
  Kokkos::View<float*> scores_;
  Kokkos::View<int*> steps_;
  Kokkos::View<trackgen::Action*> actions_;
  std::uint32_t tick_ = 0;
};

// One kinematic car on each of some F1TENTH circuits.
inline trackgen::Course<> make_course(const Kokkos::DefaultExecutionSpace& exec, int envs) {
  auto settings = trackgen::default_settings();
  trackgen::apply_preset(settings, "f1tenth");
  trackgen::RaceRules rules;
  rules.model = trackgen::VehicleModel::kinematic;
  trackgen::Vehicle vehicle;
  vehicle.v_max = 8;
  trackgen::Course<> course(exec, settings, envs, trackgen::CourseOptions().race(rules, vehicle));
  course.generate(exec, trackgen::SeedRange{/*base=*/7});
  return course;
}

inline double steps_taken(const Planner& planner) {
  const auto steps = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), planner.steps());
  double sum = 0;
  for (std::size_t k = 0; k < steps.size(); ++k) sum += steps(k);
  return sum;
}

}  // namespace mppi
