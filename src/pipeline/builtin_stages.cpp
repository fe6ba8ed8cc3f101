#include "pipeline/builtin_stages.hpp"

namespace trackgen::detail {

std::size_t Springs::kept_bytes(const StageSetup& setup) {
  const SetupData& data = Access::parts(setup);
  const int even = setup.max_outline_points();
  const int controls = data.width_varies
                           ? even + fewest_graded_points
                           : points_for(data.largest.max_length, relaxation::spacing * data.largest.design_radius());
  const std::size_t graded = data.width_varies ? 2 * loop_bytes(even) + graded_polygon_bytes(even) : 0;
  return graded + loop_bytes(controls) + max(relax_bytes<float>(controls), relax_bytes<HostPack>(controls)) +
         smooth_curve_bytes(controls);
}

template <bool OnCpu>
Catalog builtin_stages() {
  return compile_builtin_stages<OnCpu>();
}

template Catalog builtin_stages<true>();
#define TRACKGEN_INSTANTIATE_STAGES(Space) template Catalog builtin_stages<false>();
TRACKGEN_IF_DEVICE(TRACKGEN_INSTANTIATE_STAGES)

}  // namespace trackgen::detail
