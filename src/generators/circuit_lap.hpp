#pragma once

// From a circuit's layout to its lap: each vertex becomes a clothoid, an arc and a clothoid, and what is left of each
// edge is a straight. Lengths are in laps.

#include <trackgen/detail/env/spirals.hpp>

#include "compat/batched_lu.hpp"
#include "generators/circuit_layout.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {
namespace circuit {

// A bend with a radius above this counts as straight, as it does in the shape statistics.
inline constexpr float straight_radius = 0.1F;

template <class Team>
class Lap {
 public:
  static constexpr int arrays = 9;
  static constexpr std::size_t bytes(int vertices) { return arrays * Arena::bytes(vertices); }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int pieces(int vertices) { return 4 * vertices + 1; }

  KOKKOS_FORCEINLINE_FUNCTION Lap(const Team& team, Arena& arena, const Brief& brief, const Layout<Team>& layout)
      : team_(team),
        brief_(brief),
        polygon_(layout.polygon()),
        joins_(layout.joins()),
        memory_(arena.take<float>(arrays * polygon_.size)) {}

  // Whether the result meets the brief.
  KOKKOS_FUNCTION bool fit(RandomStream& random) {
    if (!shape_corners(random)) return false;
    zoom_ = team_.broadcast([&] {
      const float found = size_corners();
      return close_lap() && main_straight_is_longest() ? found : 0.0F;
    });
    return zoom_ > 0;
  }

