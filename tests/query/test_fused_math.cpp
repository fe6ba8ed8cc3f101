#include "device_functions.hpp"
#include "support/batches.hpp"
#include "support/draws.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace trackgen;
using namespace trackgen::test;

TEST_CASE("every device function is right in a kernel with fused multiply-adds", "[long]") {
  if (!math_is_fused()) SKIP("this instruction set has none");
  constexpr int envs = 4;
  Settings settings = default_settings().set("friction.range", Interval{0.5, 1});
  apply_preset(settings, "f1tenth");
  const HostTrackBatch tracks = generate<Host>(settings, envs, {42});
  const BorderIndex<Kokkos::HostSpace> index(Host(), tracks);
  const DistanceField<Kokkos::HostSpace> field(Host(), envs, 512, 512);
  field.bake(Host(), tracks);
  Host().fence();
  Draws draws(1);
  for (int k = 0; k < 8000; ++k) {
    const TrackView track(tracks, k % envs);
    const float along = draws.between(5, track.length() - 5);
    // Half of the boxes are parallel to the road, where rounding decides which corner is nearest.
    const Box box{place(track, along, draws.between(-1.2F, 1.2F), k % 8 < 4 ? 0 : draws.between(-1, 1)), 0.58F, 0.31F};
    const Box other{place(track, along - draws.between(0.1F, 1), draws.between(-0.9F, 0.9F)), 0.58F, 0.31F};
    const Question question{tracks, index, field, k % envs, box, other, k < envs};
    const std::vector<Answer> strict = answers_to(question);
    const std::vector<Answer> fused = answers_with_fused_math(question);
    for (std::size_t i = 0; i < strict.size(); ++i) {
      if (std::abs(strict[i].value - fused[i].value) < 1e-3F * std::max(std::abs(strict[i].value) / 100, 1.0F))
        continue;
      FAIL("case " << k << ", answer " << i << ", " << strict[i].name << ": " << fused[i].value << " for "
                   << strict[i].value);
    }
  }
}
