#include <trackgen/pipeline/registry.hpp>

#include "support/batches.hpp"
#include "support/tool_events.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <random>

using namespace trackgen;
using namespace trackgen::test;
using Catch::Matchers::ContainsSubstring;
using Ints = Kokkos::View<std::int32_t*, Kokkos::HostSpace>;
using DeviceInts = Kokkos::View<std::int32_t*, Device::memory_space>;

namespace {

// About every other attempt fails.
Settings hard_settings() { return default_settings().set("relax.iters", 3); }

}  // namespace

TEST_CASE("a track depends on its seed alone, not on its batch") {
  const HostTrackBatch whole = generate(hard_settings(), 70, {5});
  for (const int size : {1, 7, 33}) {
    const HostTrackBatch shard = generate(hard_settings(), size, {5, 37});
    for (int env = 0; env < size; ++env) CHECK((bytes_of(shard, env, true) == bytes_of(whole, 37 + env, true)));
  }
}

TEST_CASE("a head start with other envs changes no track") {
  // Odd sizes, and cars that often need a third candidate. The runner in rounds gives no head start.
  for (const Settings& settings :
       {settings_for("voronoi"), settings_for("voronoi").set("voronoi.num_sites", 21), settings_for("checkpoint"),
        settings_for("checkpoint").set("num_points", 97).set("checkpoint.count", 23).set("checkpoint.best_of_k", 7),
        settings_for("checkpoint").set("checkpoint.best_of_k", 1).set("checkpoint.turn_rate", 1.5)}) {
    const auto made_by = [&](Runner runner) {
      return digest(generate(builtin_generators<Host>().make_pipeline(Host(), settings, 150, {}, runner)));
    };
    CHECK(made_by(Runner::fastest) == made_by(Runner::rounds));
  }
}

TEST_CASE("a retry takes the next seed, and the kept seed makes the track again") {
  const Host exec;
  const HostTrackBatch batch = generate(hard_settings(), 60, {3, 0xFFFFFFF0U});
  auto once = make_pipeline(exec, hard_settings().set("max_attempts", 1), 60);
  const HostTrackBatch again = once.make_batch(exec);
  once.generate(exec, again, batch.seed());
  const HostTrackBatch first_tries = once.make_batch(exec);
  once.generate(exec, first_tries, SeedRange{3, 0xFFFFFFF0U});
  exec.fence();
  int retried = 0;
  for (int env = 0; env < 60; ++env) {
    const int attempts = batch.attempts()(env);
    CHECK(batch.valid(env));
    CHECK(static_cast<std::uint32_t>(batch.seed()(env)) ==
          detail::hash32(detail::hash32(0xFFFFFFF0U + env + (attempts - 1) * 0x9E3779B9U) + 3));
    CHECK(first_tries.valid(env) == (attempts == 1));
    again.attempts()(env) = attempts;
    CHECK((bytes_of(again, env) == bytes_of(batch, env)));
    retried += attempts > 2 ? 1 : 0;
  }
  CHECK(retried > 3);
}

TEST_CASE("a track whose attempts all fail is flagged with the cause") {
  const HostTrackBatch thin = generate(settings_for("hull").set("relax.enable", false).set("max_attempts", 5), 10);
  const HostTrackBatch wide = generate(settings_for("polar").set("half_width", 1.5), 10);
  for (int env = 0; env < 10; ++env) {
    CHECK(thin.status()(env) == TrackStatus::too_thin);
    CHECK(thin.attempts()(env) == 5);
    CHECK(wide.status()(env) == TrackStatus::too_short);
    CHECK(wide.count()(env) == 0);
  }
}

TEST_CASE("a small capacity flags long loops at once, and changes no other track") {
  const HostTrackBatch roomy = generate(default_settings(), 100);
  const HostTrackBatch tight = generate(default_settings().set("capacity", 85), 100);
  REQUIRE(tight.stride() == 85);
  int flagged = 0;
  for (int env = 0; env < 100; ++env) {
    if (roomy.count()(env) <= 85) {
      CHECK((bytes_of(tight, env) == bytes_of(roomy, env)));
      continue;
    }
    CHECK(tight.status()(env) == TrackStatus::over_capacity);
    CHECK(tight.attempts()(env) == 1);
    CHECK(tight.count()(env) == 0);
    ++flagged;
  }
  CHECK((flagged > 20 && flagged < 80));
}

