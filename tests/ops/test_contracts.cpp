// What all ops promise: masks, labels, no allocation, any contiguous View, and clear refusals.

#include "support/random_loop.hpp"
#include "support/spaces.hpp"
#include "support/tool_events.hpp"

#include <catch2/matchers/catch_matchers_string.hpp>

#include <sys/mman.h>

using namespace trackgen;
using Catch::Matchers::ContainsSubstring;
using test::bytes_in;
using test::junk;
using test::SharedView;
using test::view_of;

namespace {

constexpr int row_size = 20;

// Arguments for every op. Outputs start as junk.
struct Arguments {
  std::size_t envs;
  SharedView<Vec2> src = junk<Vec2>(envs * row_size);
  SharedView<int> count = view_of(std::vector<int>(envs, row_size - 2));
  SharedView<Vec2> out = junk<Vec2>(envs * row_size);
  SharedView<int> ints = junk<int>(envs);
  SharedView<int> more_ints = junk<int>(envs);
  SharedView<float> floats = junk<float>(envs);
  ops::ArcScratch<test::SharedSpace> scratch = test::junk_scratch(envs, row_size);
  ops::ResampleTables<test::SharedSpace> tables = test::junk_tables(envs * row_size, envs* row_size);

  explicit Arguments(std::size_t num_envs) : envs(num_envs) {
    std::mt19937 random(1);
    const test::Polyline points = test::random_loop(random, static_cast<int>(src.size()), 1);
    std::copy(points.begin(), points.end(), src.data());
  }

  std::string outputs_of(std::size_t env) const {
    return bytes_in(out, env * row_size, row_size) + bytes_in(ints, env, 1) + bytes_in(more_ints, env, 1) +
           bytes_in(floats, env, 1) + bytes_in(tables.i0, env * row_size, row_size);
  }
};

// visit(name, call) for each per-env op, where call(arguments, active) runs it.
template <class Where, class Visit>
void for_each_per_env_op(const Where& w, Visit visit) {
  using A = const Arguments&;
  using Mask = const detail::Ints&;
  using Call = std::function<void(A, Mask)>;
  const std::pair<const char*, Call> calls[] = {
      {"arc_resample",
       [&](A a, Mask m) {
         ops::arc_resample(w, a.src, row_size, row_size, a.scratch, a.out, a.ints, ops::Options().active(m));
       }},
      {"resample_uniform",
       [&](A a, Mask m) {
         ops::resample_uniform(w, a.src, row_size, a.scratch, a.out, a.count,
                               ops::ResampleOptions().tables(a.tables).active(m));
       }},
      {"resample_constant_spacing",
       [&](A a, Mask m) {
         ops::resample_constant_spacing(w, a.src, row_size, 0.3F, row_size, a.scratch, a.out, a.ints, a.more_ints,
                                        ops::ResampleOptions().active(m));
       }},
      {"self_intersections",
       [&](A a, Mask m) { ops::self_intersections(w, a.src, row_size, a.ints, a.count, ops::Options().active(m)); }},
      {"turning_number",
       [&](A a, Mask m) { ops::turning_number(w, a.src, row_size, a.floats, a.count, ops::Options().active(m)); }},
      {"thickness",
       [&](A a, Mask m) { ops::thickness(w, a.src, row_size, a.count, a.floats, a.count, ops::Options().active(m)); }},
      {"normalize_extent",
       [&](A a, Mask m) { ops::normalize_extent(w, a.out, row_size, 2, ops::ExtentOptions().active(m)); }},
      {"angle_sort",
       [&](A a, Mask m) {
         ops::angle_sort(w, a.src, row_size, a.scratch.seg, a.out, a.count, ops::SortOptions().active(m));
       }},
      {"sample_counts",
       [&](A a, Mask m) { ops::sample_counts(w, a.count, 1, 2, 3, 9, a.ints, ops::Options().active(m)); }},
      {"sample_grid_points",
       [&](A a, Mask m) {
         ops::sample_grid_points(w, a.count, 1, 2, row_size, 9, 0.1F, 1, a.tables.i0, a.out,
                                 ops::GridOptions().active(m));
       }},
      {"closed_catmull_rom",
       [&](A a, Mask m) { ops::closed_catmull_rom(w, a.src, row_size, 1, a.out, ops::CurveOptions().active(m)); }},
      {"closed_polyline",
       [&](A a, Mask m) { ops::closed_polyline(w, a.src, row_size, 1, a.out, ops::CurveOptions().active(m)); }},
  };
  for (const auto& entry : calls) {
    CAPTURE(entry.first);
    visit(std::string(entry.first), entry.second);
  }
}

}  // namespace

