#include <trackgen/drones.hpp>

#include "course.hpp"
#include "query.hpp"

using namespace trackgen;
using namespace trackgen::c;

struct TrackgenGateCourse {
  std::variant<GateCourse<Host>, GateCourse<Device>> any;
};

namespace {

using AnyGateCourse = decltype(TrackgenGateCourse::any);

GateCourseOptions options_of(const TrackgenGateCourseOptions* given) {
  GateCourseOptions options;
  if (given == nullptr) return options;
  if (given->radius != -1) options.radius(given->radius);
  return options.drones(given->drones).look_ahead(given->gates_ahead).seeds({given->base, given->first});
}

template <class Exec>
ViewOf<const Vec3> points_of(const Arguments<Exec>& a, const float* values, const char* name) {
  return a.template per_car<Vec3>(reinterpret_cast<const Vec3*>(values), name);
}

}  // namespace

int trackgen_gates_generate(const char* preset, const char* toml, std::int32_t num_envs, std::int32_t where,
                            std::uint32_t base, std::uint32_t first, TrackgenGates** gates) {
  return create(gates, "gates", [&] {
    return make_in<AnyGates>("trackgen_gates_generate", where, [&](const auto& exec) {
      auto pipeline = make_gate_pipeline(exec, settings_from(preset, toml, gate_settings()), num_envs);
      auto batch = pipeline.make_batch(exec);
      pipeline.generate(exec, batch, SeedRange{base, first});
      exec.fence();
      return batch;
    });
  });
}

void trackgen_gates_destroy(TrackgenGates* gates) { destroy(gates); }

int trackgen_gates_shape(const TrackgenGates* gates, std::int32_t* num_envs, std::int32_t* max_gates,
                         std::int32_t* path_stride) {
  const auto shape = [](const auto& own) { return std::tuple(own.num_envs(), own.max_gates(), own.path_stride()); };
  return guarded([&] {
    std::tie(required(num_envs, "num_envs"), required(max_gates, "max_gates"), required(path_stride, "path_stride")) =
        std::visit(shape, required(gates, "gates").any);
  });
}

int trackgen_gates_array(const TrackgenGates* gates, std::int32_t which, const void** data) {
  return with_kokkos(
      [&] { required(data, "data") = column_of("trackgen_gates_array", required(gates, "gates").any, which); });
}

int trackgen_gates_parameters(const TrackgenGates* gates, TrackgenParameters* parameters) {
  return with_kokkos([&] { required(parameters, "parameters") = parameters_of(required(gates, "gates").any); });
}

int trackgen_gates_advance(const TrackgenGates* gates, std::int32_t drones, const float* positions, float dt,
                           TrackgenGateProgress* progress, const std::int32_t* mask) {
  return query("trackgen_gates_advance", gates, drones, [&](const auto& a, const auto& own) {
    ops::advance(a.exec, own, points_of(a, positions, "positions"), dt,
                 a.template per_car<GateProgress>(progress, "progress"), a.mask(mask));
  });
}

int trackgen_gates_collide(const TrackgenGates* gates, std::int32_t drones, const float* from, const float* to,
                           float radius, TrackgenGateContact* out, const std::int32_t* mask) {
  return query("trackgen_gates_collide", gates, drones, [&](const auto& a, const auto& own) {
    ops::collide_gates(a.exec, own, points_of(a, from, "from"), points_of(a, to, "to"), radius,
                       a.template per_car<GateContact>(out, "out"), a.mask(mask));
  });
}

int trackgen_gates_localize(const TrackgenGates* gates, std::int32_t drones, const float* positions,
                            const TrackgenPathLocation* hints, TrackgenPathLocation* out, const std::int32_t* mask) {
  return query("trackgen_gates_localize", gates, drones, [&](const auto& a, const auto& own) {
    ops::localize(a.exec, own, points_of(a, positions, "positions"), a.template per_car<PathLocation>(out, "out"),
                  a.template optional<PathLocation>(hints, "hints", a.cars), a.mask(mask));
  });
}

int trackgen_gates_place(const TrackgenGates* gates, std::int32_t drones, const float* arclengths,
                         TrackgenDronePose* out, const std::int32_t* mask) {
  return query("trackgen_gates_place", gates, drones, [&](const auto& a, const auto& own) {
    ops::place(a.exec, own, a.template per_car<float>(arclengths, "arclengths"),
               a.template per_car<DronePose>(out, "out"), a.mask(mask));
  });
}

