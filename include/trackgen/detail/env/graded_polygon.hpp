#pragma once

#include <trackgen/detail/env/relax.hpp>
#include <trackgen/detail/env/resample.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A polygon whose edges are in proportion to the local design radius, so that relaxation works alike everywhere.
struct GradedPolygon {
  Loop polygon;
  relaxation::LocalScale scale;
};

inline constexpr int fewest_graded_points = 7;

constexpr std::size_t graded_polygon_bytes(int size) {
  return 3 * loop_bytes(size + fewest_graded_points) + Arena::bytes(size + 1) + walk_bytes;
}

// From a loop with edges of this length, shorter than any of its half-widths. The result stays in the arena.
template <class Team>
KOKKOS_FUNCTION GradedPolygon graded_polygon(const Team& team, Arena& arena, Loop even, float edge, Loop half_widths,
                                             float margin) {
  using P = typename Team::Pack;
  const int n = even.size;
  const Loop radii = take_loop(arena, n);
  const Span<float> at = arena.take<float>(n + 1);
  fill_packs(team, radii, [&](int i) TRACKGEN_INLINE_LAMBDA {
    return BasicVec2<P>{(1 + margin) * wider_side<P>(half_widths, i), 0.0F};
  });
  const float greatest_radius = team.broadcast([&] {
    // A sudden widening begins early, since neighbouring edges must be alike.
    const float taper = 0.2F * edge;
    float widest = 0;
    for (int pass = 0; pass < 4; ++pass) {
      for (int k = 0; k < n; ++k) {
        float& radius = radii.x[pass < 2 ? k : n - 1 - k];
        widest = radius = max(radius, widest - taper);
      }
      if (pass == 1) widest = 0;
    }
    double sum = 0;
    at[0] = 0;
    for (int i = 0; i < n; ++i) {
      sum += 2 * edge / (radii.x[i] + radii.x[i + 1 < n ? i + 1 : 0]);
      at[i + 1] = static_cast<float>(sum);
      widest = max(widest, radii.x[i]);
    }
    return widest;
  });
  close(team, radii);
  const ArcLengths in_radii{at, n, read_shared(team, at[n])};
  const int size = max(static_cast<int>(in_radii.perimeter / relaxation::spacing) + 1, int{fewest_graded_points});
  const GradedPolygon graded{take_loop(arena, size),
                             {take_loop(arena, size), in_radii.even_step(size), greatest_radius}};
  resample(team, arena, even, in_radii, graded.polygon);
  resample(team, arena, radii, in_radii, graded.scale.radii);
  return graded;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
