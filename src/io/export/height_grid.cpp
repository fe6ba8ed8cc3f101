#include "height_grid.hpp"

#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/track.hpp>

#include "query/terrain.hpp"

namespace trackgen::detail::exchange {

HeightGrid grid_around(const ExportCircuit& circuit, float resolution) {
  constexpr int most_nodes = 1 << 26;
  const auto [low, high] = circuit.bounds();
  const double verge = 2 * circuit.mean_width;
  const Xy size = high - low + Xy{2 * verge, 2 * verge};
  const double automatic = std::max(circuit.mean_width / 8, std::sqrt(2 * size.x * size.y / most_nodes));
  const double step = as_written(resolution > 0 ? resolution : static_cast<float>(automatic));
  const double columns = std::ceil(size.x / step) + 1;
  const double rows = std::ceil(size.y / step) + 1;
  if (columns * rows > most_nodes) {
    throw std::invalid_argument("terrain.resolution is " + shortest(step) + ", which gives " + shortest(columns) +
                                " x " + shortest(rows) + " nodes, and the limit is " + std::to_string(most_nodes) +
                                "; raise it");
  }
  return {as_stored(low - Xy{verge, verge}), step, static_cast<int>(columns), static_cast<int>(rows)};
}

HeightGrid baked_ground(const ExportCircuit& circuit, float resolution) {
  HeightGrid grid = grid_around(circuit, resolution);
  grid.heights.resize(grid.index(0, grid.rows));
  if (circuit.is_flat) return grid;

  // A track that the queries refuse is exported too.
  TrackRef track = *circuit.source;
  if (!is_drivable(track.status)) track.status = TrackStatus::crossing;
  track.length = static_cast<float>(std::min<double>(circuit.length, greatest_length));
  const MembraneSolver::Sizes sizes = MembraneSolver::sizes(grid.columns, grid.rows);
  std::vector<float> coarse(sizes.heights);
  std::vector<std::uint32_t> words(sizes.words);
  const auto step = static_cast<float>(grid.resolution);
  bake_terrain(ThreadTeam<HostPack>{}, TrackView(track), Lattice{in_floats({grid.origin})[0], {step, step}},
               MembraneSolver(grid.columns, grid.rows, grid.heights.data(), coarse.data(), words.data()));
  return grid;
}

}  // namespace trackgen::detail::exchange
