#pragma once

// Where a generator is a chain of dependent steps, a CPU takes those steps for the first attempts of several envs at
// once, with an env in each lane. Such a generator has:
//
//   int head_start_floats() const                           for all of them, or 0 to do without
//   void start_ahead(team, arena, seeds, Span<float> out)   for head_start_envs seeds; `arena` has its arena_bytes()
//   operator()(team, arena, seed, out, HeadStart)           which gives the same loop with and without one

#include <trackgen/detail/core/scalar_pack.hpp>

#include <type_traits>

namespace trackgen::detail {

inline constexpr int head_start_envs = max_lanes;

struct HeadStart {
  Span<float> all{};
  int index = -1;  // of the env's seed

  KOKKOS_FORCEINLINE_FUNCTION bool is_given() const { return index >= 0; }
};

template <class Generator, class = void>
inline constexpr bool starts_ahead = false;
template <class Generator>
inline constexpr bool starts_ahead<Generator, std::void_t<decltype(std::declval<Generator&>().head_start_floats())>> =
    true;

}  // namespace trackgen::detail
