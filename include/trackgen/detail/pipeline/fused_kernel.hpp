#pragma once

#include <trackgen/detail/exec/env_launcher.hpp>
#include <trackgen/detail/pipeline/sources.hpp>
#include <trackgen/detail/pipeline/store_road.hpp>
#include <trackgen/pipeline/pipeline.hpp>

#include <string>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

inline constexpr std::uint32_t retry_seed_step = 0x9E3779B9U;

// One env's whole way from its seed to its row, retries included.
template <class Source>
struct MakeTrack {
  Source source;
  RoadPlanner planner;
  TrackJob job;

  MakeTrack(const Source& from, const Settings& settings, const EnvArrays& inputs = {})
      : source(from), planner(load_parameters<RoadParams>(settings, ""), source.length_limit(), inputs) {}

  template <class P>
  std::size_t arena_bytes() const {
    const RoadPlan plan = planner.largest_plan();
    return source.arena_bytes() +
           build_road_bytes<P>(plan, source.raw_size, source.has_widths() || plan.profile.is_set()) +
           store_road_bytes(plan.capacity);
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Arena arena, int env) const {
    std::uint32_t seed = job.seed_of(env);
    for (int attempt = max(job.round, 1);; ++attempt, seed += retry_seed_step) {
      Arena rest = arena;
      const Road road = try_seed(team, rest, seed, env);
      // Retrying a loop that is over capacity would let the capacity choose a seed's track.
      const bool final = road.status == TrackStatus::valid || road.status == TrackStatus::over_capacity ||
                         road.status == TrackStatus::out_of_bounds || attempt == planner.params.max_attempts;
      if (final) {
        store_road(team, rest, road, job.rows, env);
        team.single([&] {
          job.rows.seed[env] = static_cast<std::int32_t>(seed);
          job.rows.attempts[env] = attempt;
          if (job.round > 0) job.pending[env] = 0;
        });
      }
      if (final || job.round > 0) return;
    }
  }

 private:
  // Drawn from the attempt's seed, so that the stored seed alone makes the track again.
  KOKKOS_FORCEINLINE_FUNCTION static float value_of(EnvParameter parameter, int env, std::uint32_t seed,
                                                    std::uint32_t offset) {
    if (parameter.values != nullptr) return parameter.values[env];
    return min(parameter.lo + RandomStream(seed, 7331, offset).uniform() * (parameter.hi - parameter.lo), parameter.hi);
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Road try_seed(const Team& team, Arena& arena, std::uint32_t seed, int env) const {
    const float size = clamp_size(value_of(planner.size, env, seed, 59));
    const float half_width = value_of(planner.half_width, env, seed, 0x80000043U);
    if (!(is_finite(size) && is_finite(half_width) && planner.size.allows(size) &&
          planner.half_width.allows(half_width))) {
      return {TrackStatus::out_of_bounds};
    }
    if constexpr (Source::draws_spiral_chain) {
      const RoadPlan plan = planner.plan(size, half_width);
      const SpiralChain curve = source.generator(team, arena, seed, size, plan.design_radius * plan.profile.widest());
      return build_road(team, arena, plan, seed, curve);
    } else {
      return try_points(team, arena, seed, source.draw(team, arena, seed, env), size, half_width);
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Road try_points(const Team& team, Arena& arena, std::uint32_t seed,
                                              const Centerline& line, float size, float half_width) const {
    using P = typename Team::Pack;
    if (line.status != TrackStatus::valid) return {line.status};
    if (size != 1)
      fill_packs(team, line.raw, [&](int i) TRACKGEN_INLINE_LAMBDA { return P(size) * line.raw.template at<P>(i); });
    RoadPlan plan = planner.plan(size, half_width);
    if (const Loop sides = line.half_widths; sides.size > 0) {
      const auto extreme = [&](auto op) {
        return reduce_packs(team, op, sides.size,
                            [&](int i) { return decltype(op)::join(sides.at<P>(i).x, sides.at<P>(i).y); });
      };
      // The spacing goes by the widest place.
      plan = planner.plan(size, extreme(Max{}));
      plan.narrowest = reduce_packs(team, Min{}, sides.size, [&](int i) { return wider_side<P>(sides, i); });
      if (!planner.half_width.allows(extreme(Min{})) || !planner.half_width.allows(plan.half_width))
        return {TrackStatus::out_of_bounds};
    }
    return build_road(team, arena, plan, seed, line);
  }
};

template <class ExecSpace, class Source, class Mapping = QueueMapping<ExecSpace>>
class FusedKernel final : public TrackKernel<ExecSpace> {
  static_assert(!TRACKGEN_HAS_FAST_MATH || sizeof(Source) == 0,
                "trackgen: a generator's source file must not use fast maths, which breaks the validity checks");

 public:
  FusedKernel(const ExecSpace& exec, const std::string& name, const MakeTrack<Source>& body, int max_envs,
              Mapping mapping = {})
      : body_(body),
        launcher_(exec, "trackgen::generate::" + name, max_envs, body_.template arena_bytes<HostPack>(), mapping) {
    // Without a job, this only makes Kokkos set up whatever the launch needs.
    launcher_.launch(exec, 0, nullptr, body_);
  }

  int capacity() const override { return body_.planner.params.capacity; }

  void launch(const ExecSpace& exec, const TrackJob& job) override {
    body_.job = job;
    launcher_.launch(exec, job.rows.num_envs, job.mask, body_);
  }

 private:
  MakeTrack<Source> body_;
  EnvLauncher<ExecSpace, Mapping> launcher_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
