#include <trackgen/racing.hpp>

#include "support/batches.hpp"
#include "support/spaces.hpp"

#ifdef KOKKOS_ENABLE_CUDA

using namespace trackgen;
using namespace trackgen::test;

namespace {

// A capture in global mode fails on any allocation, wait or use of another stream.
class Graph {
 public:
  template <class Enqueue>
  Graph(cudaStream_t stream, Enqueue enqueue) : stream_(stream) {
    cudaGraph_t graph = nullptr;
    REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
    enqueue();
    REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
    REQUIRE(cudaGraphInstantiateWithFlags(&replay_, graph, 0) == cudaSuccess);
    cudaGraphDestroy(graph);
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() { cudaGraphExecDestroy(replay_); }

  void replay() const {
    REQUIRE(cudaGraphLaunch(replay_, stream_) == cudaSuccess);
    REQUIRE(cudaStreamSynchronize(stream_) == cudaSuccess);
  }

 private:
  cudaStream_t stream_;
  cudaGraphExec_t replay_ = nullptr;
};

}  // namespace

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

    const Graph graph(stream, step);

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
      graph.replay();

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
  }
  cudaStreamDestroy(stream);
}

TEST_CASE("a course's step, reset and regeneration are captured, and replayed", "[graph]") {
  constexpr int envs = 50;
  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  {
    const Kokkos::Cuda exec(stream);
    const auto options =
        CourseOptions().cars(2).start({StartKind::random}).lidar({}).look_ahead({}).speed_limits({1, 1, 1, 1});
    Course<Kokkos::Cuda> captured(exec, default_settings(), envs, options);
    Course<Kokkos::Cuda> direct(exec, default_settings(), envs, options);
    const Kokkos::View<int*> mask("mask", envs);
    Kokkos::deep_copy(Kokkos::subview(mask, std::pair(3, 20)), 1);
    const auto step = [&](Course<Kokkos::Cuda>& course) {
      course.regenerate(exec, mask);
      course.reset(exec);
      course.step(exec, 0.1F);
    };
    for (auto* course : {&captured, &direct}) {
      course->generate(exec);
      step(*course);
    }
    const Graph graph(stream, [&] { step(captured); });
    for (int k = 0; k < 3; ++k) {
      step(direct);
      graph.replay();
      const auto ranges = [](const auto& course) {
        return bytes_in(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), course.ranges()));
      };
      CHECK((ranges(captured) == ranges(direct)));
    }
  }
  cudaStreamDestroy(stream);
}

#endif