int trackgen_gates_look_ahead(const TrackgenGates* gates, std::int32_t drones, const TrackgenDronePose* poses,
                              const TrackgenGateProgress* progress, std::int32_t ahead, float* out,
                              const std::int32_t* mask) {
  return query("trackgen_gates_look_ahead", gates, drones, [&](const auto& a, const auto& own) {
    a.check.between("ahead", ahead, 1, max_course_gates);
    ops::look_ahead(a.exec, own, a.template per_car<DronePose>(poses, "poses"),
                    a.template per_car<GateProgress>(progress, "progress"), ahead,
                    a.template per_car<float>(out, "out", static_cast<std::size_t>(ahead) * values_per_gate),
                    a.mask(mask));
  });
}

int trackgen_gate_course_options_init(TrackgenGateCourseOptions* options) {
  return guarded([&] {
    const GateCourseOptions defaults;
    required(options, "options") = {detail::Access::parts(defaults).drones, -1, detail::Access::parts(defaults).ahead,
                                    0, 0};
  });
}

int trackgen_gate_course_create(const char* preset, const char* toml, std::int32_t num_envs, std::int32_t where,
                                const TrackgenGateCourseOptions* options, TrackgenGateCourse** course) {
  const TrackgenSource source{preset, toml, 1, 0, nullptr};
  return trackgen_gate_course_create_from(&source, num_envs, where, options, course);
}

int trackgen_gate_course_create_from(const TrackgenSource* source, std::int32_t num_envs, std::int32_t where,
                                     const TrackgenGateCourseOptions* options, TrackgenGateCourse** course) {
  const char* const call = "trackgen_gate_course_create";
  return create(course, "course", [&] {
    const TrackgenSource& own = required(source, "source");
    return make_in<AnyGateCourse>(call, where, [&](auto exec) {
      using Exec = decltype(exec);
      const Settings settings = settings_from(own.preset, own.toml, gate_settings());
      return GateCourse<Exec>(exec,
                              make_gate_pipeline(exec, settings, num_envs, inputs_from<Exec>(call, own, num_envs)),
                              options_of(options));
    });
  });
}

int trackgen_gate_course_create_on(const TrackgenGates* gates, const TrackgenGateCourseOptions* options,
                                   TrackgenGateCourse** course) {
  return create(course, "course", [&] {
    return made_from<AnyGateCourse>(required(gates, "gates").any, [&](auto exec, const auto& own) {
      return GateCourse<decltype(exec)>(exec, own, options_of(options));
    });
  });
}

void trackgen_gate_course_destroy(TrackgenGateCourse* course) { destroy(course); }

int trackgen_gate_course_generate(TrackgenGateCourse* course, const TrackgenMask* mask, std::uint32_t base,
                                  std::uint32_t first) {
  return with_course("trackgen_gate_course_generate", course, [&](const auto& a, auto& own) {
    own.regenerate(a.exec, mask_of(a, mask), SeedRange{base, first});
  });
}

int trackgen_gate_course_regenerate(TrackgenGateCourse* course, const TrackgenMask* mask) {
  return with_course("trackgen_gate_course_regenerate", course,
                     [&](const auto& a, auto& own) { own.regenerate(a.exec, mask_of(a, mask)); });
}

int trackgen_gate_course_reset(TrackgenGateCourse* course, const TrackgenMask* mask, const TrackgenDronePose* poses,
                               const std::int32_t* next_gates) {
  return with_course("trackgen_gate_course_reset", course, [&](const auto& a, auto& own) {
    own.reset(a.exec, mask_of(a, mask), a.template optional<DronePose>(poses, "poses", a.cars),
              a.template optional<std::int32_t>(next_gates, "next_gates", a.cars));
  });
}

int trackgen_gate_course_step(TrackgenGateCourse* course, float dt) {
  return with_course("trackgen_gate_course_step", course, [&](const auto& a, auto& own) { own.step(a.exec, dt); });
}

int trackgen_gate_course_array(const TrackgenGateCourse* course, std::int32_t which, void** data, std::size_t* bytes) {
  return with_course("trackgen_gate_course_array", course, [&](const auto& a, const auto& own) {
    share_one(a.check, which, data, bytes, own.poses(), own.progress(), own.contacts(), own.locations(),
              own.look_ahead());
  });
}

int trackgen_gate_course_gates(const TrackgenGateCourse* course, TrackgenGates** gates) {
  return create(gates, "gates", [&] {
    return made_from<AnyGates>(required(course, "course").any,
                               [](auto /*exec*/, const auto& own) { return own.gates(); });
  });
}
