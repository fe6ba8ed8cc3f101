#include <trackgen/textures.hpp>

#include "support/digests.hpp"
#include "support/draws.hpp"
#include "support/spaces.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

template <int Rank, class Value, class Element, class Space>
std::uint64_t digest_of_samples(const Space& exec, std::array<int, Rank> size, float greatest, std::uint64_t hash) {
  using Point = TexturePoint<Rank>;
  Draws draws(Rank);
  std::size_t elements = 2 * detail::Components<Value>::count;
  for (const int n : size) elements *= n;
  const auto data = draws.view<Element>(elements, 0, greatest);
  const auto points = draws.view<Point>(202, -2, 3);
  const auto lod = draws.view<float>(points.size(), -1, 4);
  const auto out = junk<Value>(points.size());
  const auto slopes = junk<Point>(points.size());
  for (const Address address : {Address::clamp, Address::wrap, Address::mirror, Address::border}) {
    for (const Filter filter : {Filter::closest, Filter::linear}) {
      const auto options = TextureOptions().address(address).filter(filter).mip_levels(0);
      const TextureBatch<Rank, Value, SharedSpace> textures(exec, 2, size, data, options);
      ops::sample_texture(exec, textures, points, out);
      hash = digest(bytes_in(out), hash);
      ops::sample_texture(exec, textures, points, out, lod);
      ops::sample_texture_adjoint(exec, textures, points, out, slopes, lod);
      hash = digest(bytes_in(out) + bytes_in(slopes), hash);
    }
  }
  return hash;
}

template <class Space>
void check_field_digests() {
  const Space exec;
  std::uint64_t hash = digest_of_samples<1, Vec4, std::int16_t>(exec, {37}, 30000, 0);
  hash = digest_of_samples<2, float, float>(exec, {13, 22}, 5, hash);
  check_digest<Space>("textures", digest_of_samples<3, Vec2, std::uint8_t>(exec, {9, 4, 7}, 255, hash));

  auto pipeline = make_pipeline(exec, default_settings(), 8);
  const auto tracks = pipeline.make_batch(exec);
  pipeline.generate(exec, tracks, SeedRange{2026});
  const DistanceField<SharedSpace> field(exec, 8, 45, 37);
  field.bake(exec, tracks);
  check_digest<Space>("distance_field", digest(bytes_in(field.textures().texels()) + bytes_in(field.frames())));
}

}  // namespace

TEST_CASE("textures and distance fields have the stored digests", "[digest]") {
#define TRACKGEN_CHECK_FIELD_DIGESTS(Space) check_field_digests<Space>();
  TRACKGEN_FOR_EACH_SPACE(TRACKGEN_CHECK_FIELD_DIGESTS)
}

TEST_CASE("many bilinear samples are those of one point at a time", "[digest]") {
  Draws draws(7);
  constexpr int size = 2 * 1100;
  for (const Address address : {Address::clamp, Address::wrap, Address::mirror, Address::border}) {
    for (const bool normalized : {true, false}) {
      const auto options = TextureOptions().address(address).normalized(normalized);
      const TextureBatch<2, float, SharedSpace> textures(Host(), 2, {61, 60},
                                                         draws.view<float>(std::size_t{2} * 61 * 60, -1, 1), options);
      const auto points = draws.view<Vec2>(size, 0, normalized ? 1 : 60);
      int k = 0;
      for (const float odd : {NAN, INFINITY, -1e38F, 1e30F, 1.5F, -0.0F, 1.0F}) points(70 * k++) = {0.5F, odd};
      // A stretch that is all outside.
      for (k = 900; k < 1000; ++k) points(k).x -= 70;
      const auto out = junk<float>(size);
      ops::sample_texture(Host(), textures, points, out);
      const auto expected = junk<float>(size);
      Host().fence();
      for (int i = 0; i < size; ++i) expected(i) = textures[i / 1100].sample(points(i));
      CHECK((bytes_in(out) == bytes_in(expected)));
    }
  }
}
