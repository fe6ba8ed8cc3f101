#include <trackgen/textures.hpp>

#include "support/draws.hpp"
#include "support/refusals.hpp"
#include "support/spaces.hpp"
#include "support/tool_events.hpp"
#include "support/traps.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

constexpr Address addresses[] = {Address::clamp, Address::wrap, Address::mirror, Address::border};

template <int Rank, class Value = float>
using Textures = TextureBatch<Rank, Value, SharedSpace>;

template <int Rank, class Value, class Element = float>
Textures<Rank, Value> random_textures(Draws& draws, int count, TextureOptions options) {
  std::array<int, Rank> size{};
  std::size_t elements = count * detail::Components<Value>::count;
  for (int& n : size) elements *= n = 1 + draws.below(12);
  options.address(addresses[draws.below(4)], addresses[draws.below(4)], addresses[draws.below(4)]);
  return {Device(), count, size, draws.view<Element>(elements, 0, 100), options.mip_levels(0)};
}

// One point at a time, as a user's kernel does.
template <int Rank, class Value>
struct SampleEach {
  Textures<Rank, Value> textures;
  SharedView<TexturePoint<Rank>> points;
  SharedView<Value> out;

  KOKKOS_FUNCTION void operator()(int i) const {
    out(i) = textures[i / (static_cast<int>(out.size()) / textures.count())].sample(points(i));
  }
};

template <int Rank, class Value, class Element>
void check_op_against_kernel(unsigned seed) {
  CAPTURE(Rank, seed);
  Draws draws(seed);
  const auto options = TextureOptions().filter(static_cast<Filter>(draws.below(2))).normalized(draws.below(2) == 0);
  const auto textures = random_textures<Rank, Value, Element>(draws, 3, options);
  const int size = 3 * (100 + draws.below(300));
  const auto points = draws.view<TexturePoint<Rank>>(size, -14, 14);
  auto* const coordinates = reinterpret_cast<float*>(points.data());
  for (int i = 0; i + 1 < size; i += 7) {
    coordinates[i * Rank + draws.below(Rank)] = not_finite[draws.below(3)];
    coordinates[(i + 1) * Rank + draws.below(Rank)] = huge[draws.below(8)];
  }
  const auto batched = junk<Value>(size);
  const auto each = junk<Value>(size);
  {
    const FloatingPointTraps traps;
    ops::sample_texture(Device(), textures, points, batched);
    Kokkos::parallel_for(Kokkos::RangePolicy<Device>(0, size), SampleEach<Rank, Value>{textures, points, each});
  }
  CHECK((bytes_in(batched) == bytes_in(each)));
  int wrong = 0;
  for (int i = 0; i < size; ++i) {
    for (const float value : detail::Components(each(i)).values)
      wrong += (i % 7 == 0 && i + 1 < size ? std::isnan(value) : value >= 0 && value <= 100.001F) ? 0 : 1;
  }
  CHECK(wrong == 0);
}

template <int Rank>
void check_gradients(unsigned seed) {
  CAPTURE(Rank, seed);
  Draws draws(seed);
  const auto texture = random_textures<Rank, Vec2>(draws, 1, TextureOptions().normalized(seed % 2 == 0));
  const auto points = draws.view<TexturePoint<Rank>>(100, -1, 2);
  const auto lod = draws.view<float>(100, -0.5F, 4);
  const auto weights = draws.view<Vec2>(100, -1, 1);
  const auto to_points = junk<TexturePoint<Rank>>(100);
  const auto to_lod = junk<float>(100);
  ops::sample_texture_adjoint(Device(), texture, points, weights, to_points, lod, to_lod);
  Kokkos::fence();

  int smooth = 0;
  for (int i = 0; i < 100; ++i) {
    for (int axis = 0; axis <= Rank; ++axis) {
      constexpr float step = 0x1p-9F;
      const auto at = [&](float shift) {
        detail::Components point(points(i));
        if (axis < Rank) point.values[axis] += shift;
        return double{dot(weights(i), texture[0].sample(point.whole(), lod(i) + (axis == Rank ? shift : 0)))};
      };
      const double ahead = (at(step) - at(0)) / step;
      const double behind = (at(0) - at(-step)) / step;
      // Values of 100 round by 1e-5, which is 0.005 in a slope. The two differ more only across a kink.
      if (std::abs(ahead - behind) > 0.1) continue;
      ++smooth;
      const float slope = axis < Rank ? detail::Components(to_points(i)).values[axis] : to_lod(i);
      CHECK(std::abs(slope - (ahead + behind) / 2) < 0.1 + 1e-4 * std::abs(slope));
    }
    CHECK(texture[0].gradient(points(i), weights(i), lod(i)).lod == to_lod(i));
  }
  CHECK(smooth > 80 * (Rank + 1));
}

}  // namespace

TEST_CASE("the op gives a kernel's bytes, NaN for a point that is not finite, and a texel for a huge one") {
  for (unsigned seed = 0; seed < 20; ++seed) {
    check_op_against_kernel<1, Vec4, std::uint8_t>(seed);
    check_op_against_kernel<2, float, float>(seed);
    check_op_against_kernel<3, Vec2, float>(seed);
  }
}

