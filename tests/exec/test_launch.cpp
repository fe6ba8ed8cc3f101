#include "support/spaces.hpp"
#include "support/tool_events.hpp"

#include <catch2/matchers/catch_matchers_string.hpp>

using namespace trackgen;
using namespace trackgen::test;
using Catch::Matchers::ContainsSubstring;

namespace {

struct CountVisit {
  int* visits;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { Kokkos::atomic_add(&visits[i], 1); }
};

// Adds env * (0 + 1 + ... + 99), by way of the arena.
struct SumInScratch {
  int* sums;

  template <class AnyTeam>
  KOKKOS_FUNCTION void operator()(const AnyTeam& team, Arena arena, int env) const {
    const auto terms = arena.take<int>(100);
    team.for_each(100, [&](int i) { terms[i] = env * i; });
    const int sum = team.reduce(Sum{}, 100, [&](int i) { return terms[99 - i]; });
    team.single([&] { sums[env] += sum; });
  }
};

struct ReduceNothing {
  float* out;

  template <class AnyTeam>
  KOKKOS_FUNCTION void operator()(const AnyTeam& team, Arena /*arena*/, int n) const {
    const float least = team.reduce(Min{}, n, [](int) { return NAN; });
    const float greatest = team.reduce(Max{}, n, [](int) { return -INFINITY; });
    team.single([&] { out[n] = least == FLT_MAX && greatest == -FLT_MAX ? 1 : 0; });
  }
};

}  // namespace

TEST_CASE("a reduction of no numbers is the same on every team", "[ops]") {
  on_each_space([](const auto& where) {
    const auto out = zeros<float>(3);
    for_each_env(where, KernelOptions<>("nothing"), 3, ReduceNothing{out.data()});
    Kokkos::fence();
    CHECK((out(0) == 1 && out(1) == 1 && out(2) == 1));
  });
}

TEST_CASE("without grid_stride, a thread does one element at most") {
  int visits[10] = {};
  const detail::ElementOnThread<CountVisit> work{{visits}, 9};
  for (const int block : {1, 4}) work.on_thread(block, 2, 1);
  CHECK((visits[3] == 1 && std::count(visits, visits + 10, 0) == 9));
}

TEST_CASE("each element and each env is visited once, however the grid is shaped", "[ops]") {
  using Options = KernelOptions<has_gpu ? 256 : 4, 2>;
  const int team_size = has_gpu ? 128 : std::min(2, Host().concurrency());
  on_each_space([&](const auto& where) {
    for (Options options : {Options("plain"), Options("capped").max_blocks(3), Options("lean").grid_stride(false),
                            Options("small").team_size(team_size).max_blocks(1)}) {
      CAPTURE(options.name());
      const auto visits = zeros<int>(103);
      for_each_element(where, options, 101, CountVisit{visits.data() + 1});
      const auto sums = zeros<int>(11);
      for_each_env(where, options.scratch_bytes(Arena::bytes(100)), 10, SumInScratch{sums.data()});
      Kokkos::fence();
      for (int i = 0; i < 103; ++i) CHECK(visits(i) == (i > 0 && i < 102 ? 1 : 0));
      for (int env = 0; env < 11; ++env) CHECK(sums(env) == (env < 10 ? 4950 * env : 0));
    }
  });
}

TEST_CASE("a team's size and the cap on blocks reach the policy", "[ops]") {
  const OnTeams where{Host(), {1}};
  const auto league = [&](const KernelOptions<>& options, bool per_thread) {
    return detail::team_policy(where, options, 10, per_thread).league_size();
  };
  const int threads = std::min(4, Host().concurrency());
  CHECK(league(KernelOptions<>("a"), false) == 10);
  CHECK(league(KernelOptions<>("a").max_blocks(3), false) == 3);
  CHECK(league(KernelOptions<>("a").team_size(threads), true) == (9 + threads) / threads);
}

TEST_CASE("a kernel has its name, and its scratch is not allocated", "[tools]") {
  const Device exec = own_instance();
  const SharedView<int> sums("sums", 4);
  const auto options = KernelOptions<>("my kernel").scratch_bytes(32 * 1024);
  record_events([&] {
    for_each_env(exec, options, 4, SumInScratch{sums.data()});
  }).check_only_kernels(exec, "my kernel");
  exec.fence();
}

TEST_CASE("invalid kernel options are refused before any launch", "[ops]") {
  const auto per_env = [](const auto& options) { for_each_env(Host(), options, 1, SumInScratch{nullptr}); };
  CHECK_THROWS_WITH(per_env(KernelOptions<>("k").grid_stride(false).max_blocks(8)),
                    "trackgen::for_each_env: max_blocks is 8, expected 0 without grid_stride");
  CHECK_THROWS_WITH(per_env(KernelOptions<64>("k").team_size(128)),
                    ContainsSubstring("team_size is 128, expected 0 to 64"));
  CHECK_THROWS_WITH(per_env(KernelOptions<>("k").team_size(96)), ContainsSubstring("a power of two"));
  CHECK_THROWS_WITH(per_env(KernelOptions<>("k").max_blocks(-1)), ContainsSubstring("max_blocks is -1"));
  CHECK_THROWS_WITH(per_env(KernelOptions<>("k").scratch_bytes(1 << 20)),
                    ContainsSubstring("scratch_bytes is 1048576"));
  CHECK_THROWS_WITH(for_each_element(Host(), KernelOptions<>("k").scratch_bytes(8), 1, CountVisit{nullptr}),
                    ContainsSubstring("only an env has an arena"));
  CHECK_THROWS_WITH(for_each_element(Host(), KernelOptions<>("k"), -1, CountVisit{nullptr}),
                    ContainsSubstring("size is -1"));
}
