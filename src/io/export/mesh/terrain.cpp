#include "terrain.hpp"

#include <stdexcept>

namespace trackgen::detail::exchange::mesh {
namespace {

// A rectangle of the grid, by its outermost nodes.
struct Tile {
  int west;
  int south;
  int east;
  int north;
};

void require_room_for(std::size_t triangles) {
  if (triangles <= most_triangles) return;
  throw std::invalid_argument("the terrain would have more than " + std::to_string(most_triangles) +
                              " triangles; raise mesh.tolerance or terrain.resolution, or set mesh.terrain=false");
}

Point middle_of(const HeightGrid& ground, Tile tile) {
  const auto row = [&](int y) { return double{ground.at(tile.west, y)} + ground.at(tile.east, y); };
  return {mix(ground.node(tile.west, tile.south), ground.node(tile.east, tile.north), 0.5),
          (row(tile.south) + row(tile.north)) / 4};
}

bool is_near_a_plane(const HeightGrid& ground, Tile tile, double within) {
  const double middle = middle_of(ground, tile).z;
  const double rising = double{ground.at(tile.east, tile.north)} - ground.at(tile.west, tile.south);
  const double falling = double{ground.at(tile.east, tile.south)} - ground.at(tile.west, tile.north);
  const Xy slope{(rising + falling) / (2 * (tile.east - tile.west)),
                 (rising - falling) / (2 * (tile.north - tile.south))};
  for (int y = tile.south; y <= tile.north; ++y) {
    for (int x = tile.west; x <= tile.east; ++x) {
      const Xy offset{x - (tile.west + tile.east) / 2.0, y - (tile.south + tile.north) / 2.0};
      if (std::abs(ground.at(x, y) - middle - dot(slope, offset)) > within) return false;
    }
  }
  return true;
}

std::vector<Tile> even_tiles(const HeightGrid& ground, double within) {
  std::vector<Tile> tiles;
  for (std::vector<Tile> pending{{0, 0, ground.columns - 1, ground.rows - 1}}; !pending.empty();) {
    Tile tile = pending.back();
    pending.pop_back();
    const int width = tile.east - tile.west;
    const int depth = tile.north - tile.south;
    if (width * depth == 1 || is_near_a_plane(ground, tile, within)) {
      tiles.push_back(tile);
      require_room_for(2 * tiles.size());
      continue;
    }
    Tile other = tile;
    if (width > depth) {
      tile.east = other.west = tile.west + width / 2;
    } else {
      tile.north = other.south = tile.south + depth / 2;
    }
    pending.insert(pending.end(), {other, tile});
  }
  return tiles;
}

}  // namespace

Part simplified_terrain(const HeightGrid& ground, double tolerance) {
  // The grid and the triangles may be on opposite sides of a tile's plane.
  const std::vector<Tile> tiles = even_tiles(ground, tolerance / 2);
  std::vector<bool> is_corner(ground.heights.size());
  for (const Tile tile : tiles) {
    for (const int y : {tile.south, tile.north})
      is_corner[ground.index(tile.west, y)] = is_corner[ground.index(tile.east, y)] = true;
  }
  Part part{"terrain", terrain_colour};
  std::vector<std::size_t> nodes;  // of the vertices, ascending
  for (int y = 0; y < ground.rows; ++y) {
    for (int x = 0; x < ground.columns; ++x) {
      if (!is_corner[ground.index(x, y)]) continue;
      nodes.push_back(ground.index(x, y));
      part.add_vertex({ground.node(x, y), ground.at(x, y)});
    }
  }

  std::vector<std::uint32_t> rim;  // a tile's own corners, and those of its smaller neighbours
  const auto pass = [&](int x, int y) {
    if (!is_corner[ground.index(x, y)]) return;
    rim.push_back(
        static_cast<std::uint32_t>(std::lower_bound(nodes.begin(), nodes.end(), ground.index(x, y)) - nodes.begin()));
  };
  for (const Tile tile : tiles) {
    rim.clear();
    for (int x = tile.west; x < tile.east; ++x) pass(x, tile.south);
    for (int y = tile.south; y < tile.north; ++y) pass(tile.east, y);
    for (int x = tile.east; x > tile.west; --x) pass(x, tile.north);
    for (int y = tile.north; y > tile.south; --y) pass(tile.west, y);
    if (rim.size() == 4) {
      part.faces.insert(part.faces.end(), {{rim[0], rim[1], rim[2]}, {rim[0], rim[2], rim[3]}});
      continue;
    }
    const std::uint32_t hub = part.add_vertex(middle_of(ground, tile));
    for (std::size_t k = 0; k < rim.size(); ++k) part.faces.push_back({hub, rim[k], rim[(k + 1) % rim.size()]});
  }
  require_room_for(part.faces.size());
  return part;
}

}  // namespace trackgen::detail::exchange::mesh