TEST_CASE("a per-env op computes the active envs and leaves the others", "[ops]") {
  const auto active = view_of<int>({1, 0, 7, -1});
  test::on_each_space([&](const auto& where) {
    for_each_per_env_op(where, [&](const std::string& name, const auto& call) {
      const Arguments untouched(4);
      const Arguments all(4);
      const Arguments some(4);
      call(all, {});
      call(some, active);
      if (name == "arc_resample") untouched.ints(1) = untouched.ints(3) = 0;
      for (int env = 0; env < 4; ++env) {
        CHECK((all.outputs_of(env) != untouched.outputs_of(env)));
        CHECK((some.outputs_of(env) == (active(env) > 0 ? all : untouched).outputs_of(env)));
      }
      CHECK_THROWS_WITH(call(some, junk<int>(3)), "trackgen::ops::" + name + ": active has 3 elements, expected 4");
    });
  });
}

TEST_CASE("an op only launches labelled kernels on its instance, and none for an empty batch", "[tools]") {
  const test::Device exec = test::own_instance();
  const Arguments a(4);
  const Arguments empty(0);
  const auto flag = junk<int>(1);
  const auto check = [&](const std::string& name, auto call) {
    test::record_events(call).check_only_kernels(exec, "trackgen::ops::" + name);
  };
  for_each_per_env_op(exec, [&](const std::string& name, const auto& call) {
    check(name, [&] { call(a, {}); });
    CHECK(test::record_events([&] { call(empty, {}); }).kernels.empty());
  });
  check("resample_channels", [&] {
    ops::resample_channels(exec, a.tables, {ops::linear(a.src, a.out), ops::angle(a.tables.frac, a.scratch.seg)});
  });
  check("fill", [&] { ops::fill(exec, a.out, 1); });
  check("any_set", [&] { ops::any_set(exec, a.count, flag); });
  check("all_set", [&] { ops::all_set(exec, a.count, flag); });
  exec.fence();
}

TEST_CASE("ops take subviews and unmanaged Views, and write nothing around them", "[ops]") {
  const test::Host exec;
  const Arguments a(3);
  ops::closed_catmull_rom(exec, a.src, row_size, 1, a.out);
  const Kokkos::View<const Vec2*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged> middle(&a.src(row_size), row_size);
  const Kokkos::View<Vec2**, Kokkos::LayoutRight, Kokkos::HostSpace> grid("grid", 3, row_size);
  ops::closed_catmull_rom(exec, middle, row_size, 1, Kokkos::subview(grid, 1, Kokkos::ALL));
  const std::string zeros(row_size * sizeof(Vec2), '\0');
  CHECK((bytes_in(grid) == zeros + bytes_in(a.out, row_size, row_size) + zeros));
  CHECK_THROWS_WITH(ops::fill(exec, Kokkos::subview(grid, Kokkos::ALL, 1), 0), ContainsSubstring("array is strided"));
}

TEST_CASE("arc_resample may write over its source, even with rows of another length", "[ops]") {
  test::on_each_space([](const auto& where) {
    const Arguments a(6);
    const auto src = Kokkos::subview(a.src, std::pair(0, 6 * 10));
    ops::arc_resample(where, src, 10, row_size, a.scratch, a.out, a.ints);
    ops::arc_resample(where, src, 10, row_size, a.scratch, a.src, a.ints);
    CHECK((bytes_in(a.src) == bytes_in(a.out)));
  });
}

