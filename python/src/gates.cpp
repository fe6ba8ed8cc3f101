#include "gates.hpp"
#include "any_course.hpp"

#include <trackgen/drones.hpp>
#include <trackgen/io/track_file.hpp>
#include "io/trial.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

namespace trackgen::python {
namespace {

void require_gate_room(const Device& device, std::int64_t size, GateRoom room) {
  detail::Check("trackgen").between("the number of courses", size, 0, INT_MAX);
  const std::size_t bytes = room.gates * sizeof(Gate) + room.points * (sizeof(Vec3) + sizeof(float));
  if (device.is_cpu()) require_memory("the courses", static_cast<double>(size) * static_cast<double>(bytes));
}

template <class Exec>
GatePipeline<Exec> checked_pipeline(const Exec& exec, const Device& device, const Settings& settings, int count,
                                    const Curriculum& curriculum = {}) {
  const int gates = make_gate_pipeline(exec, settings, 1, inputs_of(curriculum, 1)).max_gates();
  require_gate_room(device, count, {gates, gates * path_points_per_gate});
  detail::require_feasible(settings);
  return make_gate_pipeline(exec, settings, count, inputs_of(curriculum, count));
}

Gates generate_gates(const Device& device, const Settings& settings, int count, std::uint32_t seed,
                     std::uint32_t first) {
  const Held<GatePipeline> pipeline(device,
                                    [&](const auto& exec) { return checked_pipeline(exec, device, settings, count); });
  const SeedRange seeds{seed, first};
  Gates gates{{device, [&](const auto& exec) { return pipeline.on(exec).make_batch(exec); }},
              {count > 0 ? shard_settings(settings, seeds, count) : settings}};
  generate_in_slices(device, count, {}, [&](const EnvMask& mask) {
    pipeline.run([&](const auto& exec, auto& made) { made.regenerate(exec, gates.batch.on(exec), mask, seeds); });
  });
  return gates;
}

// As for tracks.
Gates gather_gates(const std::vector<const Gates*>& sources, const std::vector<std::pair<int, int>>& picks) {
  Provenance from = sources.at(0)->from.of_a_part();
  GateRoom room;
  std::vector<GatesRef> refs;
  work([&] {
    for (const Gates* source : sources) {
      const auto& batch = source->batch.on(Cpu());
      room = {std::max(room.gates, batch.max_gates()), std::max(room.points, batch.path_stride())};
      from.unite(source->from);
    }
    for (const auto& [source, index] : picks) refs.push_back(sources.at(source)->at(index));
  });
  return gates_from(refs, room, from);
}

Array places_on(const Gates& gates, const ViewOf<const float>& arclengths, const Extents& shape) {
  return gates.batch.run([&](const auto& exec, const auto& batch) {
    const auto out =
        detail::filled_view<MemoryOf<decltype(exec)>>(exec, "trackgen::poses", arclengths.size, DronePose{});
    ops::place(exec, batch, arclengths, out);
    return Elements(gates.batch.device(), out, shape, true).template whole<float>();
  });
}

using AnyGateCourse = HeldCourse<GateCourse>;

GateCourseOptions checked_options(const Device& device, int num_envs, int drones, std::optional<float> radius,
                                  int ahead) {
  const std::size_t bytes = sizeof(DronePose) + sizeof(GateProgress) + sizeof(GateContact) + sizeof(PathLocation) +
                            std::clamp(ahead, 0, max_course_gates) * sizeof(float) * values_per_gate;
  if (device.is_cpu()) require_memory("the course", static_cast<double>(bytes) * num_envs * drones);
  GateCourseOptions options;
  if (radius) options.radius(*radius);
  return options.drones(drones).look_ahead(ahead);
}

AnyGateCourse generating_gates(const Device& device, const Settings& settings, const Curriculum& curriculum,
                               int num_envs, int drones, std::optional<float> radius, int ahead) {
  const auto make = [&](const auto& exec) {
    const GateCourseOptions options = checked_options(device, num_envs, drones, radius, ahead);
    return GateCourse(exec, checked_pipeline(exec, device, settings, num_envs, curriculum), options);
  };
  return {{device, make}, {settings}, num_envs};
}

AnyGateCourse on_gates(const Gates& gates, int drones, std::optional<float> radius, int ahead) {
  const auto make = [&](const auto& exec) {
    const auto& batch = gates.batch.on(exec);
    GateCourse course(exec, batch, checked_options(gates.batch.device(), batch.num_envs(), drones, radius, ahead));
    course.reset(exec);
    return course;
  };
  return {{gates.batch.device(), make}, gates.from, gates.size()};
}

// A field's key is "array.field".
template <class Exec>
Arrays drone_arrays(const Device& device, const GateCourse<Exec>& course) {
  const Extents shape{course.num_envs(), course.drones()};
  const GateProgress p;
  const GateContact c;
  const PathLocation l;
  const Elements progress(device, course.progress(), shape);
  const Elements contacts(device, course.contacts(), shape);
  const Elements locations(device, course.locations(), shape);
  return {
      {"poses", Elements(device, course.poses(), shape, true).template whole<float>()},
      {"look_ahead", share(device, course.look_ahead(), {shape[0], shape[1], course.gates_ahead(), values_per_gate})},
      {"progress.new_gates", progress.field(p, p.new_gates)},
      {"progress.new_laps", progress.field(p, p.new_laps)},
      {"progress.wrong_way", progress.field(p, p.wrong_way)},
      {"progress.wrong_gate", progress.field(p, p.wrong_gate)},
      {"progress.flagged", progress.field(p, p.flagged)},
      {"progress.gain", progress.field(p, p.gain)},
      {"progress.next_gate", progress.field(p, p.next_gate)},
      {"progress.distance", progress.field(p, p.distance)},
      {"progress.gates", progress.field(p, p.gates)},
      {"progress.laps", progress.field(p, p.laps)},
      {"progress.lap_time", progress.field(p, p.lap_time)},
      {"progress.last_lap_time", progress.field(p, p.last_lap_time)},
      {"progress.best_lap_time", progress.field(p, p.best_lap_time)},
      {"contacts.gate", contacts.field(c, c.gate)},
      {"contacts.fraction", contacts.field(c, c.fraction)},
      {"locations.arclength", locations.field(l, l.arclength)},
      {"locations.distance", locations.field(l, l.distance)},
      {"locations.segment", locations.field(l, l.segment)}};
}

}  // namespace

Gates Gates::copy_to(const Device& device) const {
  Gates copy = batch.run([&](const auto& /*exec*/, const auto& mine) {
    return allocate_gates(device, mine.num_envs(), {mine.max_gates(), mine.path_stride()}, from);
  });
  copy_between(copy.batch, batch);
  return copy;
}

GatesRef Gates::at(std::int64_t index) const {
  GatesRef course = gates_of(batch.on(Cpu()), static_cast<int>(index));
  if (static_cast<std::size_t>(index) < from.names_and_frames.size()) course.name = from.names_and_frames[index].first;
  return course;
}

void Gates::put(std::int64_t index, const GatesRef& course) {
  put_gates(batch.on(Cpu()), static_cast<int>(index), course);
  if (course.name.empty()) return;
  from.names_and_frames.resize(batch.on(Cpu()).num_envs());
  from.names_and_frames[index].first = course.name;
}

Gates allocate_gates(const Device& device, std::int64_t size, GateRoom room, const Provenance& from) {
  require_gate_room(device, size, room);
  const auto make = [&](const auto& exec) {
    return GatesOn<decltype(exec)>(exec, static_cast<int>(size), room.gates, room.points);
  };
  return {{device, make}, from};
}

Gates gates_from(const std::vector<GatesRef>& refs, GateRoom least, const Provenance& from) {
  for (const GatesRef& course : refs) least.hold(course);
  Gates gates = allocate_gates({}, static_cast<std::int64_t>(refs.size()), least, from);
  work_in_slices(gates.size(), [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t index = first; index < end; ++index) gates.put(index, refs[index]);
  });
  return gates;
}

