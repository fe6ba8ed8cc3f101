#pragma once

// All that a Course holds, described once. Allocation, kernels and saved records follow this.

#include <trackgen/course/options.hpp>
#include <trackgen/detail/pipeline/track_choice.hpp>
#include <trackgen/detail/query/traffic.hpp>
#include <trackgen/line/line_view.hpp>
#include <trackgen/query/field_collision.hpp>
#include <trackgen/query/progress.hpp>
#include <trackgen/vehicle/single_track.hpp>

namespace trackgen::detail {

// An observation begins with speed, steering, yaw rate, slip, lateral offset and heading error.
inline constexpr int observed_of_car = 6;
// Its last part, if it has the line, begins with a LineLocation.
inline constexpr int observed_of_line = 3;

// The options as kernels read them. Each member is 4 bytes wide, so that there is no padding to hash.
struct CourseRules {
  std::int32_t cars = 1;
  Vec2 size{0, 0};
  std::int32_t checkpoints = 1;
  Start start;
  Lidar lidar{0};
  LookAhead ahead{0};
  SpeedLimits limits{0, 0, 0, 0};  // if they are given
  RaceRules race;
  std::int32_t is_race = 0;
  std::int32_t has_opponents = 0;
  std::int32_t sees_traffic = 0;
  std::int32_t field_size[2] = {0, 0};
  std::int32_t terrain_size[2] = {0, 0};
  std::int32_t obstacles = 0;
  ObstacleRules obstacle_rules;
  TrackRange range;
  std::int32_t draws_tracks = 0;  // from pipelines or a pool
  std::int32_t has_line = 0;
  std::int32_t follows_line = 0;
  LineOptions line;
  LookAhead line_ahead{0};

  KOKKOS_FORCEINLINE_FUNCTION bool has_field() const { return field_size[0] > 0; }
  KOKKOS_FORCEINLINE_FUNCTION bool has_terrain() const { return terrain_size[0] > 0; }
  KOKKOS_FORCEINLINE_FUNCTION bool has_limits() const { return limits.lateral > 0; }
  KOKKOS_FORCEINLINE_FUNCTION bool has_speeds() const { return has_limits() || race.drivers > 0; }
  KOKKOS_FORCEINLINE_FUNCTION bool has_places() const { return cars <= max_opponents; }
  KOKKOS_FORCEINLINE_FUNCTION int legs() const { return is_race != 0 ? race.substeps : 1; }
  KOKKOS_FORCEINLINE_FUNCTION float step_time() const { return static_cast<float>(race.substeps) * race.dt; }
  KOKKOS_FORCEINLINE_FUNCTION int line_ahead_size() const { return values_per_line_point * line_ahead.points; }
  KOKKOS_FORCEINLINE_FUNCTION int observed_of_road() const { return observed_of_car + lidar.rays + ahead.size(); }
  KOKKOS_FORCEINLINE_FUNCTION int observation_size() const {
    return observed_of_road() + (line_ahead.points > 0 ? observed_of_line + line_ahead_size() : 0);
  }
  // The cars whose race is the episode.
  KOKKOS_FORCEINLINE_FUNCTION int contestants() const { return race.drivers < cars ? cars - race.drivers : cars; }
};

// Throws std::invalid_argument, which names the option.
CourseRules rules_of(const CourseOptions& options, int num_envs, bool draws_tracks);

// What a car does in the launch under way.
enum class Turn : std::uint8_t { rests, moves, begins };

// What a car's next step needs to know of its last.
struct Trail {
  Pose pose{{NAN, NAN}, NAN};  // the last that was usable, ...
  float clearance = -1;        // ... how clear of the borders it was, ...
  std::int32_t segment = 0;    // ... and where, ...
  std::uint32_t stamp = 0;     // ... on which track
  float head_start = 0;        // in laps
};

enum class Keep : std::uint8_t {
  saved,
  derived,  // from the rest, or in each launch
};

// Array<T> is a View or a pointer.
template <template <class> class Array>
struct CourseArrays {
  // For each env.
  Array<Episode> episodes{};
  Array<Vehicle> vehicles{};
  Array<std::int32_t> steps{};
  Array<float> rewards{};
  Array<bool> terminated{};
  Array<bool> truncated{};
  Array<bool> wants_track{};
  Array<Disc> obstacles{};
  Array<RoadPlace> obstacle_places{};
  Array<float> gravities{};  // which only drive() changes
  Array<SpeedLimits> limits{};
  Array<float> speeds{};
  Array<float> lap_times{};

