#include "support/batches.hpp"
#include "support/spaces.hpp"

#ifdef KOKKOS_ENABLE_CUDA

using namespace trackgen;
using namespace trackgen::test;

// A capture in global mode fails on any allocation, wait or use of another stream.
TEST_CASE("ops and a masked regeneration are captured on the caller's stream, and replayed", "[graph]") {
  constexpr int envs = 300;
  constexpr int points = 64;
  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  for (const std::string& generator : generator_names()) {
    CAPTURE(generator);
    const Kokkos::Cuda exec(stream);
    auto pipeline = make_pipeline(exec, settings_for(generator), envs);
    const auto batch = pipeline.make_batch(exec);
    const auto scratch = ops::ArcScratch<>::alloc(exec, envs, batch.stride());
    const Kokkos::View<int*> mask("mask", envs);
    const Kokkos::View<int*> seeds("seeds", envs);
    const auto resampled = junk<Vec2>(envs * points);
    const auto counts = junk<int>(envs);
    const auto any = junk<int>(1);
    const auto step = [&] {
      pipeline.regenerate(exec, batch, mask, seeds);
      ops::arc_resample(exec, batch.center(), batch.stride(), points, scratch, resampled, counts);
      ops::normalize_extent(exec, resampled, points, 2);
      ops::any_set(exec, mask, any);
    };
    pipeline.generate(exec, batch, SeedRange{});
    step();  // Kokkos sets each source file's kernels up at their first launch.
    const HostTrackBatch first = snapshot(batch);

    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
    step();
    REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
    REQUIRE(cudaGraphInstantiateWithFlags(&replay, graph, 0) == cudaSuccess);

    HostTrackBatch before = first;
    for (const int one_in : {7, 1, 2}) {
      const auto host_mask = Kokkos::create_mirror_view(mask);
      const auto host_seeds = Kokkos::create_mirror_view(seeds);
      for (int env = 0; env < envs; ++env) {
        host_mask(env) = env % one_in == 0 ? 1 : 0;
        host_seeds(env) = static_cast<int>(detail::hash32(one_in) + env);
      }
      Kokkos::deep_copy(mask, host_mask);
      Kokkos::deep_copy(seeds, host_seeds);
      any(0) = 0;
      REQUIRE(cudaGraphLaunch(replay, stream) == cudaSuccess);
      REQUIRE(cudaStreamSynchronize(stream) == cudaSuccess);

      const HostTrackBatch after = snapshot(batch);
      const HostTrackBatch fresh = generate<Host>(settings_for(generator), envs, {std::uint32_t(one_in)});
      int wrong = 0;
      for (int env = 0; env < envs; ++env)
        wrong += bytes_of(after, env, true) == bytes_of(host_mask(env) > 0 ? fresh : before, env, true) ? 0 : 1;
      CHECK(wrong == 0);
      const auto expected = junk<Vec2>(envs * points);
      ops::arc_resample(Host(), after.center(), after.stride(), points, junk_scratch(envs, after.stride()), expected,
                        counts);
      ops::normalize_extent(Host(), expected, points, 2);
      CHECK((bytes_in(resampled) == bytes_in(expected)));
      CHECK(any(0) == 1);
      before = after;
    }
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
  }
  cudaStreamDestroy(stream);
}

#endif