void bind_gates(nb::module_& module) {
  nb::class_<Gates>(module, "Gates")
      .def_static("generate", &generate_gates)
      .def_static("gather", &gather_gates)
      .def("copy_to", &Gates::copy_to)
      .def("columns", [](const Gates& gates) { return columns_of(gates.batch); })
      .def("parameters", [](const Gates& gates) { return parameters_of(gates.batch); })
      .def("place", &places_on)
      .def("settings", [](const Gates& gates) { return without_shard(gates.from.settings); })
      .def("names", [](const Gates& gates) { return gates.from.names(); });

  using Self = const AnyGateCourse&;
  bind_any_course<GateCourse>(module, "GateCourse")
      .def_static("generating", &generating_gates, nb::arg("device"), nb::arg("settings"), nb::arg("curriculum"),
                  nb::arg("num_envs"), nb::arg("drones"), nb::arg("radius").none(), nb::arg("ahead"))
      .def_static("on_gates", &on_gates, nb::arg("gates"), nb::arg("drones"), nb::arg("radius").none(),
                  nb::arg("ahead"))
      .def("arrays",
           [](Self self) {
             return self.course.run([&](const auto&, auto& mine) { return drone_arrays(self.course.device(), mine); });
           })
      .def("gates",
           [](Self self) {
             return Gates{{self.course.device(), [&](const auto& exec) { return self.course.on(exec).gates(); }},
                          self.from};
           })
      .def("reset", [](Self self, const EnvMask& mask, const ViewOf<const DronePose>& poses,
                       const ViewOf<const std::int32_t>& next_gates) {
        self.course.run([&](const auto& exec, auto& mine) { mine.reset(exec, mask, poses, next_gates); });
      });
}

}  // namespace trackgen::python
