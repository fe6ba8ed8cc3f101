#include <trackgen/trackgen.hpp>
#include <trackgen/volumes.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  auto pipeline =
      trackgen::make_pipeline(exec, trackgen::default_settings().set("scale", 400.0).set("half_width", 6.0), 1);
  const auto tracks = pipeline.make_batch(exec);
  pipeline.generate(exec, tracks, trackgen::SeedRange{});

  const auto band = trackgen::bake_volume(exec, tracks, /*env=*/0, trackgen::BandOptions(0.5F).band(3).height(1));
  trackgen::VolumeFile(band.volume, "circuit")
      .add_channel("distance", band.distance)
      .add_channel("friction", band.friction)
      .write("circuit.nvdb", trackgen::Compression::zip);

  const trackgen::VolumeFile file("circuit.nvdb");
  const auto volume = file.volume(exec);
  const auto friction = file.channel<float>(exec, "friction");

  float at_start = 0;
  Kokkos::parallel_reduce(
      "sample", 1,
      KOKKOS_LAMBDA(int, float& sum) {
        const trackgen::Vec2 start = tracks.center()(0);
        sum += volume.sample_index(volume.world_to_index({start.x, start.y, 0.3F}), trackgen::Filter::closest, friction,
                                   0.0F);
      },
      at_start);
  std::cout << tracks.num_envs() << " circuit in " << volume.voxel_count() << " voxels, with friction " << at_start
            << " on the road\n";
}
