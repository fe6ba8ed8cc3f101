#include <trackgen/course/course.hpp>

#include "course.hpp"

using namespace trackgen;
using namespace trackgen::c;

struct TrackgenCourse {
  std::variant<Course<Host>, Course<Device>> any;
};

namespace {

using AnyCourse = decltype(TrackgenCourse::any);

CourseOptions options_of(const TrackgenCourseOptions* pointer) {
  CourseOptions options;
  if (pointer == nullptr) return options;
  const TrackgenCourseOptions& given = *pointer;
  const detail::Check check("trackgen_course_create");
  options.cars(given.cars)
      .checkpoints(given.checkpoints)
      .start(same_as<Start>(given.start))
      .obstacles(given.obstacles, same_as<ObstacleRules>(given.obstacle_rules))
      .seeds({given.base, given.first})
      .track_range({given.first_track, given.num_tracks});
  if (given.car_length != 0 || given.car_width != 0) options.car_size(given.car_length, given.car_width);
  if (given.rays != 0) options.lidar({given.rays, given.field_of_view, given.range});
  if (given.look_ahead_points != 0) options.look_ahead({given.look_ahead_points, given.look_ahead_spacing});
  if (const auto limits = same_as<SpeedLimits>(given.speed_limits);
      limits.lateral != 0 || limits.acceleration != 0 || limits.braking != 0 || limits.top_speed != 0)
    options.speed_limits(limits);
  if (given.field_width != 0 || given.field_height != 0) options.distance_field(given.field_width, given.field_height);
  if (given.terrain_width != 0 || given.terrain_height != 0) options.terrain(given.terrain_width, given.terrain_height);
  check.between("opponents", given.opponents, -1, 1);
  check.between("lidar_sees_traffic", given.lidar_sees_traffic, -1, 1);
  if (given.opponents >= 0) options.opponents(given.opponents == 1);
  if (given.lidar_sees_traffic >= 0) options.lidar_sees_traffic(given.lidar_sees_traffic == 1);
  if (given.is_race != 0) options.race(same_as<RaceRules>(given.race), same_as<Vehicle>(given.vehicle));
  if (given.has_line != 0) options.racing_line(same_as<LineOptions>(given.line));
  if (given.line_look_ahead_points != 0)
    options.line_look_ahead({given.line_look_ahead_points, given.line_look_ahead_spacing});
  check.between("follow_line", given.follow_line, -1, 1);
  if (given.follow_line >= 0) options.follow_line(given.follow_line == 1);
  return options;
}

}  // namespace

int trackgen_course_options_init(TrackgenCourseOptions* options) {
  return guarded([&] {
    TrackgenCourseOptions& out = required(options, "options") = {};
    out.cars = out.checkpoints = 1;
    out.start = same_as<TrackgenStart>(Start{});
    out.field_of_view = Lidar().field_of_view;
    out.range = Lidar().range;
    out.look_ahead_spacing = out.line_look_ahead_spacing = LookAhead().spacing;
    out.obstacle_rules = same_as<TrackgenObstacleRules>(ObstacleRules{});
    out.opponents = out.lidar_sees_traffic = out.follow_line = -1;
    out.line = same_as<TrackgenLineOptions>(LineOptions{});
    out.race = same_as<TrackgenRaceRules>(RaceRules{});
    out.vehicle = same_as<TrackgenVehicle>(Vehicle{});
  });
}

int trackgen_course_create(const char* preset, const char* toml, std::int32_t num_envs, std::int32_t where,
                           const TrackgenCourseOptions* options, TrackgenCourse** course) {
  const TrackgenSource source{preset, toml, 1, 0, nullptr};
  return trackgen_course_create_mix(&source, 1, num_envs, where, options, course);
}

int trackgen_course_create_mix(const TrackgenSource* sources, std::int32_t count, std::int32_t num_envs,
                               std::int32_t where, const TrackgenCourseOptions* options, TrackgenCourse** course) {
  return create(course, "course", [&] {
    return make_in<AnyCourse>("trackgen_course_create", where, [&](auto exec) {
      PipelineMix<decltype(exec)> mix;
      for (int k = 0; k < count; ++k) {
        const TrackgenSource& source = (&required(sources, "sources"))[k];
        mix.add(pipeline_from("trackgen_course_create", exec, source, num_envs), source.weight);
      }
      return Course<decltype(exec)>(exec, std::move(mix), options_of(options));
    });
  });
}

int trackgen_course_create_pool(const TrackgenBatch* pool, std::int32_t num_envs, std::int32_t where,
                                const TrackgenCourseOptions* options, TrackgenCourse** course) {
  const auto from = [&](const auto& tracks) {
    return make_in<AnyCourse>("trackgen_course_create_pool", where, [&](auto exec) {
      return Course<decltype(exec)>(exec, TrackPool{tracks}, num_envs, options_of(options));
    });
  };
  return create(course, "course", [&] { return std::visit(from, required(pool, "pool").any); });
}