TEST_CASE("forbidden aliases and short scratch are refused by name", "[ops]") {
  const test::Host exec;
  const Arguments a(4);
  CHECK_THROWS_WITH(ops::arc_resample(exec, a.src, row_size, row_size, a.scratch, a.scratch.real, a.ints),
                    "trackgen::ops::arc_resample: scratch.real overlaps out, expected separate memory");
  CHECK_THROWS_WITH(ops::resample_uniform(exec, a.src, row_size, a.scratch, a.src, a.count),
                    ContainsSubstring("out overlaps src"));
  CHECK_THROWS_WITH(
      ops::resample_constant_spacing(exec, a.src, row_size, 1, row_size, a.scratch, a.src, a.ints, a.more_ints),
      ContainsSubstring("out overlaps src"));
  CHECK_THROWS_WITH(ops::resample_channels(exec, a.tables, {ops::nearest(a.src, a.out), ops::linear(a.src, a.src)}),
                    ContainsSubstring("dst overlaps its src"));
  CHECK((bytes_in(a.out) == bytes_in(Arguments(4).out)));

  const auto lean = ops::ArcScratch<test::SharedSpace>::alloc(exec, 4, row_size, false);
  CHECK_THROWS_WITH(ops::arc_resample(exec, a.src, row_size, row_size, lean, a.out, a.ints),
                    ContainsSubstring("scratch.real has 0 elements, expected at least 80"));
  const auto tables = ops::ResampleTables<test::SharedSpace>::alloc(exec, 80, 79);
  CHECK(bytes_in(tables.i1) == bytes_in(view_of(std::vector<int>(80, -1))));
  CHECK_THROWS_WITH(
      ops::resample_uniform(exec, a.src, row_size, lean, a.out, a.count, ops::ResampleOptions().tables(tables)),
      ContainsSubstring("tables.n_src is 79, expected 80"));
  CHECK_NOTHROW(ops::resample_uniform(exec, a.src, row_size, lean, a.out, a.count));
  exec.fence();
}

TEST_CASE("rows past 2^31 elements work, and tables over them are refused", "[ops]") {
  // Address space only: the one active row is all that is touched.
  constexpr int row = 1 << 14;
  constexpr std::size_t envs = (std::size_t{1} << 17U) + 2;
  constexpr std::size_t size = envs * row;
  void* memory = ::mmap(nullptr, (size + envs) * sizeof(Vec2), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  REQUIRE(memory != MAP_FAILED);  // NOLINT(performance-no-int-to-ptr)
  const SharedView<Vec2> src(static_cast<Vec2*>(memory), size);
  const SharedView<int> active("active", envs);
  active(envs - 1) = 1;
  src(size - 1) = {4, 2};
  const test::Host exec;
  ops::normalize_extent(exec, src, row, 2, ops::ExtentOptions().active(active));
  exec.fence();
  CHECK((src(size - 1).x == 1 && src(size - row).y == -0.5F && src(size - row - 1).x == 0));

  const SharedView<float> floats(static_cast<float*>(memory), size + envs);
  const SharedView<int> ints(static_cast<int*>(memory), size);
  const ops::ResampleTables<test::SharedSpace> tables{ints, ints,
                                                      Kokkos::subview(floats, std::pair(std::size_t{0}, size)), size};
  CHECK_THROWS_WITH(ops::resample_uniform(exec, src, row, ops::ArcScratch<test::SharedSpace>{{}, floats, floats, {}},
                                          src, active, ops::ResampleOptions().tables(tables)),
                    ContainsSubstring("fewer than 2^31"));
  CHECK_THROWS_WITH(ops::normalize_extent(exec, src, 1, 2), ContainsSubstring("at most 2147483647 envs"));
  ::munmap(memory, (size + envs) * sizeof(Vec2));
}

TEST_CASE("fill sets every element type, and check_array names a mismatch", "[ops]") {
  test::on_each_space([](const auto& where) {
    const auto check = [&](auto expected, auto value) {
      const auto view = junk<decltype(expected)>(37);
      ops::fill(where, view, value);
      CHECK((bytes_in(view) == bytes_in(view_of(std::vector(37, expected)))));
    };
    check(-3, -3);
    check(0xFFFFFFF0U, 0xFFFFFFF0U);
    check(1.5F, 1.5);
    check(Vec2{1, 2}, Vec2{1, 2});
    check(Vec2{7, 7}, 7);
    check(Vec3{1, 2, 3}, Vec3{1, 2, 3});
    check(Vec3{0.5F, 0.5F, 0.5F}, 0.5F);
    check(Quat{1, 2, 3, 4}, Quat{1, 2, 3, 4});
  });
  const Kokkos::View<float**, Kokkos::HostSpace> grid("grid", 2, 3);
  CHECK_NOTHROW(ops::check_array<float>(test::Host(), "poses", grid, {2, 3}));
  CHECK_THROWS_WITH(ops::check_array<float>(test::Host(), "poses", grid, {6}),
                    "trackgen::ops::check_array: poses has the shape [2, 3], expected [6]");
}
