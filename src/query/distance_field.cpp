#include "query/bake_distance.hpp"

namespace trackgen::detail {

template <class ExecSpace>
void bake_distance(const ExecSpace& exec, const FieldRows& field, const ArrayInfo& storage, const BatchRef& tracks,
                   const EnvMask& mask) {
  const Call check(exec, "trackgen::DistanceField::bake");
  const int envs = tracks.rows.num_envs;
  if (envs != field.layout.count)
    check.fail("tracks has " + std::to_string(envs) + " envs", std::to_string(field.layout.count));
  check.usable({"tracks", tracks.storage});
  check.usable({"the field", storage});
  check.exactly({"mask", mask}, envs);
  detail::each_env(exec, check.call(), envs, IfActive<BakeDistance>{{field, tracks.rows}, mask.selection});
}

#define TRACKGEN_INSTANTIATE_FIELD(Space) \
  template void bake_distance(const Space&, const FieldRows&, const ArrayInfo&, const BatchRef&, const EnvMask&);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_FIELD)

}  // namespace trackgen::detail
