#pragma once

#include <trackgen/line/options.hpp>
#include <trackgen/pipeline/seeds.hpp>
#include <trackgen/query/lidar.hpp>
#include <trackgen/query/look_ahead.hpp>
#include <trackgen/query/place_obstacles.hpp>
#include <trackgen/query/speed_profile.hpp>
#include <trackgen/query/start.hpp>
#include <trackgen/vehicle/vehicle.hpp>

#include <optional>
#include <utility>

namespace trackgen {

/// The most cars of an env that can meet.
inline constexpr int max_opponents = 32;

/// Each is clipped to [-1, 1].
struct Action {
  float steering = 0;  ///< the angle to steer to, as a share of s_max
  float throttle = 0;  ///< the acceleration, as a share of a_max
};

/// How a car's race stands. All that follow `finished` are crashes.
enum class Outcome : std::int32_t { racing, finished, off_road, hit_obstacle, hit_car, spun, bad_input };

TRACKGEN_FUNCTION constexpr bool is_crash(Outcome outcome) { return outcome > Outcome::finished; }

/// After which episodes an env gets a new track.
enum class NewTrack : std::int32_t { finished, always, never };

enum class Autoreset : std::int32_t {
  next_step,  ///< the step after an episode's end ignores its actions, and begins the next episode
  off         ///< the env stands still until restart() or reset()
};

/// For a course that moves its cars itself. See docs/races.md.
struct RaceRules {
  VehicleModel model = VehicleModel::dynamic;
  std::int32_t substeps = 4;
  float dt = 0.01F;  ///< of a substep, in seconds
  std::int32_t laps = 1;
  std::int32_t max_steps = 4000;
  NewTrack new_track = NewTrack::finished;
  Autoreset autoreset = Autoreset::next_step;
  std::int32_t drivers = 0;  ///< the built-in driver steers this many of each env's cars, from the last one back
  float pace = 0.5F;         ///< the share of the car's grip, power and top speed that it uses
};

/// What a Course keeps for its cars. Whatever is not asked for is left out, and costs nothing.
class CourseOptions {
 public:
  /// For each env; 1 by default.
  CourseOptions& cars(int count) { return set(values_.cars, count); }
  /// The box that collides; by default a point. In a race it is the vehicle's.
  CourseOptions& car_size(float length, float width) { return set(values_.size, Vec2{length, width}); }
  /// For each lap; 1 by default.
  CourseOptions& checkpoints(int count) { return set(values_.checkpoints, count); }
  CourseOptions& start(Start how) { return set(values_.start, how); }
  CourseOptions& lidar(Lidar fan) { return set(values_.lidar, fan); }
  CourseOptions& look_ahead(LookAhead ahead) { return set(values_.ahead, ahead); }
  CourseOptions& speed_limits(SpeedLimits limits) { return set(values_.limits, limits); }
  /// In texels. Contacts with the borders then come from the field, and are no longer exact.
  CourseOptions& distance_field(int width, int height) { return set(values_.field, std::pair(width, height)); }
  /// In texels. A HeightField is baked with each track.
  CourseOptions& terrain(int width, int height) { return set(values_.terrain, std::pair(width, height)); }

  /// A line for each env, which is renewed with its track. In a race, its automatic values go by the vehicle, unless
  /// `for_vehicle` is false.
  CourseOptions& racing_line(LineOptions options = {}, bool for_vehicle = true) {
    values_.line_is_for_vehicle = for_vehicle;
    return set(values_.line, options);
  }
  /// Points of that line ahead of each car. In a race they and the car's LineLocation are observed too.
  CourseOptions& line_look_ahead(LookAhead ahead) { return set(values_.line_ahead, ahead); }
  /// Whether the built-in driver follows that line. By default it does if the course has one.
  CourseOptions& follow_line(bool follows = true) { return set(values_.follows_line, follows); }

  /// The course moves the cars, from actions.
  CourseOptions& race(RaceRules rules = {}, const Vehicle& vehicle = {}) {
    values_.vehicle = vehicle;
    return set(values_.race, rules);
  }
  /// Whether an env's cars meet each other. By default they do only in a race.
  CourseOptions& opponents(bool meet = true) { return set(values_.opponents, meet); }
  /// For each env, drawn with each track. The passage is never under two car widths.
  CourseOptions& obstacles(int count, ObstacleRules rules = {}) {
    values_.obstacle_rules = rules;
    return set(values_.obstacles, count);
  }
  /// Whether rays stop at obstacles and opponents. By default they do only in a race.
  CourseOptions& lidar_sees_traffic(bool sees = true) { return set(values_.sees_traffic, sees); }

  /// The run's base seed, and the global index of env 0, until generate() is given others.
  CourseOptions& seeds(SeedRange run) { return set(values_.seeds, run); }
  /// Confines the course to these tracks of its base seed or its pool.
  CourseOptions& track_range(TrackRange range) { return set(values_.range, range); }

 private:
  friend struct detail::Access;

  struct Values {
    int cars = 1;
    std::optional<Vec2> size;
    int checkpoints = 1;
    Start start;
    std::optional<Lidar> lidar;
    std::optional<LookAhead> ahead;
    std::optional<SpeedLimits> limits;
    std::optional<std::pair<int, int>> field;
    std::optional<std::pair<int, int>> terrain;
    std::optional<LineOptions> line;
    bool line_is_for_vehicle = true;
    std::optional<LookAhead> line_ahead;
    std::optional<bool> follows_line;
    std::optional<RaceRules> race;
    Vehicle vehicle;
    std::optional<bool> opponents;
    int obstacles = 0;
    ObstacleRules obstacle_rules;
    std::optional<bool> sees_traffic;
    SeedRange seeds;
    TrackRange range;
  };

  const Values& parts() const { return values_; }

  template <class Field, class T>
  CourseOptions& set(Field& field, T value) {
    field = value;
    return *this;
  }

  Values values_;
};

}  // namespace trackgen
