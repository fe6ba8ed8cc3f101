#include <trackgen/course/course.hpp>
#include "io/scene.hpp"
#include "io/trial.hpp"

#include "any_course.hpp"
#include "cars.hpp"
#include "heights.hpp"

#include <numeric>

namespace trackgen::python {
namespace {

using AnyCourse = HeldCourse<Course>;

void require_room(const Device& device, const CourseOptions& options, int num_envs, int stride) {
  const detail::CourseRules rules = detail::rules_of(options, num_envs, true);
  double bytes = 6.0 * rules.terrain_size[0] * rules.terrain_size[1] * num_envs;
  detail::for_each_course_array(rules, stride,
                                [&](const char* /*name*/, detail::Keep /*keep*/, std::size_t per_env, auto value) {
                                  bytes += static_cast<double>(per_env * sizeof value) * num_envs;
                                });
  if (device.is_cpu()) require_memory("the course", bytes);
  require_room(device, num_envs, stride);
}

AnyCourse generating(const Device& device, const Settings& settings, const Curriculum& curriculum, int num_envs,
                     const CourseOptions& options) {
  const Settings own = for_inputs(settings, curriculum);
  const auto make = [&](const auto& exec) {
    require_room(device, options, num_envs, make_pipeline(exec, own, 1, inputs_of(curriculum, 1)).capacity());
    detail::require_feasible(settings);
    return Course(exec, make_pipeline(exec, own, num_envs, inputs_of(curriculum, num_envs)), options);
  };
  return {{device, make}, {settings}, num_envs};
}

AnyCourse on_tracks(const Tracks& tracks, const CourseOptions& options) {
  const auto make = [&](const auto& exec) {
    const auto& batch = tracks.batch.on(exec);
    require_room(tracks.batch.device(), options, batch.num_envs(), batch.stride());
    Course course(exec, batch, options);
    course.refresh(exec);
    return course;
  };
  return {{tracks.batch.device(), make}, tracks.from, tracks.size()};
}

AnyCourse on_pool(const Tracks& pool, int num_envs, const CourseOptions& options) {
  const auto make = [&](const auto& exec) {
    require_room(pool.batch.device(), options, num_envs, pool.batch.on(exec).stride());
    return Course(exec, TrackPool{pool.batch.on(exec)}, num_envs, options);
  };
  return {{pool.batch.device(), make}, {without_shard(pool.from.settings), pool.from.imported}, num_envs};
}

// A field's key is "array.field". What the options leave out is left out.
template <class Exec>
Arrays arrays_of(const Device& device, const Course<Exec>& course) {
  const std::int64_t envs = course.num_envs();
  const std::int64_t cars = course.cars();
  const auto each_car = [&](const auto& view) { return Elements(device, view, {envs, cars}); };
  Arrays arrays;
  // A shape's -1 takes what the others leave.
  const auto add = [&](const std::string& key, const auto& view, Extents shape, bool writable = false) {
    if (view.size() == 0) return;
    const auto known = std::accumulate(shape.begin(), shape.end(), std::int64_t{-1}, std::multiplies<>());
    std::replace(shape.begin(), shape.end(), std::int64_t{-1}, static_cast<std::int64_t>(view.size()) / known);
    using T = typename std::decay_t<decltype(view)>::non_const_value_type;
    arrays[key] =
        Elements(device, view, shape, writable).template whole<std::conditional_t<std::is_class_v<T>, float, T>>();
  };
  add("poses", course.poses(), {envs, cars}, true);
  add("altitudes", course.altitudes(), {envs, cars}, true);
  add("places", course.places(), {envs, cars});
  add("ranges", course.ranges(), {envs, cars, -1});
  add("look_ahead", course.look_ahead(), {envs, cars, -1, LookAhead::values_per_point});
  add("line_look_ahead", course.line_look_ahead(), {envs, cars, -1, values_per_line_point});
  add("obstacles", course.obstacles(), {envs, -1});
  add("speeds", course.speeds(), {envs, -1});
  add("ideal_lap_times", course.ideal_lap_times(), {envs});
  add("states", course.states(), {envs, cars}, true);
  add("outcomes", course.outcomes(), {envs, cars});
  // The course never reads these two, and wrappers scale them in place.
  add("observations", course.observations(), {envs, cars, -1}, true);
  add("rewards", course.rewards(), {envs}, true);
  add("terminated", course.terminated(), {envs});
  add("truncated", course.truncated(), {envs});
  add("steps", course.steps(), {envs});
  for (int index = 0; index < course.tracks().num_channels(); ++index)
    add(std::string("channels.") + course.tracks().channel_name(index), course.channel(index), {envs, cars});

  arrays.merge(surface_arrays(device, course.surfaces(), {envs, cars}, "surfaces."));
  if (course.terrain().frames().size() > 0) arrays.merge(terrain_arrays(device, course.terrain(), "terrain."));

  const Location l;
  const auto locations = each_car(course.locations());
  arrays.insert({{"locations.arclength", locations.field(l, l.arclength)},
                 {"locations.lateral", locations.field(l, l.lateral)},
                 {"locations.heading_error", locations.field(l, l.heading_error)},
                 {"locations.segment", locations.field(l, l.segment)},
                 {"locations.shortcut", locations.field(l, l.shortcut)}});

  const auto add_contacts = [&](const std::string& key, const auto& view, const auto& sample, const Contact& c) {
    if (view.size() == 0) return;
    const auto contacts = each_car(view);
    arrays.insert({{key + ".clearance", contacts.field(sample, c.clearance)},
                   {key + ".nearest", contacts.field(sample, c.nearest)},
                   {key + ".normal", contacts.field(sample, c.normal)}});
    if constexpr (std::is_same_v<decltype(sample), const ObstacleContact&>)
      arrays[key + ".obstacle"] = contacts.field(sample, sample.obstacle);
  };
  const ObstacleContact met;
  add_contacts("contacts", course.contacts(), met.contact, met.contact);
  add_contacts("obstacle_contacts", course.obstacle_contacts(), met, met.contact);
  add_contacts("car_contacts", course.car_contacts(), met, met.contact);

  if (const auto& lines = course.lines(); lines.results().size() > 0) {
    const LineLocation near;
    const auto on_line = each_car(course.line_locations());
    arrays.merge(
        line_arrays(device, lines.points(), lines.speeds(), lines.results(), course.tracks().stride(), "lines."));
    arrays.insert({{"line_locations.offset", on_line.field(near, near.offset)},
                   {"line_locations.heading_error", on_line.field(near, near.heading_error)},
                   {"line_locations.speed", on_line.field(near, near.speed)}});
  }

  const Progress p;
  const auto progress = each_car(course.progress());
  arrays.insert({{"progress.reward", progress.field(p, p.reward)},
                 {"progress.new_checkpoints", progress.field(p, p.new_checkpoints)},
                 {"progress.new_laps", progress.field(p, p.new_laps)},
                 {"progress.wrong_way", progress.field(p, p.wrong_way)},
                 {"progress.flagged", progress.field(p, p.flagged)},
                 {"progress.distance", progress.field(p, p.distance)},
                 {"progress.checkpoints", progress.field(p, p.checkpoints)},
                 {"progress.laps", progress.field(p, p.laps)},
                 {"progress.lap_time", progress.field(p, p.lap_time)},
                 {"progress.last_lap_time", progress.field(p, p.last_lap_time)},
                 {"progress.best_lap_time", progress.field(p, p.best_lap_time)}});

  if (course.vehicles().size() == 0) return arrays;
  Vehicle vehicle;
  const Elements vehicles(device, course.vehicles(), {envs}, true);
  for (const auto& parameter : detail::parameters_of(vehicle))
    arrays[std::string("vehicles.") + parameter.name] = vehicles.field(vehicle, *parameter.member);
  return arrays;
}

void bind_options(nb::module_& module) {
  using Options = CourseOptions;
  nb::class_<Options>(module, "CourseOptions")
      .def(nb::init<>())
      .def("cars", [](Options& o, int count) { o.cars(count); })
      .def("car_size", [](Options& o, float length, float width) { o.car_size(length, width); })
      .def("checkpoints", [](Options& o, int count) { o.checkpoints(count); })
      .def("start",
           [](Options& o, int kind, float gap, float lateral, float heading) {
             o.start({static_cast<StartKind>(kind), gap, lateral, heading});
           })
      .def("lidar",
           [](Options& o, int rays, float field_of_view, float range) {
             o.lidar({rays, field_of_view, range});
           })
      .def("look_ahead",
           [](Options& o, int points, float spacing) {
             o.look_ahead({points, spacing});
           })
      .def("speed_limits",
           [](Options& o, float lateral, float acceleration, float braking, float top_speed) {
             o.speed_limits({lateral, acceleration, braking, top_speed});
           })
      .def("racing_line", [](Options& o, const Settings& settings) { o.racing_line(line_options(settings)); })
      .def("line_look_ahead",
           [](Options& o, int points, float spacing) {
             o.line_look_ahead({points, spacing});
           })
      .def("follow_line", [](Options& o, bool follows) { o.follow_line(follows); })
      .def("distance_field", [](Options& o, int width, int height) { o.distance_field(width, height); })
      .def("terrain", [](Options& o, int width, int height) { o.terrain(width, height); })
      .def("race",
           [](Options& o, int model, int substeps, float dt, int laps, int max_steps, int new_track, bool autoreset,
              int drivers, float pace, const std::map<std::string, float>& vehicle) {
             o.race({static_cast<VehicleModel>(model), substeps, dt, laps, max_steps, static_cast<NewTrack>(new_track),
                     autoreset ? Autoreset::next_step : Autoreset::off, drivers, pace},
                    vehicle_with(vehicle));
           })
      .def("opponents", [](Options& o, bool meet) { o.opponents(meet); })
      .def("obstacles",
           [](Options& o, int count, float radius, float passage, float start_gap) {
             o.obstacles(count, {radius, passage, start_gap});
           })
      .def("lidar_sees_traffic", [](Options& o, bool sees) { o.lidar_sees_traffic(sees); })
      .def("track_range",
           [](Options& o, std::uint32_t first, std::uint32_t count) {
             o.track_range({first, count});
           })
      .def("check", [](const Options& o, int num_envs) { detail::rules_of(o, num_envs, true); });
}

template <class T>
std::vector<T> vector_of(const ViewOf<const T>& view) {
  return std::vector<T>(view.data, view.data + view.size);
}

nb::bytearray draw_scene(const ViewOf<const Vec2>& left, const ViewOf<const Vec2>& right, const ViewOf<const Box>& cars,
                         const ViewOf<const bool>& crashed, const ViewOf<const Disc>& obstacles, int pixels) {
  const detail::Scene scene{vector_of(left), vector_of(right), vector_of(cars), vector_of(crashed),
                            vector_of(obstacles)};
  const std::vector<std::uint8_t> rgb =
      Device().run([&](const auto& /*exec*/) { return detail::rasterize(detail::draw_scene(scene, pixels)); });
  return nb::bytearray(rgb.data(), rgb.size());
}

}  // namespace

void bind_course(nb::module_& module) {
  bind_options(module);
  module.def("draw_scene", &draw_scene);
  using Self = const AnyCourse&;
  bind_any_course<Course>(module, "Course")
      .def_static("generating", &generating)
      .def_static("on_tracks", &on_tracks)
      .def_static("on_pool", &on_pool)
      .def("arrays",
           [](Self self) {
             return self.course.run([&](const auto&, auto& mine) { return arrays_of(self.course.device(), mine); });
           })
      .def("tracks",
           [](Self self) {
             return Tracks{{self.course.device(), [&](const auto& exec) { return self.course.on(exec).tracks(); }},
                           self.from};
           })
      .def("reset",
           [](Self self, const EnvMask& mask, const ViewOf<const Pose>& poses) {
             self.course.run([&](const auto& exec, auto& mine) { mine.reset(exec, mask, poses); });
           })
      .def("race",
           [](Self self, const ViewOf<const Action>& actions) {
             self.course.run([&](const auto& exec, auto& mine) { mine.step(exec, actions); });
           })
      .def("surface",
           [](Self self, const ViewOf<const Vec2>& points, const Extents& shape) {
             return self.course.run([&](const auto& exec, auto& mine) {
               const auto out =
                   detail::filled_view<MemoryOf<decltype(exec)>>(exec, "trackgen::surfaces", points.size, Surface{});
               ops::surface(exec, mine.tracks(), points, out, mine.locations());
               return surface_arrays(self.course.device(), out, shape);
             });
           })
      .def("restart", [](Self self) { self.course.run([](const auto& exec, auto& mine) { mine.restart(exec); }); })
      .def("save",
           [](Self self) {
             const auto records = self.course.run([](const auto& exec, auto& mine) { return mine.save(exec); });
             return nb::bytes(records.data(), records.size());
           })
      .def("restore", [](Self self, const nb::bytes& records) {
        const auto* const data = static_cast<const std::byte*>(records.data());
        const std::size_t size = records.size();
        self.course.run([&](const auto& exec, auto& mine) { mine.restore(exec, data, size); });
      });
}

}  // namespace trackgen::python
