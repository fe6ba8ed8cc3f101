#pragma once

// Which track an env gets, and all else that is drawn for an episode.

#include <trackgen/core/mask.hpp>
#include <trackgen/detail/core/random.hpp>
#include <trackgen/pipeline/seeds.hpp>

namespace trackgen::detail {

inline constexpr std::uint32_t retry_seed_step = 0x9E3779B9U;

enum class Draw : std::uint32_t { track, pipeline, start, obstacles };

// All that an episode's draws depend on.
struct Episode {
  std::uint32_t base = 0;
  std::uint32_t env = 0;  // among those of all ranks
  std::uint32_t number = 0;

  KOKKOS_FORCEINLINE_FUNCTION Episode next() const { return {base, env, number + 1}; }

  // Each part is hashed before the next is added, or runs of neighbours would share their draws.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t draw(Draw what) const {
    const std::uint32_t when = hash32(number + (static_cast<std::uint32_t>(what) + 1) * retry_seed_step);
    return hash32(hash32(hash32(env) ^ when) + base);
  }

  // The index of its track. A run begins with the env's own.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t track_in(TrackRange range) const {
    const std::uint32_t any = number == 0 ? env : draw(Draw::track);
    return range.count == 0 ? any : range.first + any % range.count;
  }
};

// The envs that are to get tracks, and their seeds.
struct TrackChoice {
  Selection mask;
  const Episode* present = nullptr;     // each env goes on to its next episode, or ...
  const std::int32_t* seeds = nullptr;  // ... begins a run from its own seed, or ...
  SeedRange run{};                      // ... from this
  TrackRange range{};
  std::uint32_t least_draw = 0;  // In a mix, a pipeline takes the episodes whose draw is between these.
  std::uint32_t greatest_draw = UINT32_MAX;

  KOKKOS_FORCEINLINE_FUNCTION Episode episode_of(int env) const {
    if (present != nullptr) return present[env].next();
    return seeds != nullptr ? Episode{static_cast<std::uint32_t>(seeds[env]), 0, 0}
                            : Episode{run.base, run.first + env, 0};
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_mixed() const { return least_draw > 0 || greatest_draw < UINT32_MAX; }
  KOKKOS_FORCEINLINE_FUNCTION bool is_everything() const { return mask.is_everything() && !is_mixed(); }

  KOKKOS_FORCEINLINE_FUNCTION bool has(int env) const {
    if (!mask.has(env)) return false;
    const std::uint32_t draw = is_mixed() ? episode_of(env).draw(Draw::pipeline) : 0;
    return draw >= least_draw && draw <= greatest_draw;
  }

  // Attempts count from 1.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t seed_of(int env, int attempt) const {
    const Episode episode = episode_of(env);
    const std::uint32_t retry = static_cast<std::uint32_t>(attempt - 1) * retry_seed_step;
    return seeds != nullptr ? episode.base + retry : hash32(hash32(episode.track_in(range) + retry) + episode.base);
  }
};

}  // namespace trackgen::detail