  // Starts on the main straight, is turned at random, and lies around the origin.
  KOKKOS_FUNCTION SpiralChain chain(Arena& arena, RandomStream& random, float lap_length) const {
    const float before_line = random.between(0.4F, 0.6F) * straight(0);
    const float turned = pi * random.symmetric();
    const Vec2 ahead = unit(polygon_.edge(0));
    const Vec2 line =
        zoom_ * (polygon_.at(0) - centroid(team_, polygon_)) + (radius(0) * exit_reach(0) + before_line) * ahead;
    const int size = pieces(polygon_.size);
    return join_spirals(
        team_, arena, size, seen_along(direction(turned), line), angle_of(ahead) - turned, lap_length,
        [&](int k) TRACKGEN_INLINE_LAMBDA -> SpiralStart {
          if (k == 0 || k == size - 1) return {k == 0 ? straight(0) - before_line : before_line, 0};
          if (k % 4 == 0) return {straight(k / 4), 0};
          const int i = next(k / 4);
          const float arc = abs(turn(i)) * radius(i);
          if (k % 4 == 1) return {2 * entry(i) * arc, 0};
          return {(k % 4 == 2 ? 1 - entry(i) - exit(i) : 2 * exit(i)) * arc, (turn(i) > 0 ? 1.0F : -1.0F) / radius(i)};
        });
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION float& value(int array, int i) const { return memory_[arrays * i + array]; }
  KOKKOS_FORCEINLINE_FUNCTION float& turn(int i) const { return value(0, i); }
  // The shares of the turn that the two clothoids make.
  KOKKOS_FORCEINLINE_FUNCTION float& entry(int i) const { return value(1, i); }
  KOKKOS_FORCEINLINE_FUNCTION float& exit(int i) const { return value(2, i); }
  // How far the corner reaches along the edges before and after its vertex, in radii.
  KOKKOS_FORCEINLINE_FUNCTION float& entry_reach(int i) const { return value(3, i); }
  KOKKOS_FORCEINLINE_FUNCTION float& exit_reach(int i) const { return value(4, i); }
  // The radius that the corner would like.
  KOKKOS_FORCEINLINE_FUNCTION float& wish(int i) const { return value(5, i); }
  KOKKOS_FORCEINLINE_FUNCTION float& radius(int i) const { return value(6, i); }
  // After corner i, and how readily it changes.
  KOKKOS_FORCEINLINE_FUNCTION float& straight(int i) const { return value(7, i); }
  KOKKOS_FORCEINLINE_FUNCTION float& give(int i) const { return value(8, i); }

  KOKKOS_FORCEINLINE_FUNCTION int next(int i) const { return i + 1 < polygon_.size ? i + 1 : 0; }
  KOKKOS_FORCEINLINE_FUNCTION float corner_length(int i) const {
    return radius(i) * abs(turn(i)) * (1 + entry(i) + exit(i));
  }
  KOKKOS_FORCEINLINE_FUNCTION int previous(int i) const { return (i > 0 ? i : polygon_.size) - 1; }
  // Whether vertex i is one corner with the next, and whether it is with either neighbour.
  KOKKOS_FORCEINLINE_FUNCTION bool joins(int i) const { return joins_[i] > 0; }
  KOKKOS_FORCEINLINE_FUNCTION bool is_joined(int i) const { return joins(i) || joins(previous(i)); }
  KOKKOS_FORCEINLINE_FUNCTION float least_straight(int i) const {
    return turn(i) * turn(next(i)) > 0 && !joins(i) ? link : 0;
  }
  KOKKOS_FORCEINLINE_FUNCTION float reaches(int i) const {
    return radius(i) * exit_reach(i) + radius(next(i)) * entry_reach(next(i));
  }

  // The part of a clothoid that is mild enough to count as straight.
  KOKKOS_FORCEINLINE_FUNCTION float tail(int i, float share) const {
    return 2 * share * abs(turn(i)) * radius(i) * min(radius(i) / straight_radius, 1.0F);
  }
  KOKKOS_FORCEINLINE_FUNCTION float tails(int i) const { return tail(i, exit(i)) + tail(next(i), entry(next(i))); }

  // Returns whether a single vertex is left to have the tightest radius.
  KOKKOS_FUNCTION bool shape_corners(RandomStream& random) const {
    // With few corners or short straights, the corners must take up more of the lap.
    const auto corners = static_cast<float>(brief_.corners);
    const float flow = random.between(0.8F, 1.5F) * max(sqrt(16 / corners), 1.6F / (corners * brief_.straight));
    const std::uint32_t key = random.state();
    const float sharpest = team_.reduce(Max{}, polygon_.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
      return is_joined(i) ? 0 : abs(turn_at<float>(polygon_, i));
    });
    team_.for_each(polygon_.size, [&](int i) {
      RandomStream own(key, 1, i);
      turn(i) = turn_at<float>(polygon_, i);
      const float angle = abs(turn(i));
      const float easing = angle <= sharpest_kink ? 0.25F : 1;
      entry(i) = joins(previous(i)) ? 0 : easing * own.between(0.2F, 0.45F);
      exit(i) = joins(i) ? 0 : easing * own.between(0.2F, 0.45F);
      Vec2 way{0, 0};
      float heading = 0;
      TRACKGEN_GPU_UNROLL(1)
      for (int k = 0; k < 3; ++k) {
        const float share = k == 0 ? 2 * entry(i) : k == 1 ? 1 - entry(i) - exit(i) : 2 * exit(i);
        const Spiral<float> piece{heading, share * angle, k > 0 ? 1.0F : 0.0F, k < 2 ? 1.0F : 0.0F};
        way = way + piece.way_to(1);
        heading = piece.heading_at(1);
      }
      const Vec2 out = direction(angle);
      exit_reach(i) = way.y / out.y;
      entry_reach(i) = way.x - exit_reach(i) * out.x;
      // Some corners are slow, most are short, and a few are long sweepers. The sharpest is the tightest.
      const float u = own.uniform();
      const float reach = flow * (0.014F + 0.025F * u * u);
      const float wanted = angle <= sharpest_kink ? 0.2F + 0.27F * u
                           : own.uniform() < (angle < 2 ? 0.27F : 0.1F)
                               ? (1 + 0.3F * u) * brief_.radius
                               : min(reach / (0.85F + 0.06F * angle), widest_radius);
      wish(i) = is_joined(i) || angle == sharpest ? 0 : max(wanted, 1.1F * brief_.radius);
    });
    return sharpest >= mildest_corner;
  }

  // A joined pair has the radius that fills its edge.
  KOKKOS_FORCEINLINE_FUNCTION float least_radius(int i, float zoom) const {
    if (!is_joined(i)) return brief_.radius;
    const int first = joins(i) ? i : previous(i);
    return max(zoom * length(polygon_.edge(first)) / (exit_reach(first) + entry_reach(next(first))), brief_.radius);
  }

