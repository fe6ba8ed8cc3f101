// The ground as an array for NumPy, and where it lies.

#include "binary.hpp"
#include "formats.hpp"
#include "height_grid.hpp"

#include <nlohmann/json.hpp>

namespace trackgen::detail::exchange {

ExportedFiles write_heightfield(const ExportCircuit& circuit, const ExportOptions& options) {
  const HeightGrid ground = baked_ground(circuit, options.terrain_resolution);
  const Xy origin = ground.origin + circuit.shift;
  const nlohmann::ordered_json place{{"origin", {origin.x, origin.y}}, {"resolution", ground.resolution}};
  ExportedFiles files{{circuit.stem + ".npy", npy_header<float>(ground.rows, ground.columns)},
                      {circuit.stem + ".json", place.dump() + '\n'}};
  for (const float height : ground.heights) append_binary(files[0].bytes, height);
  return files;
}

}  // namespace trackgen::detail::exchange
