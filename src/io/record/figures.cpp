#include "figures.hpp"

#include <trackgen/query/surface.hpp>

namespace trackgen::detail::record {
namespace {

using exchange::PolyData;
using exchange::VtkArray;
using exchange::Xy;

// The road's tangent plane beneath a figure.
struct Footing {
  Xy place;
  Surface road;

  double height_at(Xy corner) const {
    return road.height - dot(Xy{road.normal.x, road.normal.y}, corner - place) / road.normal.z;
  }
};

// At a bridge, a car's progress tells its level.
Footing footing_of(const TrackView& track, Vec2 place, const Progress& race = {}) {
  Location hint;
  if (race.stamp == track.stamp() && within(race.arclength, track.length()))
    hint = {race.arclength, race.lateral, 0, track.station(race.arclength).segment, 0, track.stamp()};
  return {exchange::widened(place), surface(track, place, hint)};
}

// `lift` is in road widths. It keeps a polygon from flickering in the road's own plane.
void add_figure(PolyData& data, const ShownEnv& shown, const std::vector<Xy>& corners, const Footing& footing,
                double lift, const std::vector<double>& values) {
  std::vector<int> points(corners.size());
  for (std::size_t k = 0; k < corners.size(); ++k)
    points[k] = data.add_point(corners[k] + shown.shift, footing.height_at(corners[k]) + lift * shown.road_width);
  data.polygons.add(points);
  for (std::size_t k = 0; k < values.size(); ++k) data.cell_data.at(k).values.push_back(values[k]);
}

}  // namespace

PolyData draw_cars(const RunFrame& frame, const std::vector<ShownEnv>& envs) {
  constexpr auto whole = VtkArray::Type::int32;
  PolyData data;
  data.cell_data = {{"env", whole}, {"car", whole}, {"heading"}};
  if (!frame.contacts.empty()) data.cell_data.insert(data.cell_data.end(), {{"clearance"}, {"crashed", whole}});
  if (!frame.progress.empty()) data.cell_data.insert(data.cell_data.end(), {{"reward"}, {"laps", whole}, {"distance"}});
  const std::size_t cars = frame.poses.size() / frame.tracks.num_envs();
  for (const ShownEnv& shown : envs) {
    const Vec2 box = frame.vehicles.empty() ? frame.car_size
                                            : Vec2{frame.vehicles[shown.env].length, frame.vehicles[shown.env].width};
    // A car that is a point would not be seen.
    const Xy size = is_usable(box) && box.x > 0 && box.y > 0 ? exchange::widened(box) : shown.road_width * Xy{0.2, 0.1};
    for (std::size_t car = 0, k = shown.env * cars; car < cars; ++car, ++k) {
      const Pose pose = frame.poses[k];
      if (!is_usable(pose)) continue;
      std::vector<double> values{static_cast<double>(shown.env), static_cast<double>(car), pose.heading};
      if (!frame.contacts.empty())
        values.insert(values.end(), {frame.contacts[k].clearance, frame.contacts[k].clear() ? 0.0 : 1.0});
      if (!frame.progress.empty()) {
        const Progress& race = frame.progress[k];
        values.insert(values.end(), {race.reward, static_cast<double>(race.laps), race.distance});
      }
      const Xy middle = exchange::widened(pose.position);
      const Xy heading{std::cos(double{pose.heading}), std::sin(double{pose.heading})};
      const Xy ahead = (size.x / 2) * heading;
      const Xy aside = (size.y / 2) * exchange::to_left(heading);
      const Footing footing =
          footing_of({frame.tracks, shown.env}, pose.position, frame.progress.empty() ? Progress() : frame.progress[k]);
      add_figure(data, shown,
                 {middle + ahead - aside, middle + ahead + aside, middle - ahead + aside, middle - ahead - aside},
                 footing, 0.04, values);
    }
  }
  return data;
}

PolyData draw_obstacles(const RunFrame& frame, const std::vector<ShownEnv>& envs) {
  constexpr int sides = 24;
  PolyData data;
  data.cell_data = {{"env", VtkArray::Type::int32}, {"obstacle", VtkArray::Type::int32}};
  const std::size_t discs = frame.obstacles.size() / frame.tracks.num_envs();
  for (const ShownEnv& shown : envs) {
    for (std::size_t index = 0; index < discs; ++index) {
      const Disc disc = frame.obstacles[shown.env * discs + index];
      if (!is_usable(disc)) continue;
      std::vector<Xy> corners(sides);
      for (int k = 0; k < sides; ++k) {
        const double angle = 2 * exchange::half_turn * k / sides;
        corners[k] = exchange::widened(disc.center) + double{disc.radius} * Xy{std::cos(angle), std::sin(angle)};
      }
      add_figure(data, shown, corners, footing_of({frame.tracks, shown.env}, disc.center), 0.02,
                 {static_cast<double>(shown.env), static_cast<double>(index)});
    }
  }
  return data;
}

}  // namespace trackgen::detail::record
