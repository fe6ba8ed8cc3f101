// The ROS occupancy map: a white road between black walls.

#include <trackgen/detail/core/text.hpp>

#include "formats.hpp"
#include "grey_png.hpp"

#include <yaml-cpp/emitter.h>

#include <algorithm>

namespace trackgen::detail::exchange {
namespace {

constexpr int margin = 10;  // in pixels
constexpr int longest_side = 16384;
constexpr int most_pixels = 8192 * 8192;

// Positions are in pixels, with y up and the pixels' centres at whole numbers. All lie within the margin.
class Occupancy {
 public:
  Occupancy(int width, int height)
      : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, solid) {}

  // Frees the pixels whose centres lie in a triangle.
  void clear_triangle(const std::array<Xy, 3>& corners) {
    const auto [bottom, top] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
    for (int y = round_up(bottom); y <= top; ++y) {
      double first = width_;
      double last = 0;
      for (std::size_t k = 0; k < 3; ++k) {
        // From the lower end, so that two triangles agree on an edge that they share.
        const auto [a, b] = std::minmax(corners[k], corners[(k + 1) % 3], [](Xy p, Xy q) { return p.y < q.y; });
        if (y < a.y || y > b.y || a.y == b.y) continue;
        const double x = a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
        first = std::min(first, x);
        last = std::max(last, x);
      }
      for (int x = round_up(first); x <= last; ++x) pixel(x, y) = road;
    }
  }

  // Wherever a border runs between two free neighbours, the nearer one becomes wall. So a wall thinner than a pixel
  // has no holes, and a thicker one takes nothing from the road.
  void seal(Xy from, Xy to) {
    for (const Xy step : {Xy{1, 0}, Xy{0, 1}, Xy{1, 1}, Xy{1, -1}}) {
      // Neighbours in this direction lie on the lines where cross(step, point) is whole.
      const double begin = cross(step, from);
      const double end = cross(step, to);
      for (int line = round_up(std::min(begin, end)); line < std::max(begin, end); ++line) {
        const Xy crossing = from + (line - begin) / (end - begin) * (to - from);
        const double along = step.x != 0 ? crossing.x : crossing.y;
        const double past = along - std::floor(along);
        std::uint8_t& before = nearest(crossing - past * step);
        std::uint8_t& after = nearest(crossing + (1 - past) * step);
        if (before == road && after == road) (past < 0.5 ? before : after) = solid;
      }
    }
  }

  // Frees a chain of pixels that share sides, and that holds the segment however a reader rounds.
  void clear_path(Xy from, Xy to) {
    const int steps = round_up(2 * norm(to - from));
    for (int k = 0; k < steps; ++k) {
      const Xy point = mix(from, to, static_cast<double>(k) / steps);
      for (const Xy corner : {Xy{1, 1}, Xy{1, -1}, Xy{-1, 1}, Xy{-1, -1}}) nearest(point + 0.26 * corner) = road;
    }
  }

  // Blackens the pixels that touch the road. F1TENTH's gym draws each black pixel by itself, so they must be few.
  void outline() {
    for (int y = 1; y + 1 < height_; ++y) {
      for (int x = 1; x + 1 < width_; ++x) {
        if (pixel(x, y) != road) continue;
        for (int k = 0; k < 9; ++k) {
          std::uint8_t& neighbour = pixel(x + k % 3 - 1, y + k / 3 - 1);
          if (neighbour == solid) neighbour = wall;
        }
      }
    }
  }

  std::string png() const { return encode_grey_png(width_, height_, pixels_.data()); }

 private:
  static constexpr std::uint8_t wall = 0;
  static constexpr std::uint8_t solid = 64;  // dark enough to be occupied for ROS and for the gym
  static constexpr std::uint8_t road = 255;

  static int round_up(double x) { return static_cast<int>(std::ceil(x)); }
  std::uint8_t& pixel(int x, int y) { return pixels_[static_cast<std::size_t>(height_ - 1 - y) * width_ + x]; }
  std::uint8_t& nearest(Xy point) { return pixel(round_up(point.x - 0.5), round_up(point.y - 0.5)); }

