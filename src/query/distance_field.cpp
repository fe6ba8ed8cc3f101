#include "query/bake_distance.hpp"

namespace trackgen::detail {

template <class ExecSpace>
void bake_distance(const ExecSpace& exec, const FieldRows& field, const TrackRows& tracks, Selection mask) {
  detail::each_env(exec, "trackgen::DistanceField::bake", tracks.num_envs,
                   IfActive<BakeDistance>{{field, tracks}, mask});
}

#define TRACKGEN_INSTANTIATE_FIELD(Space) \
  template void bake_distance(const Space&, const FieldRows&, const TrackRows&, Selection);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_FIELD)

}  // namespace trackgen::detail
