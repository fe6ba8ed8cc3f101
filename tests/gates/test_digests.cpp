#include "flights.hpp"
#include "support/digests.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

template <class Space>
void check_gate_digests() {
  std::uint64_t courses = 0;
  std::uint64_t flights = 0;
  for (const Settings& settings : gate_variants()) {
    GateCourse<Space> course(Space(), settings, 40, GateCourseOptions().drones(cars));
    course.generate(Space(), SeedRange{2026});
    courses = digest(snapshot(course.gates()), courses);
    for (int env = 0; env < 8; ++env) {
      fly_on(course, 9);
      flights = digest(results_of(course, env), flights);
    }
  }
  check_digest<Space>("gates", courses);
  check_digest<Space>("flights", flights);
}

}  // namespace

TEST_CASE("gate courses and flights have the stored digest", "[digest]") {
#define TRACKGEN_CHECK_GATE_DIGESTS(Space) check_gate_digests<Space>();
  TRACKGEN_FOR_EACH_SPACE(TRACKGEN_CHECK_GATE_DIGESTS)
}