  // For each car.
  Array<Turn> turns{};
  Array<Action> actions{};  // with the built-in driver's
  Array<Pose> poses{};
  Array<float> altitudes{};
  Array<Box> boxes{};  // NaN once its race is over
  Array<Pose> ways{};
  Array<Trail> trails{};
  Array<Location> locations{};
  Array<Surface> surfaces{};
  Array<Contact> contacts{};
  Array<ObstacleContact> obstacle_contacts{};
  Array<ObstacleContact> car_contacts{};
  Array<Progress> progress{};
  Array<std::int32_t> places{};
  Array<CarState> states{};
  Array<Outcome> outcomes{};
  Array<float> ranges{};
  Array<float> ahead{};
  Array<LineLocation> line_locations{};
  Array<float> line_ahead{};
  Array<float> observations{};

  // These two are not laid out env after env.
  Array<float> channels{};    // channel after channel, with a value for each car
  Array<float> directions{};  // of the lidar's rays
};

// visit(name, keep, elements for each env, first value, member...) for each array that is laid out env after env.
template <class Visit, class... Arrays>
void for_each_course_array(const CourseRules& rules, int stride, Visit visit, Arrays&... arrays) {
  const std::size_t cars = rules.cars;
  const std::size_t race = rules.is_race;
  const std::size_t speeds = rules.has_speeds() ? 1 : 0;
  constexpr Pose nowhere{{NAN, NAN}, NAN};
  visit("episodes", Keep::saved, 1, Episode{}, arrays.episodes...);
  visit("vehicles", Keep::saved, race, Vehicle{}, arrays.vehicles...);
  visit("steps", Keep::saved, race, std::int32_t{0}, arrays.steps...);
  visit("rewards", Keep::saved, race, 0.0F, arrays.rewards...);
  visit("terminated", Keep::saved, race, false, arrays.terminated...);
  visit("truncated", Keep::saved, race, false, arrays.truncated...);
  visit("wants_track", Keep::saved, race, false, arrays.wants_track...);
  visit("obstacles", Keep::saved, rules.obstacles, Disc{{NAN, NAN}, NAN}, arrays.obstacles...);
  visit("obstacle_places", Keep::saved, rules.obstacles, RoadPlace{}, arrays.obstacle_places...);
  visit("gravities", Keep::derived, 1, gravity, arrays.gravities...);
  visit("limits", Keep::saved, speeds, SpeedLimits{1, 1, 1, 1}, arrays.limits...);
  visit("speeds", Keep::derived, speeds * stride, NAN, arrays.speeds...);
  visit("ideal_lap_times", Keep::derived, speeds, NAN, arrays.lap_times...);
  visit("turns", Keep::derived, cars, Turn::rests, arrays.turns...);
  visit("actions", Keep::derived, race * cars, Action{}, arrays.actions...);
  visit("poses", Keep::saved, cars, nowhere, arrays.poses...);
  visit("altitudes", Keep::saved, cars, NAN, arrays.altitudes...);
  visit("boxes", Keep::saved, cars, Box{nowhere, 0, 0}, arrays.boxes...);
  visit("ways", Keep::derived, cars * rules.legs(), nowhere, arrays.ways...);
  visit("trails", Keep::saved, cars, Trail{}, arrays.trails...);
  visit("locations", Keep::saved, cars, Location{}, arrays.locations...);
  visit("surfaces", Keep::saved, cars, Surface{}, arrays.surfaces...);
  visit("contacts", Keep::saved, cars, Contact{}, arrays.contacts...);
  visit("obstacle_contacts", Keep::saved, rules.obstacles > 0 ? cars : 0, ObstacleContact{},
        arrays.obstacle_contacts...);
  visit("car_contacts", Keep::saved, cars * rules.has_opponents, ObstacleContact{}, arrays.car_contacts...);
  visit("progress", Keep::saved, cars, Progress{}, arrays.progress...);
  visit("places", Keep::saved, rules.has_places() ? cars : 0, std::int32_t{1}, arrays.places...);
  visit("states", Keep::saved, race * cars, CarState{}, arrays.states...);
  visit("outcomes", Keep::saved, race * cars, Outcome::racing, arrays.outcomes...);
  visit("ranges", Keep::saved, cars * rules.lidar.rays, NAN, arrays.ranges...);
  visit("look_ahead", Keep::saved, cars * rules.ahead.size(), NAN, arrays.ahead...);
  visit("line_locations", Keep::saved, cars * rules.has_line, LineLocation{}, arrays.line_locations...);
  visit("line_look_ahead", Keep::saved, cars * rules.line_ahead_size(), NAN, arrays.line_ahead...);
  visit("observations", Keep::saved, race * cars * rules.observation_size(), 0.0F, arrays.observations...);
}

struct CourseRows : CourseArrays<Pointer> {
  CourseRules rules;
  IndexRows index;  // with a field, it has only the tracks
  FieldRows field;
  LineRows lines;

