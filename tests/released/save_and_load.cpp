#include <trackgen/io/config.hpp>
#include <trackgen/io/gallery.hpp>
#include <trackgen/io/track_file.hpp>
#include <trackgen/trackgen.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultHostExecutionSpace exec;

  auto settings = trackgen::default_settings();
  trackgen::apply_toml(settings, "generator = 'voronoi'\nvoronoi.site_layout = 'clustered'");
  auto pipeline = trackgen::make_pipeline(exec, settings, 100);
  const auto tracks = pipeline.make_batch(exec);
  pipeline.generate(exec, tracks, trackgen::SeedRange{});
  exec.fence();

  trackgen::TrackWriter writer("example.h5", settings);
  writer.append(tracks);
  writer.commit();

  trackgen::TrackReader reader("example.h5");
  trackgen::Gallery gallery("example.svg");
  while (const auto track = reader.next()) gallery.add(*track);
  gallery.commit();
  std::cout << "read " << reader.num_tracks() << " tracks\n";
}
