#include "scene.hpp"

#include <algorithm>
#include <cfloat>

namespace trackgen::detail {
namespace {

constexpr float road_widths_in_view = 9;
constexpr float share_of_map = 0.27F;

struct Camera {
  Vec2 target;
  Vec2 pixel;  // where it is shown
  float scale;

  Ring show(Ring ring) const {
    for (Vec2& point : ring) point = pixel + scale * Vec2{point.x - target.x, target.y - point.y};
    return ring;
  }
};

Ring circle(Vec2 centre, float radius) {
  Ring ring(20);
  for (std::size_t k = 0; k < ring.size(); ++k)
    ring[k] = centre + radius * direction(two_pi * static_cast<float>(k) / static_cast<float>(ring.size()));
  return ring;
}

// With a pointed nose.
Ring body_of(const Box& car) {
  const Vec2 heading = direction(car.pose.heading);
  const auto at = [&](float ahead, float aside) {
    return car.pose.position + ahead * car.length * heading + aside * car.width * Vec2{-heading.y, heading.x};
  };
  return {at(-0.5F, -0.5F), at(0.25F, -0.5F), at(0.5F, 0), at(0.25F, 0.5F), at(-0.5F, 0.5F)};
}

void add(Picture& picture, const Ring& ring, std::uint32_t rgb) {
  const auto is_near = [](Vec2 point) { return is_finite(point) && dot(point, point) < 1e16F; };
  if (std::all_of(ring.begin(), ring.end(), is_near)) picture.shapes.push_back({{ring}, rgb});
}

Ring square_from(Vec2 corner, float side) {
  return {corner, corner + Vec2{side, 0}, corner + Vec2{side, side}, corner + Vec2{0, side}};
}

}  // namespace

Picture draw_scene(const Scene& scene, int pixels) {
  const auto side = static_cast<float>(pixels);
  Picture picture{pixels, pixels, {{{square_from({0, 0}, side)}, colours::grass}}};
  Ring left;
  Ring right;
  Vec2 lo{FLT_MAX, FLT_MAX};
  Vec2 hi{-FLT_MAX, -FLT_MAX};
  for (std::size_t i = 0; i < scene.left.size() && is_finite(scene.left[i]) && is_finite(scene.right[i]); ++i) {
    left.push_back(scene.left[i]);
    right.push_back(scene.right[i]);
    lo = {std::min({lo.x, left[i].x, right[i].x}), std::min({lo.y, left[i].y, right[i].y})};
    hi = {std::max({hi.x, left[i].x, right[i].x}), std::max({hi.y, left[i].y, right[i].y})};
  }
  if (left.size() < 3) return picture;

  const auto road = [&](const Camera& camera) {
    picture.shapes.push_back({{camera.show(left), camera.show({right.rbegin(), right.rend()})}, colours::asphalt});
  };
  const auto colour_of = [&](std::size_t car) {
    return scene.crashed[car] ? colours::flagged : car == 0 ? colours::arrow : colours::opponent;
  };
  const Vec2 across = left[0] - right[0];
  const float extent = std::max({hi.x - lo.x, hi.y - lo.y, 1e-20F});
  Vec2 target = 0.5F * (left[0] + right[0]);
  if (!scene.cars.empty() && is_finite(scene.cars[0].pose.position)) {
    const Vec2 car = scene.cars[0].pose.position;
    target = {std::clamp(car.x, lo.x, hi.x), std::clamp(car.y, lo.y, hi.y)};
  }
  const Camera chase{
      target, {side / 2, side / 2}, side / std::max(road_widths_in_view * length(across), 1e-4F * extent)};
  road(chase);
  const Vec2 line = 0.04F * Vec2{across.y, -across.x};
  add(picture, chase.show({left[0] - line, left[0] + line, right[0] + line, right[0] - line}), colours::paint);
  for (const Disc& disc : scene.obstacles) add(picture, chase.show(circle(disc.center, disc.radius)), colours::paint);
  for (std::size_t car = scene.cars.size(); car-- > 0;)
    add(picture, chase.show(body_of(scene.cars[car])), colour_of(car));

  const float inset = share_of_map * side;
  const Camera map{0.5F * (lo + hi), {inset / 2, inset / 2}, 0.88F * inset / extent};
  add(picture, square_from({0, 0}, inset), colours::paint);
  road(map);
  for (std::size_t car = scene.cars.size(); car-- > 0;)
    add(picture, map.show(circle(scene.cars[car].pose.position, 0.03F * extent)), colour_of(car));
  return picture;
}

}  // namespace trackgen::detail
