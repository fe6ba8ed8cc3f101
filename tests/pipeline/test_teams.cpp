#include <trackgen/io/config.hpp>

#include "generators/builtin.hpp"
#include "support/variants.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace trackgen;
using namespace trackgen::test;

// Hidden, because it needs KOKKOS_NUM_THREADS=4. A team of 2 would hide changes of summation order.
TEST_CASE("the GPU's path gives the same bytes on teams of 3 and 4 threads", "[.teams]") {
  const Host exec;
  REQUIRE(exec.concurrency() >= 4);
  constexpr int envs = 3;
  const Kokkos::View<std::int32_t*, Kokkos::HostSpace> all("mask", envs);
  Kokkos::deep_copy(all, 1);
  for (const std::string& generator : generator_names()) {
    std::vector<Settings> variants = variants_of(generator);
    variants.push_back(with_varying_width(generator));
    variants.push_back(
        settings_for(generator).set("size_range", Interval{0.5, 2}).set("half_width_range", Interval{0.05, 0.2}));
    // Its thousands of barriers are slow on more threads than cores.
    if (generator == "repulsive") variants = {variants[1]};
    for (const Settings& settings : variants) {
      const std::uint64_t expected = digest(generate(settings, envs));
      for (const int team_size : {3, 4}) {
        CAPTURE(to_toml(settings), team_size);
        auto pipeline =
            detail::builtin_registry<Host>(detail::TeamPerEnv{team_size}).make_pipeline(exec, settings, envs);
        const HostTrackBatch batch = pipeline.make_batch(exec);
        if (team_size == 3) {
          pipeline.generate(exec, batch, SeedRange{});
        } else {
          pipeline.regenerate(exec, batch, all, SeedRange{});
        }
        exec.fence();
        CHECK(digest(batch) == expected);
      }
    }
  }
}

TEST_CASE("blocks of several one-lane warps make each selected env once", "[.teams]") {
  const Host exec;
  constexpr int envs = 11;
  const Kokkos::View<std::int32_t*, Kokkos::HostSpace> mask("mask", envs);
  for (int env = 0; env < envs; ++env) mask(env) = env % 3;
  auto pipeline =
      Registry<Host>().add<detail::Polar>(detail::WarpPerEnv{3}).make_pipeline(exec, settings_for("polar"), envs);
  const HostTrackBatch batch = pipeline.make_batch(exec);
  pipeline.generate(exec, batch, SeedRange{1});
  pipeline.regenerate(exec, batch, mask, SeedRange{2});
  exec.fence();
  const HostTrackBatch expected[] = {generate(settings_for("polar"), envs, {1}),
                                     generate(settings_for("polar"), envs, {2})};
  for (int env = 0; env < envs; ++env) CHECK((bytes_of(batch, env) == bytes_of(expected[mask(env) > 0 ? 1 : 0], env)));
}
