#pragma once

#include <trackgen/detail/pipeline/height_params.hpp>
#include <trackgen/pipeline/draft.hpp>

namespace trackgen::detail {

// Leans the road into its corners, in full where the radius is 15 half-widths or less.
class BankCorners {
 public:
  static constexpr const char* name = "curvature";
  static constexpr StageKind kind = StageKind::banking;
  using Params = HeightParams;

  BankCorners() = default;
  BankCorners(const StageSetup& /*setup*/, const Params& params) : params_(params) {}

  KOKKOS_FORCEINLINE_FUNCTION Params& live_params() { return params_; }
  static std::size_t arena_bytes() { return 0; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, Draft& draft) const {
    using P = typename Team::Pack;
    Road& road = Access::inner(draft).road;
    const Loop center = road.center;
    for_each_pack(team, center.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const P curvature = menger_curvature(center.at<P>(i - 1), center.at<P>(i), center.at<P>(i + 1));
      store(road.heights.y, i, -params_.max_bank * clamp(15 * draft.half_width() * curvature, -1, 1));
    });
    close(team, road.heights);
    road.has_banking = true;
  }

 private:
  Params params_;
};

}  // namespace trackgen::detail