  KOKKOS_FORCEINLINE_FUNCTION const TrackRows& tracks() const { return index.tracks; }
  KOKKOS_FORCEINLINE_FUNCTION int first_car(int env) const { return env * rules.cars; }

  KOKKOS_FORCEINLINE_FUNCTION Vec2 size_of(int env) const {
    return rules.is_race != 0 ? Vec2{vehicles[env].length, vehicles[env].width} : rules.size;
  }

  KOKKOS_FORCEINLINE_FUNCTION Disc* obstacles_of(int env) const {
    return obstacles + static_cast<std::size_t>(env) * rules.obstacles;
  }
  KOKKOS_FORCEINLINE_FUNCTION RoadPlace* obstacle_places_of(int env) const {
    return obstacle_places + static_cast<std::size_t>(env) * rules.obstacles;
  }
  KOKKOS_FORCEINLINE_FUNCTION float* speeds_of(int env) const { return speeds + tracks().first_point(env); }
  KOKKOS_FORCEINLINE_FUNCTION Pose* way_of(int car) const {
    return ways + static_cast<std::size_t>(car) * rules.legs();
  }
  KOKKOS_FORCEINLINE_FUNCTION float* ranges_of(int car) const {
    return ranges + static_cast<std::size_t>(car) * rules.lidar.rays;
  }
  KOKKOS_FORCEINLINE_FUNCTION float* ahead_of(int car) const {
    return ahead + static_cast<std::size_t>(car) * rules.ahead.size();
  }
  KOKKOS_FORCEINLINE_FUNCTION float* line_ahead_of(int car) const {
    return line_ahead + static_cast<std::size_t>(car) * rules.line_ahead_size();
  }
  KOKKOS_FORCEINLINE_FUNCTION float* observation_of(int car) const {
    return observations + static_cast<std::size_t>(car) * rules.observation_size();
  }
  KOKKOS_FORCEINLINE_FUNCTION float& channel_at(int index_of_channel, int car) const {
    return channels[static_cast<std::size_t>(index_of_channel) * first_car(tracks().num_envs) + car];
  }
};

inline namespace TRACKGEN_ISA {

KOKKOS_FORCEINLINE_FUNCTION LineView line_of(const CourseRows& rows, const TrackView& track, int env) {
  const std::size_t first = rows.tracks().first_point(env);
  return {track, rows.lines.points + first, rows.lines.speeds + first, rows.lines.results[env]};
}

// Under a car, as the last step left it.
KOKKOS_FORCEINLINE_FUNCTION Ground ground_under(const CourseRows& rows, const TrackView& track, int env, int car) {
  if (!track.has_heights() || !is_hint_for(rows.locations[car], track)) return {};
  const float along = direction(rows.locations[car].heading_error).x;
  return {ground_of(rows.surfaces[car]).slope, along * along * dip_at(track, rows.locations[car].segment),
          rows.gravities[env]};
}

KOKKOS_FORCEINLINE_FUNCTION Traffic traffic_of(const CourseRows& rows, const TrackView& track, int env) {
  const int first = rows.first_car(env);
  return {track,
          rows.rules.has_opponents != 0 ? rows.rules.cars : 0,
          rows.boxes + first,
          rows.locations + first,
          rows.way_of(first),
          rows.rules.legs()};
}

// The rays [first, end) of the env's car with this number.
KOKKOS_FORCEINLINE_FUNCTION void scan_course(const CourseRows& rows, const TrackView& track, int env, int car,
                                             Pose pose, const Location& at, int first, int end, float* out) {
  if (!track.ok() || !is_usable(pose)) return cast_rays(track, pose, rows.rules.lidar, first, end, out, at);
  const Fan<HostPack> fan(BoxFrame(Box{pose, 0, 0}), rows.rules.lidar, first, end, out, rows.directions);
  fan.scan(track, pose, segment_of(at, track));
  if (rows.rules.sees_traffic != 0)
    traffic_of(rows, track, env).occlude(fan, car, pose, at, rows.obstacles_of(env), rows.rules.obstacles);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
