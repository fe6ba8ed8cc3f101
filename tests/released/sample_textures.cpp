#include <trackgen/textures.hpp>

#include <cstdio>
#include <vector>

namespace {

auto on_host(const std::vector<float>& values) {
  return Kokkos::View<const float*, Kokkos::HostSpace>(values.data(), values.size());
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  auto options = trackgen::TextureOptions().normalized(false);
  const trackgen::Texture<1> line(exec, {4}, on_host({0, 10, 20, 30}), options);
  options.filter(trackgen::Filter::closest);
  const trackgen::Texture<2> square(exec, {2, 2}, on_host({0, 1, 2, 3}), options);
  const trackgen::Texture<3> cube(exec, {2, 2, 2}, on_host({0, 1, 2, 3, 4, 5, 6, 7}), options);

  const Kokkos::View<float*> out("out", 3);
  Kokkos::parallel_for(
      "sample", 1, KOKKOS_LAMBDA(int) {
        out(0) = line.sample(1.0F);  // between the first two texels
        out(1) = square.sample({1.5F, 0.5F});
        out(2) = cube.sample({1.5F, 0.5F, 0.5F});
      });

  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), out);
  std::printf("%.1f %.1f %.1f\n", result(0), result(1), result(2));
}
