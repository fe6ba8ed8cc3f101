#include <trackgen/query/height_field.hpp>

#include "query/field_frame.hpp"
#include "query/terrain.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

struct BakeHeights {
  Terrain terrain;
  TrackRows tracks;
  bool only_stale;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, int env) const {
    const FieldRows& field = terrain.field;
    const TrackView track(tracks, env);
    if (only_stale && read_shared(team, field.sources[env].stamp) == track.stamp()) return;
    if (!track.ok()) return clear_field(team, field, tracks, env);
    const Lattice corners = lattice_around(team, field, track);
    team.single([&] {
      field.frames[env] = {corners.origin, corners.step};
      field.sources[env] = {tracks, track.stamp()};
    });
    const int width = field.layout.size[0];
    const int height = field.layout.size[1];
    const MembraneSolver::Sizes each = MembraneSolver::sizes(width, height);
    bake_terrain(team, track, {corners.at(0.5F, 0.5F), corners.step},
                 {width, height, texels_of(field).of(env), terrain.coarse + each.heights * env,
                  terrain.held + each.words * env});
  }
};

}  // namespace TRACKGEN_ISA

std::pair<std::size_t, std::size_t> terrain_workspace(int width, int height) {
  const MembraneSolver::Sizes each = MembraneSolver::sizes(width, height);
  return {each.heights, each.words};
}

template <class ExecSpace>
void bake_heights(const ExecSpace& exec, const Terrain& terrain, const TrackRows& tracks, Selection mask,
                  bool only_stale) {
  detail::each_env(exec, "trackgen::HeightField::bake", tracks.num_envs,
                   IfActive<BakeHeights>{{terrain, tracks, only_stale}, mask});
}

#define TRACKGEN_INSTANTIATE_HEIGHTS(Space) \
  template void bake_heights(const Space&, const Terrain&, const TrackRows&, Selection, bool);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_HEIGHTS)

}  // namespace trackgen::detail
