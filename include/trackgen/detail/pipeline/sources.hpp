#pragma once

#include <trackgen/detail/env/row.hpp>
#include <trackgen/detail/pipeline/build_road.hpp>
#include <trackgen/detail/pipeline/generator.hpp>
#include <trackgen/pipeline/env_inputs.hpp>

#include <string>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A source gives the fused kernel each attempt's raw centerline, in the caller's arena.

// Our own generators may give a finished curve in place of points.
template <class Generator, class = void>
inline constexpr bool gives_spiral_chain = false;
template <class Generator>
inline constexpr bool gives_spiral_chain<Generator, std::enable_if_t<Generator::draws_spiral_chain>> = true;

template <class Generator>
struct GeneratorSource {
  static constexpr bool draws_spiral_chain = gives_spiral_chain<Generator>;
  Generator generator;
  int raw_size;

  explicit GeneratorSource(const Settings& settings)
      : generator(load_parameters<ShapeParams>(settings, ""), own_parameters<Generator>(settings)),
        raw_size(load_parameters<ShapeParams>(settings, "").num_points) {}

  static bool has_widths() { return false; }
  double length_limit() const { return generator.length_limit(); }
  std::size_t arena_bytes() const { return loop_bytes(raw_size) + generator.arena_bytes(); }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Centerline draw(const Team& team, Arena& arena, std::uint32_t seed, int /*env*/) const {
    const Loop raw = take_loop(arena, raw_size);
    generator(team, arena, seed, raw);
    return {TrackStatus::valid, raw};
  }
};

// Rows in memory: the caller's own centerlines, or what a sequence of ops has made.
struct RowSource {
  static constexpr bool draws_spiral_chain = false;
  const Vec2* points;
  const std::int32_t* counts;
  const float* left;
  const float* right;
  int raw_size;
  float max_length;

  explicit RowSource(const CenterlineArrays& lines)
      : points(lines.points.data),
        counts(lines.count.data),
        left(lines.left.values.data),
        right(lines.right.data),
        raw_size(lines.stride),
        max_length(static_cast<float>(lines.max_length)) {}

  bool has_widths() const { return left != nullptr; }
  double length_limit() const { return max_length; }
  std::size_t arena_bytes() const { return 2 * loop_bytes(raw_size); }

  template <class Team>
  KOKKOS_FUNCTION Centerline draw(const Team& team, Arena& arena, std::uint32_t /*seed*/, int env) const {
    const std::size_t first = static_cast<std::size_t>(env) * raw_size;
    const int count =
        counts != nullptr ? min(max(counts[env], 0), raw_size) : count_finite(team, {points + first, raw_size});
    const Row<const Vec2> row(points + first, count);
    if (count < 3 || count_finite(team, row) < count) return {TrackStatus::no_centerline};
    Centerline line{TrackStatus::valid, take_loop(arena, count)};
    copy(team, row, line.raw);
    if (left != nullptr) {
      line.half_widths = take_loop(arena, count);
      fill_points(team, line.half_widths, [&](int i) TRACKGEN_INLINE_LAMBDA {
        return Vec2{finite_or_zero(left[first + i]), finite_or_zero(right[first + i])};
      });
    }
    return line;
  }
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