  // Two corners share the edge between them. Returns the polygon's scale at which the lap has about its length.
  KOKKOS_FUNCTION float size_corners() const {
    float zoom = 1;
    TRACKGEN_GPU_UNROLL(1)
    for (int round = 0;; ++round) {
      float cap = 0;
      const auto lacking = [&](int i) TRACKGEN_INLINE_LAMBDA { return max(min(wish(i), cap) - radius(i), 0.0F); };
      const auto granted = [&](int i) TRACKGEN_INLINE_LAMBDA {
        const int j = next(i);
        const float kept = i == 0 ? 0.85F * brief_.straight : least_straight(i);
        const float spare = zoom * length(polygon_.edge(i)) - kept - reaches(i);
        return clamp(spare / max(lacking(i) * exit_reach(i) + lacking(j) * entry_reach(j), 1e-9F), 0, 1);
      };
      for (int i = 0; i < polygon_.size; ++i) radius(i) = least_radius(i, zoom);
      // Corners come before kinks. What one cannot use of an edge, because its other is short, goes to its neighbour.
      TRACKGEN_GPU_UNROLL(1)
      for (int pass = 0; pass < 3; ++pass) {
        cap = pass < 2 ? 1.5F * straight_radius : 1;
        for (int i = 0; i < polygon_.size; ++i) give(i) = granted(i);
        for (int i = 0; i < polygon_.size; ++i) radius(i) += lacking(i) * min(give(previous(i)), give(i));
      }
      float perimeter = 0;
      float lap = 0;
      for (int i = 0; i < polygon_.size; ++i) {
        perimeter += length(polygon_.edge(i));
        straight(i) = joins(i) ? 0 : zoom * length(polygon_.edge(i)) - reaches(i);
        lap += straight(i) + corner_length(i);
      }
      if (round == 2) return zoom;
      zoom += (1 - lap) / perimeter;
    }
  }

  // Brings the straights within their bounds, which opens the lap, and closes it again at its exact length by the
  // least change to the others. That is three equations, in Lagrange's multipliers.
  KOKKOS_FUNCTION bool close_lap() const {
    const float main = clamp(straight(0) + tails(0), brief_.least_straight, brief_.most_straight);
    straight(0) = main - tails(0);
    if (straight(0) < 0.5F * main) return false;
    for (int i = 0; i < polygon_.size; ++i) give(i) = i == 0 ? 0 : max(straight(i) - least_straight(i), 0.0F);
    TRACKGEN_GPU_UNROLL(1)
    for (int round = 0; round < 6; ++round) {
      double matrix[9] = {1e-9, 0, 0, 0, 1e-9, 0, 0, 0, 1e-9};
      double missing[3] = {0, 0, 1};
      for (int i = 0; i < polygon_.size; ++i) {
        const float bounded = max(min(straight(i), 0.95F * main - tails(i)), least_straight(i));
        if (i > 0 && bounded != straight(i)) {
          straight(i) = bounded;
          give(i) = 0;
        }
        const Vec2 ahead = unit(polygon_.edge(i));
        const double row[3] = {ahead.x, ahead.y, 1};
        for (int k = 0; k < 9; ++k) matrix[k] += give(i) * row[k / 3] * row[k % 3];
        for (int k = 0; k < 2; ++k) missing[k] -= row[k] * (straight(i) + reaches(i));
        missing[2] -= straight(i) + corner_length(i);
      }
      if (missing[0] * missing[0] + missing[1] * missing[1] + missing[2] * missing[2] < 1e-13) return true;
      solve_in_place(matrix, missing);
      for (int i = 0; i < polygon_.size; ++i) {
        const Vec2 ahead = unit(polygon_.edge(i));
        const double change = ahead.x * missing[0] + ahead.y * missing[1] + missing[2];
        // A greater one would be another layout, and one that nobody has checked.
        if (give(i) > 0 && change * change > 0.1) return false;
        straight(i) += static_cast<float>(give(i) * change);
      }
    }
    return false;
  }

  // A kink does not end a straight.
  KOKKOS_FUNCTION bool main_straight_is_longest() const {
    float run = 0;
    for (int i = 1; i < polygon_.size; ++i) {
      const bool goes_on = abs(turn(i)) <= sharpest_kink || radius(i) > 0.9F * straight_radius;
      run = goes_on ? run + corner_length(i) - tail(i, entry(i)) - tail(i, exit(i)) : 0;
      run += straight(i) + tails(i);
      if (run > 0.96F * (straight(0) + tails(0))) return false;
    }
    return true;
  }

  const Team& team_;
  const Brief& brief_;
  Loop polygon_;
  Span<float> joins_;
  Span<float> memory_;
  float zoom_ = 1;
};

}  // namespace circuit
}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