TEST_CASE("regenerating a mask gives its envs fresh rows, and leaves the others bit for bit") {
  const Device exec;
  constexpr int envs = 75;
  auto pipeline = make_pipeline(exec, default_settings(), envs);
  const auto batch = pipeline.make_batch(exec);
  pipeline.generate(exec, batch, SeedRange{});
  const Ints mask("mask", envs);
  const Ints seeds("seeds", envs);
  const auto on_device = [](const Ints& ints) {
    return Kokkos::create_mirror_view_and_copy(Device::memory_space(), ints);
  };
  std::mt19937 random(10);
  for (std::uint32_t round = 1; round <= 6; ++round) {
    const HostTrackBatch before = snapshot(batch);
    for (int env = 0; env < envs; ++env) {
      mask(env) = static_cast<int>(random() % round) - 1;  // none at first, then more and more
      seeds(env) = static_cast<std::int32_t>(detail::hash32(detail::hash32(env) + round));
    }
    const DeviceInts device_mask = on_device(mask);
    const DeviceInts device_seeds = on_device(seeds);
    if (round % 2 == 0) {
      pipeline.regenerate(exec, batch, device_mask, device_seeds);
    } else {
      pipeline.regenerate(exec, batch, device_mask, SeedRange{round});
    }
    const HostTrackBatch after = snapshot(batch);
    const HostTrackBatch fresh = generate(default_settings(), envs, {round});
    for (int env = 0; env < envs; ++env)
      CHECK((bytes_of(after, env, true) == bytes_of(mask(env) > 0 ? fresh : before, env, true)));
  }
}

TEST_CASE("generating neither allocates nor copies, and its kernels are labelled", "[tools]") {
  const Device exec = own_instance();
  const DeviceInts mask("mask", 40);
  Kokkos::deep_copy(mask, 1);
  auto pipeline = make_pipeline(exec, default_settings(), 40);
  TrackBatch<> batch;
  const ToolEvents construction = record_events([&] { batch = pipeline.make_batch(exec); });
  CHECK(construction.allocations > 0);
  record_events([&] {
    pipeline.generate(exec, batch, SeedRange{});
    pipeline.regenerate(exec, batch, mask, mask);
  }).check_only_kernels(exec, "trackgen::generate::bezier::");
  exec.fence();
}

TEST_CASE("bad arguments are refused by name, and an empty batch does nothing") {
  const Host exec;
  auto pipeline = make_pipeline(exec, default_settings(), 8);
  const HostTrackBatch batch = pipeline.make_batch(exec);
  CHECK_THROWS_WITH(pipeline.generate(exec, batch, Ints("seeds", 7)),
                    "trackgen::Pipeline::generate: seeds.size() is 7, expected 8");
  CHECK_THROWS_WITH(pipeline.regenerate(exec, batch, Ints(), SeedRange{}),
                    ContainsSubstring("mask.size() is 0, expected 8"));
  CHECK_THROWS_WITH(pipeline.generate(exec, HostTrackBatch(exec, 9, 999), SeedRange{}),
                    ContainsSubstring("is 9, expected at most 8"));
  CHECK_THROWS_WITH(pipeline.generate(exec, HostTrackBatch(exec, 8, 10), SeedRange{}),
                    ContainsSubstring("batch.stride() is 10"));
  CHECK_THROWS_WITH(make_pipeline(exec, default_settings(), -1), ContainsSubstring("max_envs is -1"));
  CHECK_THROWS_AS(HostTrackBatch(exec, -1, 5), std::invalid_argument);
  CHECK_THROWS_AS(deep_copy(exec, batch, HostTrackBatch()), std::invalid_argument);
  pipeline.regenerate(exec, HostTrackBatch(), Ints(), Ints());
  exec.fence();
  CHECK(batch.status()(0) == TrackStatus::not_generated);
}
