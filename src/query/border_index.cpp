#include "query/index_borders.hpp"

namespace trackgen::detail {

template <class ExecSpace>
void update_index(const ExecSpace& exec, const Indexed& index, const EnvMask& mask) {
  const Call check(exec, "trackgen::BorderIndex::update");
  check.usable({"the index", index.storage});
  check.exactly({"mask", mask}, index.rows.tracks.num_envs);
  detail::each_env(exec, check.call(), index.rows.tracks.num_envs,
                   IfActive<IndexBorders>{{index.rows}, mask.selection});
}

#define TRACKGEN_INSTANTIATE_INDEX(Space) template void update_index(const Space&, const Indexed&, const EnvMask&);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_INDEX)

}  // namespace trackgen::detail
