#pragma once

#include <trackgen/detail/env/corners.hpp>
#include <trackgen/pipeline/shape_params.hpp>

#include <string>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The random polygon behind bezier and hull.
class CornerPolygon {
 public:
  struct Params {
    int min_num_points = 9;
    int max_num_points = 13;
    double min_point_distance = 0.05;

    void describe(const Parameters& p) {
      p.number("min_num_points", min_num_points, {2, 256}, "fewest corners");
      p.number("max_num_points", max_num_points, {2, 256}, "most corners");
      p.number("min_point_distance", min_point_distance, {0.001, 0.5}, "half the cell size of the corners' grid");
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION explicit CornerPolygon(const Params& params)
      : fewest_(params.min_num_points), most_(params.max_num_points), grid_(grid_cells(params.min_point_distance)) {}

  void check(const std::string& table) const {
    require_at_most(table + ".min_num_points", fewest_, table + ".max_num_points", most_);
  }

  int most_corners() const { return most_; }
  double length_limit() const { return 8 + 0.75 * most_; }
  std::size_t arena_bytes() const { return 2 * loop_bytes(most_) + 2 * Arena::bytes(most_); }

  // The result stays in the caller's arena.
  template <class Team>
  KOKKOS_FUNCTION Loop operator()(const Team& team, Arena& arena, RandomStream counts, RandomStream points,
                                  float scale) const {
    const Loop corners = take_loop(arena, sample_count(counts, fewest_, most_));
    Arena rest = arena;
    const Loop unsorted = take_loop(rest, corners.size);
    sample_grid_points(team, points, grid_, scale, 1, rest.take<int>(corners.size), unsorted);
    angle_sort(team, unsorted, rest.take<float>(corners.size), corners);
    return corners;
  }

 private:
  int fewest_;
  int most_;
  Grid grid_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
