// Samples each env's friction and its distance to the road's edge in one kernel, and draws both.

#include <trackgen/textures.hpp>
#include <trackgen/trackgen.hpp>

#include <png.h>

#include <iostream>
#include <random>

namespace {

constexpr int envs = 3;
constexpr int side = 256;  // of one panel, in pixels

struct Rgb {
  std::uint8_t red, green, blue;
};

KOKKOS_INLINE_FUNCTION Rgb rgb(float red, float green, float blue) {
  return {static_cast<std::uint8_t>(255 * red), static_cast<std::uint8_t>(255 * green),
          static_cast<std::uint8_t>(255 * blue)};
}

bool write_png(const char* path, const Kokkos::View<Rgb*>& pixels) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), pixels);
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = envs * side;
  image.height = 2 * side;
  image.format = PNG_FORMAT_RGB;
  // A negative stride puts y up.
  return png_image_write_to_file(&image, path, 0, host.data(), -3 * envs * side, nullptr) != 0;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  auto pipeline = trackgen::make_pipeline(exec, trackgen::default_settings(), envs);
  const auto tracks = pipeline.make_batch(exec);
  pipeline.generate(exec, tracks, trackgen::SeedRange{/*base=*/3});

  const Kokkos::View<std::uint8_t*, Kokkos::HostSpace> patches("patches", std::size_t{envs} * 8 * 8);
  std::mt19937 random(1);
  for (std::size_t k = 0; k < patches.size(); ++k) patches(k) = static_cast<std::uint8_t>(random());

  // Patches of grip that repeat across the world, and the distance to the road's edge.
  const trackgen::TextureBatch<2> friction(exec, envs, {8, 8}, patches,
                                           trackgen::TextureOptions().address(trackgen::Address::wrap));
  const trackgen::DistanceField<> field(exec, envs, 128, 128);
  field.bake(exec, tracks);

  const Kokkos::View<Rgb*> pixels("pixels", std::size_t{2} * side * envs * side);
  Kokkos::parallel_for(
      "draw", side * envs * side, KOKKOS_LAMBDA(int k) {
        const int env = k / side % envs;
        const int row = k / (envs * side);
        const trackgen::Vec2 pixel{static_cast<float>(k % side) + 0.5F, static_cast<float>(row) + 0.5F};
        const trackgen::Vec2 point = field.to_world(env, (128.0F / side) * pixel);

        const float grip = friction[env].sample(point);
        const float clearance = field.distance(env, point);

        const float shade = 1 / (1 + 12 * fabsf(clearance));
        pixels(k) = clearance > 0 ? rgb(1, shade, shade * shade) : rgb(shade * shade, shade, 1);
        pixels(k + side * envs * side) =
            clearance > 0 ? rgb(1 - grip, 0.2F + 0.5F * grip, 0.2F + 0.7F * grip) : rgb(1, 1, 1);
      });

  if (!write_png("friction_map.png", pixels)) {
    std::cerr << "cannot write friction_map.png\n";
    return 1;
  }
  std::cout << "wrote friction_map.png: friction above, distance below\n";
}
