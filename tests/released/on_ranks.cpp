// An MPI code in which each rank simulates its own envs, and which then saves all their tracks in one file.

#include <trackgen/mpi/gather.hpp>

#include <iostream>
#include <string>

void simulate(MPI_Comm comm) {
  constexpr int all_envs = 1000;
  const Kokkos::DefaultExecutionSpace exec;
  const auto settings = trackgen::default_settings();

  const trackgen::mpi::Share mine = trackgen::mpi::share_of(comm, all_envs);
  auto pipeline = trackgen::make_pipeline(exec, settings, static_cast<int>(mine.count));
  const auto tracks = pipeline.make_batch(exec);
  pipeline.generate(exec, tracks, trackgen::SeedRange{/*base=*/42, static_cast<std::uint32_t>(mine.first)});

  trackgen::mpi::write_tracks(comm, "on_ranks.h5", settings, trackgen::SeedRange{/*base=*/42}, all_envs);
  if (mine.first == 0) std::cout << "wrote " << all_envs << " tracks\n";
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    simulate(MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