  int width_;
  int height_;
  std::vector<std::uint8_t> pixels_;
};

double rounded_up_to_two_digits(double x) {
  const double scale = std::pow(10, 1 - std::floor(std::log10(x)));
  return as_written(static_cast<float>(std::ceil(x * scale - 0.01) / scale));
}

double resolution_for(const ExportCircuit& circuit, const ExportOptions& options, double extent) {
  if (options.map_resolution == 0) {
    const double wanted = std::min(std::max(circuit.mean_width / 40, extent / 4000), circuit.narrow_width / 8);
    return rounded_up_to_two_digits(std::max({wanted, extent / 8000, 1e-6}));
  }
  const double chosen = as_written(options.map_resolution);
  if (circuit.narrow_width < 2 * chosen) {
    throw std::invalid_argument("map.resolution is " + shortest(chosen) +
                                ", which leaves fewer than 2 pixels across a road " + decimal(circuit.narrow_width, 4) +
                                " wide");
  }
  return chosen;
}

std::string map_yaml(const std::string& image, double resolution, Xy origin) {
  YAML::Emitter yaml;
  yaml << YAML::BeginMap << "image" << image << "resolution" << decimal(resolution, 15);
  yaml << "origin" << YAML::Flow << YAML::BeginSeq << decimal(origin.x) << decimal(origin.y) << decimal(0)
       << YAML::EndSeq;
  yaml << "negate" << 0 << "occupied_thresh" << decimal(0.65) << "free_thresh" << decimal(0.196) << YAML::EndMap;
  return std::string(yaml.c_str()) + '\n';
}

}  // namespace

ExportedFiles write_map(const ExportCircuit& circuit, const ExportOptions& options, const std::string& path) {
  const auto [low, high] = circuit.bounds();
  const Xy size = high - low;
  const double resolution = resolution_for(circuit, options, std::max(size.x, size.y));
  const double width = std::ceil(size.x / resolution) + 2 * margin;
  const double height = std::ceil(size.y / resolution) + 2 * margin;
  if (std::max(width, height) > longest_side || width * height > most_pixels) {
    throw std::invalid_argument("map.resolution is " + shortest(resolution) + ", which gives " + shortest(width) +
                                " x " + shortest(height) + " pixels, and the limit is " + std::to_string(longest_side) +
                                " a side and " + std::to_string(most_pixels) + " in all; raise it, or set it to auto");
  }

  const Xy origin = low - resolution * Xy{margin, margin};
  const auto in_pixels = [&](Xy point) { return (point - origin) / resolution - Xy{0.5, 0.5}; };
  const std::vector<Xy> centers = circuit.centers();
  const std::vector<Xy> lefts = circuit.borders(left_side);
  const std::vector<Xy> rights = circuit.borders(right_side);
  const auto edge = [&](const std::vector<Xy>& line, std::size_t i) {
    return std::pair(in_pixels(line[i]), in_pixels(line[circuit.next(i)]));
  };
  Occupancy map(static_cast<int>(width), static_cast<int>(height));
  for (std::size_t i = 0; i < circuit.size(); ++i) {
    const auto [left, next_left] = edge(lefts, i);
    const auto [right, next_right] = edge(rights, i);
    map.clear_triangle({left, right, next_right});
    map.clear_triangle({left, next_right, next_left});
  }
  // A border that folds or crosses runs over the road, where it is no wall.
  for (std::size_t i = 0; !circuit.may_overlap() && i < circuit.size(); ++i) {
    for (const auto& [from, to] : {edge(lefts, i), edge(rights, i)}) map.seal(from, to);
  }
  for (std::size_t i = 0; i < circuit.size(); ++i) {
    const auto [from, to] = edge(centers, i);
    map.clear_path(from, to);
  }
  map.outline();

  return {{path + ".png", map.png()},
          {path + ".yaml", map_yaml(path.substr(path.rfind('/') + 1) + ".png", resolution, origin + circuit.shift)}};
}

}  // namespace trackgen::detail::exchange
