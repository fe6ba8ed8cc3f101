// What the digests rest on: each operation on a pack gives the bits that it gives on a float.

#include <trackgen/detail/core/pack.hpp>

#include <catch2/catch_test_macros.hpp>

#include <cfloat>
#include <cstring>
#include <random>

namespace {

using Pack = trackgen::detail::HostPack;
constexpr int pack_width = trackgen::detail::Lanes<Pack>::count;

// Counts the pairs of awkward and random numbers for which a lane differs. NaNs may differ in their other bits.
template <class Operation>
int count_differing_lanes(Operation operation) {
  std::vector<float> numbers{0.0F,  -0.0F,  0.5F,    -0.5F,    1,         -1, 0x1p23F - 0.5F,
                             -3e9F, 1e-40F, FLT_MAX, INFINITY, -INFINITY, NAN};
  std::mt19937 random(1);
  while (numbers.size() < 64)
    numbers.push_back(std::ldexp(static_cast<float>(static_cast<int>(random())), -8 * static_cast<int>(random() % 6)));
  int differing = 0;
  for (const float other : numbers) {
    for (std::size_t first = 0; first < numbers.size(); first += pack_width) {
      float lanes[pack_width];
      trackgen::detail::store(trackgen::Span<float>(lanes, pack_width), 0,
                              operation(trackgen::detail::Lanes<Pack>::load(&numbers[first]), Pack(other)));
      for (int lane = 0; lane < pack_width; ++lane) {
        const float expected = operation(numbers[first + lane], other);
        const bool same = std::isnan(expected)
                              ? std::isnan(lanes[lane])
                              : lanes[lane] == expected && std::signbit(lanes[lane]) == std::signbit(expected);
        differing += same ? 0 : 1;
      }
    }
  }
  return differing;
}

}  // namespace

TEST_CASE("each lane of a pack is rounded as a float is", "[digest]") {
  namespace ours = trackgen::detail;
  CHECK(count_differing_lanes([](auto a, auto b) { return a / b; }) == 0);
  CHECK(count_differing_lanes([](auto a, auto b) { return a * b + a; }) == 0);
  CHECK(count_differing_lanes([](auto a, auto b) { return -a - b; }) == 0);
  CHECK(count_differing_lanes([](auto a, auto) { return ours::sqrt(a); }) == 0);
  CHECK(count_differing_lanes([](auto a, auto) { return ours::floor(a); }) == 0);
  CHECK(count_differing_lanes([](auto a, auto) { return ours::abs(a); }) == 0);
  CHECK(count_differing_lanes([](auto a, auto b) { return ours::min(a, b); }) == 0);
  CHECK(count_differing_lanes([](auto a, auto b) { return ours::max(a, b); }) == 0);
  CHECK(count_differing_lanes([](auto a, auto b) { return ours::select(a <= b || !(a > 1.0F), a, b); }) == 0);
  CHECK(count_differing_lanes([](auto a, auto b) { return ours::select(a == b && a >= b, -a, b); }) == 0);
}

TEST_CASE("operations across lanes see every lane", "[digest]") {
  using namespace trackgen::detail;
  for (int lane = 0; lane < pack_width; ++lane) {
    const auto mine = lane_index<Pack>(0) == static_cast<float>(lane);
    CHECK(lane_bits(mine) == 1U << lane);
    CHECK(lane_bits(Lanes<Pack>::mask(1U << lane)) == 1U << lane);
    CHECK(count_lanes(!mine) == pack_width - 1);
    CHECK(least_lane(select(mine, Pack(-3.0F), Pack(1.0F))) == -3);
    CHECK(greatest_lane(select(mine, Pack(3.0F), Pack(1.0F))) == 3);
  }
}
