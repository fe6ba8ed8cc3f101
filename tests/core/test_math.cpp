#include <trackgen/detail/core/random.hpp>

#include "support/workbench.hpp"

#include <catch2/catch_test_macros.hpp>

#include <array>
#include <cstring>

using namespace trackgen;
using namespace trackgen::test;

namespace {

std::uint32_t bits(float x) {
  std::uint32_t result = 0;
  std::memcpy(&result, &x, sizeof x);
  return result;
}

std::array<float, max_lanes> lanes_of(HostPack pack) {
  std::array<float, max_lanes> lanes{};
  store(Span<float>(lanes.data(), max_lanes), 0, pack);
  return lanes;
}

}  // namespace

TEST_CASE("direction and angle_of agree with the standard library, and packs with scalars") {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> angles(-1000, 1000);
  double direction_error = 0;
  double angle_error = 0;
  int differing = 0;
  for (int i = 0; i < 100000; ++i) {
    const float angle = i < 64 ? static_cast<float>(i - 32) * pi / 4 : angles(random) / (i % 2 == 0 ? 1.0F : 200.0F);
    const Vec2 got = direction(angle);
    direction_error = std::max(
        {direction_error, std::abs(got.x - std::cos(double{angle})), std::abs(got.y - std::sin(double{angle}))});
    const Vec2 v = std::exp(angles(random) / 50) * got;
    angle_error =
        std::max(angle_error, std::abs(std::remainder(angle_of(v) - std::atan2(double{v.y}, double{v.x}), 2 * M_PI)));
    const auto packed = direction(HostPack(angle));
    const bool same = bits(lanes_of(packed.x)[0]) == bits(got.x) && bits(lanes_of(packed.y)[0]) == bits(got.y) &&
                      bits(lanes_of(angle_of(broadcast<HostPack>(v)))[0]) == bits(angle_of(v));
    differing += same ? 0 : 1;
  }
  CHECK(direction_error < 2e-7);
  CHECK(angle_error < 4e-7);
  CHECK(differing == 0);
  CHECK(angle_of(Vec2{0, 0}) == 0);
}

TEST_CASE("a fixed-point sum is accurate at any magnitude") {
  for (const float largest : {1e-12F, 1.0F, 3e12F}) {
    const FixedPoint fixed(largest);
    const float term = largest / 3;
    CHECK(std::abs(fixed.decode(fixed.encode(term) * (1 << 24)) / (term * 0x1p24) - 1) < 1e-7);
  }
  CHECK(FixedPoint(0).encode(0) == 0);
}

TEST_CASE("hash32 is MurmurHash3's finaliser") {
  // MurmurHash3_x86_32 of an empty key is the finaliser of its seed.
  CHECK(hash32(0) == 0);
  CHECK(hash32(1) == 0x514E28B7U);
  CHECK(hash32(0xFFFFFFFFU) == 0x81F16F39U);
}
