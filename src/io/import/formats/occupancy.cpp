// The road of a map is a ring of free pixels. Its centerline is as far from the inner wall as from the outer one, which
// passes by alcoves and dead ends, and its widths reach to the nearest walls. All is in pixels, with y up, until the
// end.

#include "occupancy.hpp"

#include "io/import/lap.hpp"
#include "io/import/point_tree.hpp"

#include <map>
#include <unordered_map>

namespace trackgen::detail::exchange {
namespace {

constexpr std::size_t most_wall_pixels = most_points;

// The middles of the pixels' sides round a region, which is kept on the left. It begins on the left side of the pixel
// (x, y), going down if that pixel is inside and else up. visit(x, y) gets each upright side, by the pixel to its
// right.
template <class IsInside, class Visit>
std::vector<Xy> outline_from(int x, int y, IsInside is_inside, Visit visit) {
  int dx = 0;
  int dy = is_inside(x, y) ? -1 : 1;
  y += dy < 0 ? 1 : 0;
  const auto start = std::tuple(x, y, dx, dy);
  std::vector<Xy> points;
  do {
    if (points.size() == most_wall_pixels) refuse_file("its walls are longer than the limit of 4000000 pixels");
    points.push_back({x + dx / 2.0, y + dy / 2.0});
    if (dx == 0) visit(x, dy < 0 ? y - 1 : y);
    x += dx;
    y += dy;
    const auto is_inside_ahead = [&](int side) {
      return is_inside(x + (dx - side * dy - 1) / 2, y + (dy + side * dx - 1) / 2);
    };
    // Turning left first lets no road through a wall that is one slanting pixel thick.
    const int turning = !is_inside_ahead(1) ? 1 : is_inside_ahead(-1) ? -1 : 0;
    if (turning != 0) std::tie(dx, dy) = std::pair(-turning * dy, turning * dx);
  } while (std::tuple(x, y, dx, dy) != start);
  return points;
}

// Free pixels that hang together.
struct Room {
  std::vector<Xy> wall;
  std::vector<std::vector<Xy>> islands{};  // the largest first

