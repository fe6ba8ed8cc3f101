#pragma once

// A grid of heights, some of which are held. The rest relax until each is near the mean of its four neighbours.

#include <trackgen/detail/core/math.hpp>
#include <trackgen/detail/exec/team.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Node (x, y) is element y * width + x. A row of `held` has a bit for each of its nodes, and its own words.
struct Membrane {
  int width;
  int height;
  float* heights;
  std::uint32_t* held;

  KOKKOS_FORCEINLINE_FUNCTION int words() const { return divide_up(width, 32); }
  KOKKOS_FORCEINLINE_FUNCTION Span<float> row(int y) const {
    return {heights + static_cast<std::ptrdiff_t>(y) * width, width};
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t& word(int x, int y) const { return held[y * words() + x / 32]; }
  KOKKOS_FORCEINLINE_FUNCTION bool holds(int x, int y) const { return (word(x, y) >> x % 32 & 1) != 0; }

  KOKKOS_FORCEINLINE_FUNCTION void hold(int x, int y, float value) const {
    word(x, y) |= 1U << x % 32;
    row(y)[x] = value;
  }

  KOKKOS_FORCEINLINE_FUNCTION void release_row(int y) const {
    for (int x = 0; x < width; x += 32) word(x, y) = 0;
    for (int x = 0; x < width; ++x) row(y)[x] = 0;
  }
};

// Sweeps alone would take as many rounds as the grid has nodes. So each grid begins from the solution on one with half
// as many nodes each way, and its sweeps only mend the detail.
class MembraneSolver {
 public:
  // The elements of the two working arrays.
  struct Sizes {
    std::size_t heights = 0;
    std::size_t words = 0;
  };

  KOKKOS_FORCEINLINE_FUNCTION static Sizes sizes(int width, int height, int levels = INT32_MAX) {
    Sizes sum;
    for (int level = 0; level < levels; ++level, width = (width + 1) / 2, height = (height + 1) / 2) {
      if (level > 0) sum.heights += static_cast<std::size_t>(width) * height;
      sum.words += static_cast<std::size_t>(divide_up(width, 32)) * height;
      if (width == 1 && height == 1) break;
    }
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION MembraneSolver(int width, int height, float* heights, float* coarse, std::uint32_t* words)
      : finest_{width, height, heights, words}, coarse_(coarse) {}

  KOKKOS_FORCEINLINE_FUNCTION const Membrane& finest() const { return finest_; }

  template <class Team>
  KOKKOS_FUNCTION void solve(const Team& team) const {
    int top = 0;
    TRACKGEN_GPU_UNROLL(1)
    for (; level(top).width > 1 || level(top).height > 1; ++top) coarsen(team, level(top), level(top + 1));
    TRACKGEN_GPU_UNROLL(1)
    for (int k = top - 1; k >= 0; --k) {
      const Membrane grid = level(k);
      refine(team, level(k + 1), grid);
      TRACKGEN_GPU_UNROLL(1)
      for (int half_sweep = 0; half_sweep < 2 * sweeps; ++half_sweep)
        relax(team, grid, half_sweep % 2, half_sweep < 2 * sweeps - 8 ? 1.7F : 1);
    }
  }

 private:
  // All but the last four overshoot, which spreads a correction faster.
  static constexpr int sweeps = 16;

  KOKKOS_FORCEINLINE_FUNCTION Membrane level(int k) const {
    if (k == 0) return finest_;
    const Sizes before = sizes(finest_.width, finest_.height, k);
    return {divide_up(finest_.width, 1 << k), divide_up(finest_.height, 1 << k), coarse_ + before.heights,
            finest_.held + before.words};
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void coarsen(const Team& team, Membrane fine, Membrane coarse) {
    team.for_each(coarse.height, [&](int y) {
      coarse.release_row(y);
      for (int x = 0; x < coarse.width; ++x) {
        float sum = 0;
        float count = 0;
        for (int k = 0; k < 4; ++k) {
          const int column = min(2 * x + k % 2, fine.width - 1);
          const int row = min(2 * y + k / 2, fine.height - 1);
          if (!fine.holds(column, row)) continue;
          sum += fine.row(row)[column];
          ++count;
        }
        if (count > 0) coarse.hold(x, y, sum / count);
      }
    });
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void refine(const Team& team, Membrane coarse, Membrane fine) {
    const auto beside = [](int i, int size) { return min(max(i / 2 + (i % 2 == 0 ? -1 : 1), 0), size - 1); };
    team.for_each(fine.height, [&](int y) {
      const Span<float> near = coarse.row(y / 2);
      const Span<float> far = coarse.row(beside(y, coarse.height));
      const auto column = [&](int x) TRACKGEN_INLINE_LAMBDA { return near[x] + 0.25F * (far[x] - near[x]); };
      for (int x = 0; x < fine.width; ++x) {
        if (!fine.holds(x, y))
          fine.row(y)[x] = column(x / 2) + 0.25F * (column(beside(x, coarse.width)) - column(x / 2));
      }
    });
  }

  // The nodes of one colour of a chessboard, which depend only on the other colour. The rim is its own neighbour.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void relax(const Team& team, Membrane grid, int colour, float share) {
    using P = typename Team::Pack;
    constexpr int lanes = Lanes<P>::count;
    // Down a band of rows, since a load that overlaps half of the last store would stall.
    const int across = divide_up(grid.width, lanes);
    const int band = lanes > 1 ? 8 : 1;
    team.for_each(across * divide_up(grid.height, band), [&](int item) TRACKGEN_INLINE_LAMBDA {
      const int x = item % across * lanes;
      for (int y = item / across * band, end = min(y + band, grid.height); y < end; ++y) {
        const std::uint32_t of_colour = (x + y) % 2 == colour ? 0x5555U : 0xAAAAU;
        const std::uint32_t moving = of_colour & ~(grid.word(x, y) >> x % 32) & ((1U << lanes) - 1);
        if (moving == 0) continue;
        const auto at = [&](int column, int row) TRACKGEN_INLINE_LAMBDA {
          const Span<float> nodes = grid.row(min(max(row, 0), grid.height - 1));
          if (column >= 0 && column + lanes <= grid.width) return load<P>(nodes, column);
          return Lanes<P>::make([&](int lane) { return nodes[min(max(column + lane, 0), grid.width - 1)]; });
        };
        const P own = at(x, y);
        const P mean = 0.25F * ((at(x - 1, y) + at(x + 1, y)) + (at(x, y - 1) + at(x, y + 1)));
        store_before(grid.row(y), x, grid.width, select(Lanes<P>::mask(moving), own + share * (mean - own), own));
      }
    });
  }

  Membrane finest_;
  float* coarse_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
