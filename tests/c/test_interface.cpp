// The C interface inside a code that has started Kokkos itself. program/test_c_interface.py has the other case.

#include <trackgen.h>

#include "support/batches.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using namespace trackgen;
using namespace trackgen::test;
using Catch::Matchers::ContainsSubstring;

namespace {

// All arrays of a batch, by way of a copy on the host.
HostTrackBatch read(const TrackgenPipeline* pipeline, const TrackgenBatch* batch) {
  TrackgenBatch* copy = nullptr;
  REQUIRE(trackgen_batch_create(pipeline, TRACKGEN_HOST, &copy) == TRACKGEN_OK);
  REQUIRE(trackgen_batch_copy(copy, batch) == TRACKGEN_OK);
  std::int32_t envs = 0;
  std::int32_t stride = 0;
  REQUIRE(trackgen_batch_shape(copy, &envs, &stride) == TRACKGEN_OK);
  HostTrackBatch result(Host(), envs, stride);
  Kokkos::fence();
  int which = TRACKGEN_CENTER;
  result.zip_views(result, [&](const auto& view, const auto& /*same*/) {
    const void* data = nullptr;
    REQUIRE(trackgen_batch_array(copy, which++, &data) == TRACKGEN_OK);
    std::memcpy(view.data(), data, view.size() * sizeof view(0));
  });
  trackgen_batch_destroy(copy);
  return result;
}

}  // namespace

TEST_CASE("the C interface gives the library's tracks, on the host and on the device", "[c]") {
  constexpr int envs = 20;
  const Settings settings = settings_for("hull");
  const auto mask = zeros<std::int32_t>(envs);
  const auto seeds = zeros<std::int32_t>(envs);
  const HostTrackBatch kept = generate(settings, envs, {9});
  for (int env = 0; env < envs; ++env) {
    mask(env) = env % 3;
    seeds(env) = kept.seed()(env);
  }
  for (const int where : {TRACKGEN_HOST, TRACKGEN_DEVICE}) {
    TrackgenPipeline* pipeline = nullptr;
    TrackgenBatch* batch = nullptr;
    REQUIRE(trackgen_pipeline_create(nullptr, "generator = 'hull'", envs, where, &pipeline) == TRACKGEN_OK);
    REQUIRE(trackgen_batch_create(pipeline, where, &batch) == TRACKGEN_OK);
    const auto check = [&](int code, SeedRange selected, SeedRange others) {
      REQUIRE(code == TRACKGEN_OK);
      const HostTrackBatch got = read(pipeline, batch);
      const HostTrackBatch expected[] = {generate(settings, envs, others), generate(settings, envs, selected)};
      for (int env = 0; env < envs; ++env)
        CHECK((bytes_of(got, env) == bytes_of(expected[mask(env) > 0 ? 1 : 0], env)));
    };
    check(trackgen_generate(pipeline, batch, 3, 5), {3, 5}, {3, 5});
    check(trackgen_regenerate(pipeline, batch, mask.data(), envs, 4, 1), {4, 1}, {3, 5});
    check(trackgen_regenerate_with_seeds(pipeline, batch, mask.data(), seeds.data(), envs), {9}, {3, 5});
    check(trackgen_regenerate_with_seeds(pipeline, batch, nullptr, seeds.data(), envs), {9}, {9});
    trackgen_batch_destroy(batch);
    trackgen_pipeline_destroy(pipeline);
  }
}

TEST_CASE("the C interface leaves the host code's Kokkos running", "[c]") {
  CHECK(trackgen_initialize(1) == TRACKGEN_OK);
  CHECK(trackgen_finalize() == TRACKGEN_OK);
  CHECK(trackgen_finalize() == TRACKGEN_BAD_STATE);
  CHECK(Kokkos::is_initialized());
}

TEST_CASE("the C interface answers bad arguments with a code and a message", "[c]") {
  const auto refused = [](int code, const char* cause) {
    CHECK(code == TRACKGEN_BAD_ARGUMENT);
    CHECK_THAT(trackgen_last_error(), ContainsSubstring(cause));
  };
  TrackgenPipeline* pipeline = nullptr;
  TrackgenBatch* batch = nullptr;
  refused(trackgen_pipeline_create(nullptr, "\nhalf_widht = 1", 4, TRACKGEN_HOST, &pipeline), "line 2");
  refused(trackgen_pipeline_create("thin", nullptr, 4, TRACKGEN_HOST, &pipeline), "preset");
  refused(trackgen_pipeline_create(nullptr, nullptr, -1, TRACKGEN_HOST, &pipeline), "-1");
  refused(trackgen_pipeline_create(nullptr, nullptr, 4, 2, &pipeline), "where is 2");
  refused(trackgen_pipeline_create(nullptr, nullptr, 4, TRACKGEN_HOST, nullptr), "pipeline is null");
  CHECK(pipeline == nullptr);
  refused(trackgen_batch_create(pipeline, TRACKGEN_HOST, &batch), "pipeline is null");
  refused(trackgen_initialize(-1), "threads is -1");

  REQUIRE(trackgen_pipeline_create("narrow", "", 4, TRACKGEN_DEVICE, &pipeline) == TRACKGEN_OK);
  refused(trackgen_generate(pipeline, nullptr, 0, 0), "batch is null");
  REQUIRE(trackgen_batch_create(pipeline, TRACKGEN_DEVICE, &batch) == TRACKGEN_OK);
  refused(trackgen_regenerate(pipeline, batch, nullptr, 4, 0, 0), "mask is null");
  refused(trackgen_regenerate(pipeline, batch, zeros<std::int32_t>(3).data(), 3, 0, 0), "is 3, expected 4");
  const void* data = nullptr;
  refused(trackgen_batch_array(batch, 14, &data), "which is 14");
#ifdef KOKKOS_ENABLE_CUDA
  const std::int32_t on_stack[4] = {};
  refused(trackgen_regenerate(pipeline, batch, on_stack, 4, 0, 0), "mask is in other memory");
#endif
  CHECK(read(pipeline, batch).status()(0) == TrackStatus::not_generated);
  CHECK(trackgen_explain_status(256 + TRACKGEN_VALID) == std::string(trackgen_explain_status(-1)));
  trackgen_batch_destroy(batch);
  trackgen_pipeline_destroy(pipeline);
  trackgen_batch_destroy(nullptr);
}