  double infield() const { return islands.empty() ? 0 : -signed_area(islands[0]); }
  double width() const { return 2 * (signed_area(wall) - infield()) / (Lap(wall).length() + Lap(islands[0]).length()); }
};

std::vector<Room> rooms_in(const OccupancyMap& map) {
  const GreyPicture& picture = map.picture;
  const auto key_of = [&](int x, int y) { return static_cast<std::size_t>(y) * (picture.width + 1) + x; };
  const auto is_free = [&](int x, int y) {
    return x >= 0 && y >= 0 && x < picture.width && y < picture.height &&
           map.is_free[picture.greys[static_cast<std::size_t>(picture.height - 1 - y) * picture.width + x]];
  };
  std::vector<Room> rooms;
  std::unordered_map<std::size_t, int> room_beside;
  for (int y = 0; y < picture.height; ++y) {
    bool was_free = false;
    for (int x = 0, room = 0; x < picture.width; ++x) {
      if (std::exchange(was_free, is_free(x, y)) == was_free) continue;
      if (const auto known = room_beside.find(key_of(x, y)); known != room_beside.end()) {
        room = known->second;
        continue;
      }
      // A new outline that leads into free space is a room's wall. Any other is an island in the room just left.
      if (was_free) room = count_of(rooms);
      std::vector<Xy> outline =
          outline_from(x, y, is_free, [&](int at_x, int at_y) { room_beside[key_of(at_x, at_y)] = room; });
      if (room_beside.size() > most_wall_pixels) refuse_file("its walls are longer than the limit of 4000000 pixels");
      was_free ? rooms.push_back({std::move(outline)}) : rooms[room].islands.push_back(std::move(outline));
    }
  }
  for (Room& room : rooms) {
    std::multimap<double, std::vector<Xy>> by_area;
    for (std::vector<Xy>& island : room.islands) by_area.emplace(signed_area(island), std::move(island));
    std::transform(by_area.begin(), by_area.end(), room.islands.begin(),
                   [](auto& each) { return std::move(each.second); });
  }
  return rooms;
}

// The world outside an outline, which a gap in the wall joins to the road.
bool is_outside(const Room& room, const GreyPicture& picture) {
  const auto is_on_edge = [&](Xy p) { return p.x == 0 || p.y == 0 || p.x == picture.width || p.y == picture.height; };
  return 5 * std::count_if(room.wall.begin(), room.wall.end(), is_on_edge) > 2 * std::int64_t{count_of(room.wall)};
}

XyBounds bounds_of(const std::vector<Xy>& outline) {
  XyBounds bounds;
  for (const Xy point : outline) bounds.add(point);
  return bounds;
}

// Whether the ring is the hall round a road that is no ring, for a gap in its inner wall or a line across it. An
// infield has one wall that goes all the way round, and such a road has a second and a third.
bool surrounds_broken_road(const Room& ring, const std::vector<Room>& rooms) {
  const XyBounds island = bounds_of(ring.islands[0]);
  double walls = 0;
  for (const Room& room : rooms) {
    const XyBounds box = bounds_of(room.wall);
    if (island.squared_distance(box.lo) + island.squared_distance(box.hi) > 0 ||
        norm(box.hi - box.lo) < 0.6 * norm(island.hi - island.lo))
      continue;
    walls += Lap(room.wall).length();
    for (const std::vector<Xy>& inner : room.islands)
      walls += 4 * inner.size() > room.wall.size() ? Lap(inner).length() : 0;
  }
  return walls > 2.2 * Lap(ring.islands[0]).length();
}

Room ring_in(const OccupancyMap& map, int chosen) {
  const std::vector<Room> all = rooms_in(map);
  std::multimap<double, Room, std::greater<>> rooms;
  for (const Room& room : all) {
    // A speck or a pillar in a hall is no infield.
    const bool is_ring = room.infield() > 16 && room.width() > 2 && Lap(room.islands[0]).length() > 2 * room.width();
    if (is_ring && !is_outside(room, map.picture)) rooms.emplace(room.infield(), room);
  }
  if (rooms.empty())
    refuse_file(
        "its free pixels form no ring between two walls; close any gap in a wall, and check negate and free_thresh. "
        "A road that crosses itself cannot be read from a map");
  std::vector<Room> rings;
  for (auto& [infield, room] : rooms) {
    if (infield > 0.1 * rooms.begin()->first) rings.push_back(std::move(room));
  }
  if (chosen == 0 && rings.size() == 1 && surrounds_broken_road(rings[0], all)) {
    refuse_file("its only ring, about " + metres(map.resolution * rings[0].width()) +
                " wide, goes round a road that has a gap in its inner wall or a line across it; mend that, or if this "
                "ring is the road, --set ring=1");
  }
  if (chosen <= count_of(rings) && (chosen > 0 || rings.size() == 1)) return rings[std::max(chosen, 1) - 1];
  std::string list;
  for (int k = 0; k < std::min(count_of(rings), 10); ++k) {
    list += "ring " + std::to_string(k + 1) + " is about " + metres(map.resolution * rings[k].width()) + " wide; ";
  }
  refuse_file("it has " + std::to_string(rings.size()) + (rings.size() == 1 ? " ring" : " rings") +
              " of free space: " + list + "choose with --set ring=NUMBER");
}

}  // namespace

ImportCircuit road_in(const OccupancyMap& map, int ring) {
  const Room room = ring_in(map, ring);
  const Xy east{std::cos(map.yaw), std::sin(map.yaw)};
  const auto in_world = [&](Xy p) { return map.origin + map.resolution * (p.x * east + p.y * to_left(east)); };
  ImportCircuit circuit;
  circuit.row_word = "point";
  circuit.given = ImportCircuit::Given::widths;
  circuit.has_rough_widths = circuit.says_start = true;

  const double width = room.width();
  for (std::size_t k = 1; k < room.islands.size(); ++k) {
    const Xy place = in_world(room.islands[k][0]);
    if (Lap(room.islands[k]).length() > 4 * width || -signed_area(room.islands[k]) > 0.5 * room.infield()) {
      circuit.refuse("the road forks round an island at " + circuit.coordinates(place) +
                     ", or crosses itself; paint a wall across the way that is no part of the lap");
    }
    circuit.repair(place, [&] { return "left out a speck or an obstacle at " + circuit.coordinates(place); });
  }

  std::array walls{PointTree(room.islands[0]), PointTree(room.wall)};
  const auto is_inner_half = [&](int x, int y) {
    if (walls[0].work() + walls[1].work() > 20000 * std::int64_t{count_of(room.wall)})
      circuit.refuse("its free space is a field, and no road");
    const Xy middle{x + 0.5, y + 0.5};
    return walls[0].distance(middle) < walls[1].distance(middle);
  };
  const Xy leftmost = *std::min_element(room.islands[0].begin(), room.islands[0].end());
  int x = static_cast<int>(leftmost.x);
  const auto y = static_cast<int>(leftmost.y);
  while (x > -2 && is_inner_half(x - 1, y)) --x;
  if (x == -2 || !is_inner_half(x, y)) circuit.refuse("its road is too thin for its pixels");
  std::vector<Xy> middle = outline_from(x, y, is_inner_half, [](int /*x*/, int /*y*/) {});
  middle = Lap(middle).smoothed(middle, std::min(std::max(width, 10.0), Lap(middle).length() / 8));

  // SLAM starts at the origin, heading along x.
  const Lap lap(middle);
  const auto is_nearer = [&](Xy a, Xy b) { return norm(in_world(a)) < norm(in_world(b)); };
  const auto first = static_cast<int>(std::min_element(middle.begin(), middle.end(), is_nearer) - middle.begin());
  const bool starts_on_road = norm(in_world(middle[first])) < map.resolution * width / 2;
  const bool is_clockwise = starts_on_road && in_world(around(middle, first + 1)).x < in_world(middle[first]).x;
  const int count = static_cast<int>(std::max(lap.length() / std::max(width / 6, 2.0), 16.0));
  for (int k = 0; k < count; ++k) {
    const Xy point = value_at(middle, lap.locate(lap.mark(first) + (is_clockwise ? -k : k) * lap.length() / count));
    const auto width_on = [&](int side) {
      return map.resolution * walls[is_clockwise ? 1 - side : side].distance(point);
    };
    circuit.gates.push_back({in_world(point), {width_on(left_side), width_on(right_side)}, {}, k});
  }
  for (const std::vector<Xy>* wall : {&room.wall, room.islands.data()}) {
    for (std::size_t i = 0; i < wall->size(); i += 1 + wall->size() / 1000)
      circuit.source.push_back(in_world((*wall)[i]));
  }
  return circuit;
}

}  // namespace trackgen::detail::exchange