TEST_CASE("a texture's gradients agree with finite differences") {
  for (unsigned seed = 0; seed < 10; ++seed) {
    check_gradients<1>(seed);
    check_gradients<2>(seed);
    check_gradients<3>(seed);
  }
}

TEST_CASE("wrap and mirror repeat however far out") {
  const auto data = Draws(1).view<float>(1024, 0, 1);
  for (const Address address : {Address::wrap, Address::mirror}) {
    const Texture<1, float, SharedSpace> texture(Device(), {1024}, data, TextureOptions().address(address));
    for (const float whole : {8190.0F, 8192.0F, -10000.0F, 1e6F}) {
      for (const float u : {0.25F, 1.75F}) CHECK(texture.sample(whole + u) == texture.sample(u));
    }
  }
}

TEST_CASE("a lod that is not finite, or a texture outside the batch, gives NaN") {
  Draws draws(1);
  const auto textures = random_textures<1, float>(draws, 2, {});
  for (const float lod : not_finite) CHECK(std::isnan(textures[0].sample(0.5F, lod)));
  for (const int index : {-1, 2}) CHECK(std::isnan(textures[index].gradient(0.5F, 1).point));
  CHECK(std::isnan(Texture<2>().sample({0, 0})));
}

TEST_CASE("every Half survives a round trip, and a float between two goes to the nearer or the even one") {
  int wrong = 0;
  for (std::uint16_t bits = 0; bits < 0x7C00; ++bits) {
    const float low = to_float(Half{bits});
    const float middle = (low + (bits < 0x7BFF ? to_float(Half{static_cast<std::uint16_t>(bits + 1)}) : 65536)) / 2;
    const bool right = to_half(low).bits == bits && to_half(-low).bits == (bits | 0x8000U) &&
                       to_half(std::nextafter(middle, 0.0F)).bits == bits && to_half(middle).bits == bits + bits % 2 &&
                       to_half(std::nextafter(middle, INFINITY)).bits == bits + 1;
    wrong += right ? 0 : 1;
  }
  CHECK(wrong == 0);
  CHECK(std::isnan(to_float(to_half(NAN))));
}

TEST_CASE("an update renews the masked textures and their mips, and only launches kernels", "[tools]") {
  const Device exec = own_instance();
  Draws draws(3);
  const auto options = TextureOptions().mip_levels(0);
  constexpr std::size_t each = std::size_t{90} * 70;
  const auto before = draws.view<Vec2>(3 * each, 0, 1);
  const auto after = draws.view<Vec2>(3 * each, 0, 1);
  const Textures<2, Vec2> textures(exec, 3, {90, 70}, before, options);
  const auto mask = view_of<int>({0, 1, -1});
  const auto points = draws.view<Vec2>(30, 0, 1);
  const auto out = junk<Vec2>(30);
  const auto slopes = junk<Vec2>(30);
  record_events([&] {
    textures.update(exec, after, mask);
    ops::sample_texture(exec, textures, points, out);
    ops::sample_texture_adjoint(exec, textures, points, out, slopes);
  }).check_only_kernels(exec, "trackgen::");

  std::copy_n(&after(each), each, &before(each));
  const Textures<2, Vec2> expected(exec, 3, {90, 70}, before, options);
  for (int level = 0; level < 7; ++level) CHECK((bytes_in(textures.texels(level)) == bytes_in(expected.texels(level))));
}

TEST_CASE("textures refuse bad arguments by name") {
  const Device exec;
  const auto six = zeros<float>(6);
  check_refused("height is 0", [&] { Textures<2>(exec, 1, {6, 0}, six); });
  check_refused("count is -1", [&] { Textures<1>(exec, -1, {6}, six); });
  check_refused("data has 6 elements, expected 12 for 6 texels of 2 channels", [&] {
    Textures<2, Vec2>(exec, 1, {3, 2}, six);
  });
  check_refused("data has 6 elements", [&] { Textures<2>(exec, 1000, {30000, 30000}, six); });
  check_refused("2^31 elements", [&] { Textures<3>(exec, 1, {4096, 4096, 4096}, TexelType::uint8); });
  check_refused("2^40 elements", [&] { Textures<2>(exec, INT_MAX, {1024, 1024}, TexelType::uint8); });

  const Textures<1> textures(exec, 2, {3}, six);
  check_refused("another element type", [&] { textures.update(exec, zeros<std::uint8_t>(6)); });
  check_refused("mask has 3", [&] { textures.update(exec, six, zeros<int>(3)); });
  check_refused("level is 1", [&] { textures.texels(1); });
  check_refused("each of 2 textures", [&] { ops::sample_texture(exec, textures, zeros<float>(5), zeros<float>(5)); });
  check_refused("out has 4", [&] { ops::sample_texture(exec, textures, six, zeros<float>(4)); });
  check_refused("points", [&] { ops::sample_texture(exec, textures, six, six); });
}
