#include <trackgen/detail/core/text.hpp>
#include <trackgen/ops/batched.hpp>

#include "ops/element_kernels.hpp"
#include "ops/geometry_kernels.hpp"
#include "ops/resample_kernels.hpp"
#include "ops/sampling_kernels.hpp"

TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_OPS)

namespace trackgen::ops {

GridCells grid_cells(double min_point_distance) {
  // Below this, the number of cells does not fit an int.
  constexpr double least = 0.5 / INT_MAX;
  if (!std::isfinite(min_point_distance) || min_point_distance < least || min_point_distance > 0.5) {
    detail::Check("trackgen::ops::grid_cells")
        .fail("min_point_distance is " + detail::shortest(min_point_distance), "2.4e-10 to 0.5");
  }
  const detail::Grid grid = detail::grid_cells(min_point_distance);
  return {grid.cells, grid.cell_size};
}

}  // namespace trackgen::ops
