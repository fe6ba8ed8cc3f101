#include "support/digests.hpp"
#include "support/variants.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace trackgen;
using namespace trackgen::test;

namespace {

int count_for(const std::string& generator) { return is_quick(generator) ? 200 : 10; }

template <class Space>
void check_track_digests() {
  for (const std::string& generator : generator_names()) {
    std::uint64_t hash = 0;
    for (const Settings& settings : variants_of(generator))
      hash = digest(generate<Space>(settings, count_for(generator), {2026}), hash);
    check_digest<Space>(generator, hash);
  }
  std::uint64_t hash = 0;
  for (const std::string& generator : generator_names())
    hash = digest(generate<Space>(with_varying_width(generator), count_for(generator) / 2, {2026}), hash);
  check_digest<Space>("varying_width", hash);
  for (const char* preset : {"grand-prix", "f1tenth", "formula-student", "deepracer"}) {
    Settings settings = default_settings();
    apply_preset(settings, preset);
    check_digest<Space>(preset, digest(generate<Space>(settings, 20, {2026})));
  }
}

}  // namespace

TEST_CASE("each generator's tracks have the stored digest", "[digest]") {
  if (const char* expected = std::getenv("TRACKGEN_EXPECTED_ISA")) REQUIRE(build_info().simd == expected);
#define TRACKGEN_CHECK_TRACK_DIGESTS(Space) check_track_digests<Space>();
  TRACKGEN_FOR_EACH_SPACE(TRACKGEN_CHECK_TRACK_DIGESTS)
}
