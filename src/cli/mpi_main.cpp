#include <trackgen/mpi/gather.hpp>

#include "core/start.hpp"
#include "generate.hpp"
#include "io/pending_file.hpp"
#include "io/trial.hpp"
#include "mpi/collective.hpp"

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <thread>

namespace trackgen::cli {
namespace {

using mpi::detail::together;

// Ranks that the launcher has not bound to cores share their node's.
int default_threads() {
  const int neighbours = mpi::detail::place_on_node(MPI_COMM_WORLD, "trackgen-mpi").size;
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(std::min(cores / neighbours, detail::count_cores()), 1, detail::max_threads);
}

ExitStatus generate(const GenerateOptions& options, bool is_root, bool allows_threads) {
  const int gpu = mpi::choose_gpu(MPI_COMM_WORLD);
  const int threads = default_threads();
  Request request;
  std::optional<detail::KokkosScope> kokkos;
  together(MPI_COMM_WORLD, [&] {
    request = make_request(options);
    const bool is_chosen = options.threads > 0 || detail::environment_sets_threads();
    kokkos.emplace(is_chosen ? options.threads : allows_threads ? threads : 1, gpu);
    if (!allows_threads && (gpu >= 0 || Kokkos::DefaultHostExecutionSpace().concurrency() > 1)) {
      throw std::invalid_argument(
          "this MPI gives only MPI_THREAD_SINGLE, so a rank can have neither threads nor a GPU; use --threads 1 on a "
          "CPU");
    }
  });

  const Stopwatch watch;
  std::optional<Outputs> outputs;
  together(MPI_COMM_WORLD, [&] {
    if (!is_root) return;
    detail::require_feasible(request.settings);
    outputs.emplace(options.output, options.gallery, unless_forced(Replace::same_format, options.force),
                    request.settings, request.count);
  });
  // The summary has the tracks' rise.
  const bool has_heights = request.settings.in_use("elevation.max_grade") || request.settings.in_use("banking.max");
  mpi::gather_tracks(
      MPI_COMM_WORLD, request.settings, request.seeds, request.count,
      [&](const TrackRef& track) { outputs->add(track); },
      has_heights || !is_root ? INT64_MAX : outputs->tracks_with_points());
  return is_root ? finish(options, *outputs, watch) : done;
}

}  // namespace
}  // namespace trackgen::cli

int main(int argc, char** argv) {
  using namespace trackgen::cli;
  trackgen::detail::fill_closed_streams();  // before MPI opens anything
  // Open MPI 5 may put a part of a line into the other stream.
  std::setvbuf(stderr, nullptr, _IOLBF, BUFSIZ);
  std::cerr << std::nounitbuf;
  int support = 0;
  int rank = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &support);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const auto body = [&] {
    Command command;
    together(MPI_COMM_WORLD, [&] { command = parse_arguments(Program::mpi, argc, argv); });
    if (const auto* answer = std::get_if<Answer>(&command)) return rank == 0 ? run(*answer) : done;
    return generate(std::get<GenerateOptions>(command), rank == 0, support >= MPI_THREAD_FUNNELED);
  };
  // Every failure reaches rank 0, which alone reports it.
  const int status = run_program(body, rank == 0);
  MPI_Finalize();
  return rank == 0 ? status : done;
}
