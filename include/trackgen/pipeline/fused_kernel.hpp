#pragma once

#include <trackgen/exec/env_launcher.hpp>
#include <trackgen/pipeline/generator.hpp>
#include <trackgen/pipeline/pipeline.hpp>
#include <trackgen/pipeline/store_road.hpp>

#include <algorithm>
#include <string>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

inline constexpr std::uint32_t retry_seed_step = 0x9E3779B9U;

// One env's whole way from its seed to its row, retries included.
template <class Generator>
struct MakeTrack {
  Generator generator;
  RoadPlan plan;
  int raw_size;
  TrackJob job;

  explicit MakeTrack(const Settings& settings)
      : generator(load_parameters<ShapeParams>(settings, ""),
                  load_parameters<typename Generator::Params>(settings, std::string(Generator::name) + '.')),
        plan(load_parameters<RoadParams>(settings, ""), generator.length_limit()),
        raw_size(load_parameters<ShapeParams>(settings, "").num_points) {}

  template <class P>
  std::size_t arena_bytes() const {
    return loop_bytes(raw_size) + std::max(generator.arena_bytes(Lanes<P>::count),
                                           build_road_bytes<P>(plan, raw_size) + store_road_bytes(plan.capacity));
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, int env) const {
    std::uint32_t seed = job.seeds != nullptr ? static_cast<std::uint32_t>(job.seeds[env]) : job.first_seed + env;
    const Loop raw = take_loop(arena, raw_size);
    for (int attempt = 1;; ++attempt, seed += retry_seed_step) {
      generator(team, arena, seed, raw);
      Arena rest = arena;
      const Road road = build_road(team, rest, plan, seed, raw);
      // Retrying a loop that is over capacity would let the capacity choose a seed's track.
      if (road.status == TrackStatus::valid || road.status == TrackStatus::over_capacity ||
          attempt == plan.max_attempts) {
        store_road(team, rest, road, job.rows, env);
        team.single([&] {
          job.rows.seed[env] = static_cast<std::int32_t>(seed);
          job.rows.attempts[env] = attempt;
        });
        return;
      }
    }
  }
};

template <class ExecSpace, class Generator, class Mapping>
class FusedKernel final : public TrackKernel<ExecSpace> {
 public:
  FusedKernel(const ExecSpace& exec, const Settings& settings, int max_envs, Mapping mapping)
      : body_(settings),
        launcher_(exec, std::string("trackgen::generate::") + Generator::name, max_envs,
                  body_.template arena_bytes<typename Mapping::Pack>(), mapping) {
    // Without a job, this only makes Kokkos set up whatever the launch needs.
    launcher_.launch(exec, 0, nullptr, body_);
  }

  int capacity() const override { return body_.plan.capacity; }

  void launch(const ExecSpace& exec, const TrackJob& job) const override {
    MakeTrack<Generator> body = body_;
    body.job = job;
    launcher_.launch(exec, job.rows.num_envs, job.mask, body);
  }

 private:
  MakeTrack<Generator> body_;
  EnvLauncher<ExecSpace, Mapping> launcher_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
