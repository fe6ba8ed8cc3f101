#include <trackgen/io/import.hpp>
#include <trackgen/trackgen.hpp>

#include <fstream>
#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::ofstream("kart.csv") << "x,y\n0,0\n80,0\n100,10\n100,40\n80,50\n0,50\n-20,40\n-20,10\n0,0\n";

  const Kokkos::DefaultHostExecutionSpace host;
  auto pipeline = trackgen::make_pipeline(host, trackgen::default_settings(), 3);
  const auto generated = pipeline.make_batch(host);
  pipeline.generate(host, generated, trackgen::SeedRange{});
  host.fence();

  const auto real =
      trackgen::import_tracks("kart.csv", trackgen::import_settings().set("half_width", 4).set("spacing", 1));
  for (const std::string& repair : real[0].repairs) std::cout << repair << '\n';

  std::vector<trackgen::TrackRef> tracks{real[0].ref()};
  for (int env = 0; env < generated.num_envs(); ++env) tracks.push_back(trackgen::track_of(generated, env));
  const trackgen::HostTrackBatch mixed = trackgen::batch_of(tracks);

  const Kokkos::DefaultExecutionSpace exec;
  const trackgen::TrackBatch<> batch(exec, mixed.num_envs(), mixed.stride());
  trackgen::deep_copy(exec, batch, mixed);
  exec.fence();

  std::cout << real[0].name << " is " << name(real[0].status) << ", and one of " << batch.num_envs() << " tracks\n";
}
