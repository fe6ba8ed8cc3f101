#include "support/digests.hpp"
#include "support/variants.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace trackgen;
using namespace trackgen::test;

namespace {

int count_for(const std::string& generator) { return is_quick(generator) ? 200 : 10; }

// 0.1.0 gave these seeds for the base 2026. A caller's seed keeps its track, so but for circuits these are its digests.
template <class Space>
HostTrackBatch from_own_seeds(const Settings& settings, int count) {
  const auto seeds = zeros<std::int32_t>(count);
  for (int env = 0; env < count; ++env) seeds(env) = static_cast<std::int32_t>(detail::hash32(2026) + env);
  auto pipeline = make_pipeline(Space(), settings, count);
  const auto batch = pipeline.make_batch(Space());
  pipeline.generate(Space(), batch, typename Pipeline<Space>::PerEnv(seeds.data(), count));
  return snapshot(batch);
}

template <class Space>
void check_track_digests() {
  for (const std::string& generator : generator_names()) {
    std::uint64_t hash = 0;
    for (const Settings& settings : variants_of(generator))
      hash = digest(from_own_seeds<Space>(settings, count_for(generator)), hash);
    check_digest<Space>(generator, hash);
  }
  std::uint64_t hash = 0;
  for (const std::string& generator : generator_names())
    hash = digest(from_own_seeds<Space>(with_varying_width(generator), count_for(generator) / 2), hash);
  check_digest<Space>("varying_width", hash);
  for (const char* preset : {"grand-prix", "f1tenth", "formula-student", "deepracer"}) {
    Settings settings = default_settings();
    apply_preset(settings, preset);
    check_digest<Space>(preset, digest(from_own_seeds<Space>(settings, 20)));
  }
  hash = digest(from_own_seeds<Space>(hilly("formula-student", "flat", 1), 10));
  for (const std::string& profile : hill_profiles) {
    hash = digest(from_own_seeds<Space>(hilly("default", profile), 20), hash);
    hash = digest(from_own_seeds<Space>(hilly("grand-prix", profile, 1), 5), hash);
  }
  check_digest<Space>("heights", hash);
}

}  // namespace

TEST_CASE("each generator's tracks have the stored digest", "[digest]") {
  if (const char* expected = std::getenv("TRACKGEN_EXPECTED_ISA")) REQUIRE(build_info().simd == expected);
#define TRACKGEN_CHECK_TRACK_DIGESTS(Space) check_track_digests<Space>();
  TRACKGEN_FOR_EACH_SPACE(TRACKGEN_CHECK_TRACK_DIGESTS)
}
