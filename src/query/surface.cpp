// The ops on a road's heights.

#include "query/query_kernels.hpp"

namespace trackgen {
namespace detail {
inline namespace TRACKGEN_ISA {

struct LocalizeAtHeight {
  LocalizeRows rows;
  const float* z;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    rows.out[car] = localize({rows.tracks, env}, rows.poses[car], z[car], hint_of(rows.hints, car));
  }
};

struct ReadSurface {
  TrackRows rows;
  const Vec2* points;
  const Location* hints;
  unsigned per_hint;
  Surface* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t point) const {
    out[point] = surface({rows, env}, points[point], hint_of(hints, static_cast<unsigned>(point) / per_hint));
  }
};

struct ReadTerrain {
  FieldRows field;
  const Vec2* points;
  float* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t point) const {
    out[point] = terrain_height(field.of(env), points[point]);
  }
};

}  // namespace TRACKGEN_ISA

template <class ExecSpace>
void read_terrain(const ExecSpace& exec, const FieldRows& field, const ArrayInfo& storage,
                  const ViewOf<const Vec2>& points, const ViewOf<float>& out, const EnvMask& mask) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::terrain_height", field.layout.count, storage,
                                  {"points", points}, mask);
  call.required({"out", out});
  call.launch(exec, {"out", out}, {{"points", points}}, ReadTerrain{field, points.data, out.data});
}

}  // namespace detail

template <class ExecSpace>
void ops::localize_at_height(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Pose>& poses,
                             const ViewOf<const float>& z, const ViewOf<Location>& out,
                             const ViewOf<const Location>& hints, const EnvMask& mask) {
  const detail::QueryCall<ExecSpace> call(exec, "trackgen::ops::localize_at_height", tracks, {"poses", poses}, mask);
  call.required({"z", z});
  call.required({"out", out});
  call.per_car({"hints", hints});
  if (hints.data != out.data) call.check.apart({{"out", out}}, {{"hints", hints}});
  call.launch(exec, {"out", out}, {{"poses", poses}, {"z", z}},
              detail::LocalizeAtHeight{{tracks.rows, poses.data, hints.data, out.data}, z.data});
}

template <class ExecSpace>
void ops::surface(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Vec2>& points,
                  const ViewOf<Surface>& out, const ViewOf<const Location>& hints, const EnvMask& mask) {
  const detail::QueryCall<ExecSpace> call(exec, "trackgen::ops::surface", tracks, {"points", points}, mask);
  call.required({"out", out});
  const int hinted = hints.given ? call.per_env({"hints", hints}) : call.cars();
  if (call.cars() > 0 && (hinted == 0 || call.cars() % hinted != 0))
    call.check.fail("hints has " + std::to_string(hints.size) + " elements",
                    "one for each point, or for each equal run of an env's");
  call.launch(exec, {"out", out}, {{"points", points}, {"hints", hints}},
              detail::ReadSurface{tracks.rows, points.data, hints.data,
                                  static_cast<unsigned>(call.cars() / std::max(hinted, 1)), out.data});
}

#define TRACKGEN_INSTANTIATE_SURFACE(Space)                                                                    \
  template void detail::read_terrain(const Space&, const detail::FieldRows&, const detail::ArrayInfo&,         \
                                     const ViewOf<const Vec2>&, const ViewOf<float>&, const EnvMask&);         \
  template void ops::localize_at_height(const Space&, const BatchRef&, const ViewOf<const Pose>&,              \
                                        const ViewOf<const float>&, const ViewOf<Location>&,                   \
                                        const ViewOf<const Location>&, const EnvMask&);                        \
  template void ops::surface(const Space&, const BatchRef&, const ViewOf<const Vec2>&, const ViewOf<Surface>&, \
                             const ViewOf<const Location>&, const EnvMask&);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_SURFACE)

}  // namespace trackgen