int trackgen_course_create_on(const TrackgenBatch* batch, const TrackgenCourseOptions* options,
                              TrackgenCourse** course) {
  return create(course, "course", [&] {
    return made_from<AnyCourse>(required(batch, "batch").any, [&](auto exec, const auto& tracks) {
      return Course<decltype(exec)>(exec, tracks, options_of(options));
    });
  });
}

void trackgen_course_destroy(TrackgenCourse* course) { destroy(course); }

int trackgen_course_generate(TrackgenCourse* course, const TrackgenMask* mask, std::uint32_t base,
                             std::uint32_t first) {
  return with_course("trackgen_course_generate", course, [&](const auto& a, auto& own) {
    own.regenerate(a.exec, mask_of(a, mask), SeedRange{base, first});
  });
}

int trackgen_course_regenerate(TrackgenCourse* course, const TrackgenMask* mask) {
  return with_course("trackgen_course_regenerate", course,
                     [&](const auto& a, auto& own) { own.regenerate(a.exec, mask_of(a, mask)); });
}

int trackgen_course_refresh(TrackgenCourse* course, const TrackgenMask* mask) {
  return with_course("trackgen_course_refresh", course,
                     [&](const auto& a, auto& own) { own.refresh(a.exec, mask_of(a, mask)); });
}

int trackgen_course_reset(TrackgenCourse* course, const TrackgenMask* mask, const TrackgenPose* poses) {
  return with_course("trackgen_course_reset", course, [&](const auto& a, auto& own) {
    own.reset(a.exec, mask_of(a, mask), a.template optional<Pose>(poses, "poses", a.cars));
  });
}

int trackgen_course_set_poses(TrackgenCourse* course, const TrackgenMask* mask, const double* poses) {
  return with_course("trackgen_course_set_poses", course, [&](const auto& a, auto& own) {
    own.set_poses(a.exec, a.template per_car<double>(poses, "poses", 3), mask_of(a, mask));
  });
}

int trackgen_course_step(TrackgenCourse* course, float dt) {
  return with_course("trackgen_course_step", course, [&](const auto& a, auto& own) { own.step(a.exec, dt); });
}

int trackgen_course_act(TrackgenCourse* course, const TrackgenAction* actions) {
  return with_course("trackgen_course_act", course, [&](const auto& a, auto& own) {
    own.step(a.exec, a.template optional<Action>(actions, "actions", a.cars));
  });
}

int trackgen_course_restart(TrackgenCourse* course) {
  return with_course("trackgen_course_restart", course, [&](const auto& a, auto& own) { own.restart(a.exec); });
}

int trackgen_course_array(const TrackgenCourse* course, std::int32_t which, void** data, std::size_t* bytes) {
  return with_course("trackgen_course_array", course, [&](const auto& a, const auto& own) {
    share_one(a.check, which, data, bytes, own.poses(), own.locations(), own.contacts(), own.obstacle_contacts(),
              own.car_contacts(), own.progress(), own.places(), own.ranges(), own.look_ahead(), own.obstacles(),
              own.speeds(), own.ideal_lap_times(), own.states(), own.outcomes(), own.observations(), own.vehicles(),
              own.rewards(), own.terminated(), own.truncated(), own.steps(), own.lines().points(), own.lines().speeds(),
              own.lines().results(), own.line_locations(), own.line_look_ahead(), own.altitudes(), own.surfaces(),
              own.terrain().textures().texels(), own.terrain().frames());
  });
}

int trackgen_course_channel(const TrackgenCourse* course, std::int32_t index, const float** values) {
  return with_course("trackgen_course_channel", course, [&](const auto& /*a*/, const auto& own) {
    required(values, "values") = own.channel(index).data();
  });
}

int trackgen_course_tracks(const TrackgenCourse* course, TrackgenBatch** batch) {
  return create(batch, "batch", [&] {
    return made_from<AnyBatch>(required(course, "course").any,
                               [](auto /*exec*/, const auto& own) { return own.tracks(); });
  });
}

int trackgen_course_record_bytes(const TrackgenCourse* course, std::size_t* bytes_of_one) {
  return with_course("trackgen_course_record_bytes", course, [&](const auto& /*a*/, const auto& own) {
    required(bytes_of_one, "bytes_of_one") = own.record_bytes();
  });
}

int trackgen_course_save(const TrackgenCourse* course, void* records, std::size_t bytes) {
  return with_course("trackgen_course_save", course, [&](const auto& a, const auto& own) {
    const std::vector<std::byte> saved = own.save(a.exec);
    if (bytes != saved.size()) a.check.fail("bytes is " + std::to_string(bytes), std::to_string(saved.size()));
    if (bytes > 0) std::copy(saved.begin(), saved.end(), &required(static_cast<std::byte*>(records), "records"));
  });
}

int trackgen_course_restore(TrackgenCourse* course, const void* records, std::size_t bytes) {
  return with_course("trackgen_course_restore", course, [&](const auto& a, auto& own) {
    own.restore(a.exec, static_cast<const std::byte*>(records), bytes);
  });
}
