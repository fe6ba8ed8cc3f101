#include <trackgen/gates/batched.hpp>

#include "query/query_call.hpp"

namespace trackgen {
namespace detail {
inline namespace TRACKGEN_ISA {

struct AdvanceDrone {
  GateRows rows;
  const Vec3* positions;
  float dt;
  GateProgress* progress;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t drone) const {
    advance({rows, env}, positions[drone], dt, progress[drone]);
  }
};

struct CollideDrone {
  GateRows rows;
  const Vec3* from;
  const Vec3* to;
  float radius;
  GateContact* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t drone) const {
    out[drone] = collide(GateView(rows, env), from[drone], to[drone], radius);
  }
};

struct LocalizeDrone {
  GateRows rows;
  const Vec3* positions;
  const PathLocation* hints;
  PathLocation* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t drone) const {
    out[drone] = localize(GateView(rows, env), positions[drone], hints != nullptr ? hints[drone] : PathLocation{});
  }
};

struct PlaceDrone {
  GateRows rows;
  const float* arclengths;
  DronePose* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t drone) const {
    out[drone] = place(GateView(rows, env), arclengths[drone]);
  }
};

struct SeeGates {
  GateRows rows;
  const DronePose* poses;
  const GateProgress* progress;
  int gates;
  float* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t drone) const {
    look_ahead(GateView(rows, env), poses[drone], progress[drone].next_gate, gates,
               out + drone * gates * values_per_gate);
  }
};

}  // namespace TRACKGEN_ISA
}  // namespace detail

template <class ExecSpace>
void ops::advance(const ExecSpace& exec, const GateBatchRef& courses, const ViewOf<const Vec3>& positions, float dt,
                  const ViewOf<GateProgress>& progress, const EnvMask& mask) {
  const detail::QueryCall<ExecSpace> call(exec, "trackgen::ops::advance", courses.rows.num_envs, courses.storage,
                                          {"positions", positions}, mask);
  call.check.number("dt", dt, 0, 1e9F);
  call.required({"progress", progress});
  call.launch(exec, {"progress", progress}, {{"positions", positions}},
              detail::AdvanceDrone{courses.rows, positions.data, dt, progress.data});
}

template <class ExecSpace>
void ops::collide_gates(const ExecSpace& exec, const GateBatchRef& courses, const ViewOf<const Vec3>& from,
                        const ViewOf<const Vec3>& to, float radius, const ViewOf<GateContact>& out,
                        const EnvMask& mask) {
  const detail::QueryCall<ExecSpace> call(exec, "trackgen::ops::collide_gates", courses.rows.num_envs, courses.storage,
                                          {"from", from}, mask);
  call.check.number("radius", radius, 0, detail::greatest_length);
  call.required({"to", to});
  call.required({"out", out});
  call.launch(exec, {"out", out}, {{"from", from}, {"to", to}},
              detail::CollideDrone{courses.rows, from.data, to.data, radius, out.data});
}

template <class ExecSpace>
void ops::localize(const ExecSpace& exec, const GateBatchRef& courses, const ViewOf<const Vec3>& positions,
                   const ViewOf<PathLocation>& out, const ViewOf<const PathLocation>& hints, const EnvMask& mask) {
  const detail::QueryCall<ExecSpace> call(exec, "trackgen::ops::localize", courses.rows.num_envs, courses.storage,
                                          {"positions", positions}, mask);
  call.required({"out", out});
  call.per_car({"hints", hints});
  if (hints.data != out.data) call.check.apart({{"out", out}}, {{"hints", hints}});
  call.launch(exec, {"out", out}, {{"positions", positions}},
              detail::LocalizeDrone{courses.rows, positions.data, hints.data, out.data});
}

template <class ExecSpace>
void ops::place(const ExecSpace& exec, const GateBatchRef& courses, const ViewOf<const float>& arclengths,
                const ViewOf<DronePose>& out, const EnvMask& mask) {
  const detail::QueryCall<ExecSpace> call(exec, "trackgen::ops::place", courses.rows.num_envs, courses.storage,
                                          {"arclengths", arclengths}, mask);
  call.required({"out", out});
  call.launch(exec, {"out", out}, {{"arclengths", arclengths}},
              detail::PlaceDrone{courses.rows, arclengths.data, out.data});
}

template <class ExecSpace>
void ops::look_ahead(const ExecSpace& exec, const GateBatchRef& courses, const ViewOf<const DronePose>& poses,
                     const ViewOf<const GateProgress>& progress, int gates, const ViewOf<float>& out,
                     const EnvMask& mask) {
  const detail::QueryCall<ExecSpace> call(exec, "trackgen::ops::look_ahead", courses.rows.num_envs, courses.storage,
                                          {"poses", poses}, mask);
  call.check.between("gates", gates, 1, max_course_gates);
  call.required({"progress", progress});
  call.required({"out", out}, gates * values_per_gate);
  call.launch(exec, {"out", out}, {{"poses", poses}, {"progress", progress}},
              detail::SeeGates{courses.rows, poses.data, progress.data, gates, out.data});
}

#define TRACKGEN_INSTANTIATE_GATES(Space)                                                                           \
  template void ops::advance(const Space&, const GateBatchRef&, const ViewOf<const Vec3>&, float,                   \
                             const ViewOf<GateProgress>&, const EnvMask&);                                          \
  template void ops::collide_gates(const Space&, const GateBatchRef&, const ViewOf<const Vec3>&,                    \
                                   const ViewOf<const Vec3>&, float, const ViewOf<GateContact>&, const EnvMask&);   \
  template void ops::localize(const Space&, const GateBatchRef&, const ViewOf<const Vec3>&,                         \
                              const ViewOf<PathLocation>&, const ViewOf<const PathLocation>&, const EnvMask&);      \
  template void ops::place(const Space&, const GateBatchRef&, const ViewOf<const float>&, const ViewOf<DronePose>&, \
                           const EnvMask&);                                                                         \
  template void ops::look_ahead(const Space&, const GateBatchRef&, const ViewOf<const DronePose>&,                  \
                                const ViewOf<const GateProgress>&, int, const ViewOf<float>&, const EnvMask&);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_GATES)

}  // namespace trackgen
