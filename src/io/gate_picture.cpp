#include "gate_picture.hpp"

#include <algorithm>
#include <cmath>

namespace trackgen::detail {
namespace {

// One course in a parallel projection, from the south-west.
class CourseSketch {
  using Point = exchange::mesh::Point;
  using Xy = exchange::Xy;

 public:
  explicit CourseSketch(const exchange::ExportCourse& course) : course_(course) {
    std::vector<Point> points = course.path;
    for (const exchange::GateFrame& gate : course.gates) {
      for (const auto& quad : gate.faces()) points.insert(points.end(), quad.begin(), quad.end());
    }
    for (const Point point : points) {
      floor_.add(point.plan);
      view_.add(seen(point));
    }
    if (points.empty()) return;
    for (const Point corner : floor_corners()) view_.add(seen(corner));
  }

  // The greatest that fits a cell, in pixels per metre.
  double scale_for(const Sheet& sheet) const {
    if (course_.gates.empty()) return HUGE_VAL;
    const Xy size = view_.hi - view_.lo;
    return 0.96 * std::min(sheet.cell_width / std::max(size.x, 1e-9), sheet.cell_height / std::max(size.y, 1e-9));
  }

  void draw(Picture& picture, Vec2 centre, double scale) {
    if (course_.gates.empty()) return picture.shapes.push_back(missing_mark(centre));
    centre_ = centre;
    scale_ = scale;
    draw_floor(picture);
    for (std::size_t i = 0; i < course_.gates.size(); ++i) add_gate(i);
    add_path();
    std::stable_sort(pieces_.begin(), pieces_.end(),
                     [](const Piece& a, const Piece& b) { return a.nearness < b.nearness; });
    for (Piece& piece : pieces_) picture.shapes.push_back(std::move(piece.shape));
  }

 private:
  struct Piece {
    double nearness;
    Shape shape;
  };

  static constexpr Point right{{0.96, -0.28}, 0};
  static constexpr Point up{{0.28 * 0.5, 0.96 * 0.5}, 0.866};
  static constexpr Point to_eye{{-0.28 * 0.866, -0.96 * 0.866}, 0.5};

  static Xy seen(Point point) { return {inner_product(point, right), -inner_product(point, up)}; }
  static Point shadow(Point point) { return {point.plan, 0}; }

  static std::uint32_t dimmed(std::uint32_t rgb, double share) {
    std::uint32_t dim = 0;
    for (const unsigned shift : {16U, 8U, 0U})
      dim |= static_cast<std::uint32_t>(share * (rgb >> shift & 0xFFU)) << shift;
    return dim;
  }

  std::array<Point, 4> floor_corners() const {
    return {{{floor_.lo, 0}, {{floor_.hi.x, floor_.lo.y}, 0}, {floor_.hi, 0}, {{floor_.lo.x, floor_.hi.y}, 0}}};
  }

  Vec2 pixel(Point point) const {
    const Xy at = scale_ * (seen(point) - 0.5 * (view_.lo + view_.hi));
    return centre_ + Vec2{static_cast<float>(at.x), static_cast<float>(at.y)};
  }

  Ring polygon(const std::array<Point, 4>& quad) const {
    return {pixel(quad[0]), pixel(quad[1]), pixel(quad[2]), pixel(quad[3])};
  }

  Vec2 direction(Point from, Point to) const {
    const Vec2 way = pixel(to) - pixel(from);
    return way / std::max(std::sqrt(dot(way, way)), 1e-6F);
  }

  Ring stroke(Point from, Point to, float pixels) const {
    const Vec2 along = pixels / 2 * direction(from, to);
    const Vec2 side{-along.y, along.x};
    const Vec2 start = pixel(from) - 0.4F * along;
    const Vec2 end = pixel(to) + 0.4F * along;
    return {start + side, end + side, end - side, start - side};
  }

  // A long path is thinned out.
  template <class Visit>
  void for_each_step(Visit visit) const {
    const std::vector<Point>& path = course_.path;
    const std::size_t step = 1 + path.size() / 1100;
    for (std::size_t i = 0; i < path.size(); i += step) visit(path[i], path[i + step < path.size() ? i + step : 0]);
  }

  void draw_floor(Picture& picture) const {
    picture.shapes.push_back({{polygon(floor_corners())}, 0xDCE4D3});
    Shape shadows{{}, 0xB4BEAB};
    for_each_step([&](Point from, Point to) { shadows.rings.push_back(stroke(shadow(from), shadow(to), 1.2F)); });
    Shape stands{{}, 0x7F8A78};
    for (const exchange::GateFrame& gate : course_.gates) {
      const double half = gate.width / 2 + gate.bar;
      stands.rings.push_back(stroke(shadow(gate.at(0, -half, 0)), shadow(gate.at(0, half, 0)), 2));
      stands.rings.push_back(stroke(shadow(gate.center), gate.center, 0.8F));
    }
    picture.shapes.insert(picture.shapes.end(), {shadows, stands});
  }

  void add_gate(std::size_t i) {
    exchange::GateFrame gate = course_.gates[i];
    // Even edge on, it must show.
    gate.depth = std::max(gate.depth, 2 / scale_);
    gate.bar = std::max(gate.bar, 1.5 / scale_);
    const std::uint32_t rgb = i == 0                                 ? colours::arrow
                              : course_.status == TrackStatus::valid ? 0x3F6FD8
                                                                     : colours::flagged;
    for (const auto& quad : gate.faces()) {
      const Point normal = vector_product(quad[2] - quad[0], quad[3] - quad[1]);
      if (inner_product(normal, to_eye) <= 0) continue;
      const double light = 0.72 + 0.28 * inner_product(normal, {{-0.6, 0}, 0.8}) / length_of(normal);
      pieces_.push_back({inner_product(0.5 * (quad[0] + quad[2]), to_eye), {{polygon(quad)}, dimmed(rgb, light)}});
    }
  }

  // With an arrow where it begins, which is on the way to gate 0.
  void add_path() {
    const std::uint32_t rgb = course_.status == TrackStatus::valid ? colours::asphalt : colours::flagged;
    for_each_step([&](Point from, Point to) {
      pieces_.push_back({inner_product(0.5 * (from + to), to_eye), {{stroke(from, to, 1.5F)}, rgb}});
    });
    if (course_.path.size() < 2) return;
    const Vec2 start = pixel(course_.path[0]);
    const Vec2 along = 5.0F * direction(course_.path[0], course_.path[1]);
    const Vec2 side{-along.y, along.x};
    pieces_.push_back(
        {HUGE_VAL, {{{start - along + side, start + 1.3F * along, start - along - side}}, colours::arrow}});
  }

  const exchange::ExportCourse& course_;
  exchange::XyBounds floor_;
  exchange::XyBounds view_;
  Vec2 centre_{};
  double scale_ = 1;
  std::vector<Piece> pieces_;
};

}  // namespace

Picture draw_courses(const std::vector<exchange::ExportCourse>& courses) {
  const auto count = static_cast<int>(courses.size());
  const int columns = count <= 1 ? 1 : count <= 4 ? 2 : count <= 9 ? 3 : 4;
  const int width = std::min(1440 / columns, 960);
  const Sheet sheet{columns, width, 5 * width / 8};
  Picture picture = sheet.blank(count);
  std::vector<CourseSketch> sketches(courses.begin(), courses.end());
  double scale = HUGE_VAL;
  for (const CourseSketch& sketch : sketches) scale = std::min(scale, sketch.scale_for(sheet));
  for (int i = 0; i < count; ++i) sketches[i].draw(picture, sheet.centre(i), scale);
  return picture;
}

}  // namespace trackgen::detail
