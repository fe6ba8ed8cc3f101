#include "support/conformance_case.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

std::size_t at_least_zero(int n) { return std::max(n, 0); }

template <class Where>
void run_on_rows(const Where& where, const std::string& op, Case& c) {
  const auto src = c.array<Vec2>("src");
  const int stride = c.integer("stride");
  const std::size_t envs = src.size() / std::max(stride, 1);
  const auto scratch = junk_scratch(envs, stride);
  const auto count = c.optional<int>("count");
  const auto active = c.optional<int>("active");
  const auto points_out = [&](int per_env) {
    return c.output<Vec2>("out", envs * at_least_zero(per_env), "out_before");
  };
  const auto tables_out = [&](int per_env) {
    if (!c.flag("tables")) return ops::ResampleOptions();
    const auto tables = junk_tables(envs * per_env, src.size());
    c.result("i0", tables.i0);
    c.result("i1", tables.i1);
    c.result("frac", tables.frac);
    return ops::ResampleOptions().tables(tables);
  };

  if (op == "arc_resample") {
    c.result("count_real", scratch.count_real);
    ops::arc_resample(where, src, stride, c.integer("num"), scratch,
                      c.flag("in_place") ? c.result("out", src) : points_out(c.integer("num")),
                      c.output<int>("count_out", envs), ops::Options().active(active));
  } else if (op == "resample_uniform") {
    ops::resample_uniform(where, src, stride, scratch, points_out(stride), count, tables_out(stride));
  } else if (op == "resample_constant_spacing") {
    const int out_stride = c.integer("out_stride");
    ops::resample_constant_spacing(where, src, stride, c.real32("spacing"), out_stride, scratch, points_out(out_stride),
                                   c.output<int>("count_out", envs), c.output<int>("truncated_out", envs),
                                   tables_out(out_stride));
  } else if (op == "self_intersections") {
    ops::self_intersections(where, src, stride, c.output<int>("out", envs), count);
  } else if (op == "turning_number") {
    ops::turning_number(where, src, stride, c.output<float>("out", envs), count);
  } else if (op == "thickness") {
    ops::thickness(where, src, stride, c.array<int>("band"), c.output<float>("out", envs), count);
  } else if (op == "normalize_extent") {
    ops::normalize_extent(where, c.result("src", src), stride, c.real32("target_extent"),
                          ops::ExtentOptions().count(count).size(c.optional<float>("size")));
  } else if (op == "angle_sort") {
    const int out_stride = c.has("out_stride") ? c.integer("out_stride") : stride;
    const auto keys = junk<float>(envs * at_least_zero(out_stride));
    ops::angle_sort(where, src, stride, keys, points_out(out_stride), count,
                    c.has("out_stride") ? ops::SortOptions().out_stride(out_stride) : ops::SortOptions());
    Kokkos::fence();
  } else {
    const auto options = ops::CurveOptions().count(count).endpoint(c.flag("endpoint")).active(active);
    REQUIRE((op == "closed_catmull_rom" || op == "closed_polyline"));
    const auto curve = op == "closed_polyline" ? &ops::closed_polyline<Where> : &ops::closed_catmull_rom<Where>;
    curve(where, src, stride, c.integer("per_seg"), points_out(stride * c.integer("per_seg")), options);
  }
  Kokkos::fence();
}

// What Python refuses with a TypeError does not compile here. `admits` is the condition that it asserts.
template <class T, class Where>
void run_channel(const Where& where, Case& c) {
  const ops::ResampleTables<test::SharedSpace> tables{c.array<int>("i0"), c.array<int>("i1"), c.array<float>("frac"),
                                                      c.integer("n_src")};
  const auto src = c.array<T>("src");
  const auto dst = c.output<T>("dst", tables.i0.size());
  const auto ran = [&](const char* name, auto policy) {
    if constexpr (decltype(policy)::template admits<T>) {
      if (c.text("interp") != name) return false;
      ops::resample_channels(where, tables, {policy(src, dst)});
      Kokkos::fence();
      return true;
    } else {
      return false;
    }
  };
  if (!(ran("linear", ops::linear) || ran("nearest", ops::nearest) || ran("previous", ops::previous) ||
        ran("angle", ops::angle))) {
    throw std::invalid_argument("there is no such policy for this type");
  }
}

template <class Where>
void run_sampler(const Where& where, const std::string& op, Case& c) {
  const auto seeds = c.array<int>("seeds");
  const int salt = c.integer("salt");
  const int offset = c.integer("offset");
  if (op == "sample_counts") {
    ops::sample_counts(where, seeds, salt, offset, c.integer("lo"), c.integer("hi"),
                       c.output<int>("out", seeds.size()));
  } else if (op == "sample_grid_points") {
    const std::size_t points = seeds.size() * at_least_zero(c.integer("num"));
    const auto sample = [&](const auto& scale) {
      ops::sample_grid_points(where, seeds, salt, offset, c.integer("num"), c.integer("num_cells"),
                              c.real32("cell_size"), scale, c.output<int>("used", points),
                              c.output<Vec2>("out", points), ops::GridOptions().size(c.optional<float>("size")));
    };
    c.is_array("scale") ? sample(c.array<float>("scale")) : sample(c.real32("scale"));
  } else {
    REQUIRE(op == "rand");
    const std::size_t draws = c.integer("draws");
    const auto key = c.output<int>("key", seeds.size());
    const auto first = c.output<std::uint32_t>("state_init", seeds.size());
    const auto last = c.output<std::uint32_t>("state_final", seeds.size());
    const auto values = c.output<float>("randf", seeds.size() * draws);
    for (std::size_t e = 0; e < seeds.size(); ++e) {
      key(e) = static_cast<int>(static_cast<std::uint32_t>(seeds(e)) * salt + offset);
      ops::RandomStream random(seeds(e), salt, offset);
      first(e) = random.state();
      CHECK(ops::RandomStream(key(e), 1, 0).state() == random.state());
      for (std::size_t i = 0; i < draws; ++i) values(e * draws + i) = random.uniform();
      last(e) = random.state();
    }
  }
  Kokkos::fence();
}

template <class Function, class... Views>
void apply(Case& c, Function function, const Views&... args) {
  const auto out = c.output<decltype(function(args(0)...))>("out", std::max({args.size()...}));
  for (std::size_t i = 0; i < out.size(); ++i) out(i) = function(args(i)...);
}

void run_func(Case& c) {
  using namespace ops::funcs;
  const std::string func = c.text("func");
  const auto f = [&](const char* key) { return c.array<float>(key); };
  const auto v = [&](const char* key) { return c.array<Vec2>(key); };
  if (func == "ccw") apply(c, &ccw, f("ox"), f("oy"), f("px"), f("py"), f("qx"), f("qy"));
  if (func == "cross2") apply(c, &cross2, v("a"), v("b"));
  if (func == "nan0") apply(c, &nan0, f("x"));
  if (func == "safe_normalize2") apply(c, &safe_normalize2, v("v"));
  if (func == "catmull_rom") apply(c, &ops::funcs::catmull_rom, v("p0"), v("p1"), v("p2"), v("p3"), f("u"));
  if (func == "segments_cross") apply(c, &segments_cross, v("a"), v("b"), v("c"), v("d"));
}

template <class Where>
void run(const Where& where, const std::string& op, Case& c) {
  if (op == "funcs") {
    run_func(c);
  } else if (op == "hash32") {
    c.flag("host") ? apply(c, &ops::hash32_host, c.array<std::int64_t>("x"))
                   : apply(
                         c, [](std::uint32_t x) { return ops::hash32(x); }, c.array<std::uint32_t>("x"));
  } else if (op == "grid_cells") {
    const ops::GridCells grid = ops::grid_cells(c.real("min_point_distance"));
    c.result("num_cells", view_of<int>({grid.num_cells}));
    c.result("cell_size", view_of<float>({grid.cell_size}));
  } else if (op == "any_set" || op == "all_set") {
    const auto mask = c.array<int>("mask");
    (op == "any_set" ? &ops::any_set<Where> : &ops::all_set<Where>)(where, mask,
                                                                    c.output<int>("flag_out", 1, "flag_before"));
    Kokkos::fence();
  } else if (op == "resample_channels") {
    if (c.text("dtype") == "float32") run_channel<float>(where, c);
    if (c.text("dtype") == "int32") run_channel<int>(where, c);
    if (c.text("dtype") == "vec2f") run_channel<Vec2>(where, c);
    if (c.text("dtype") == "vec3f") run_channel<Vec3>(where, c);
  } else if (c.has("seeds")) {
    run_sampler(where, op, c);
  } else {
    run_on_rows(where, op, c);
  }
}

}  // namespace

TEST_CASE("ops give the conformance results", "[conformance][ops]") {
  for_each_case("ops", [](const std::string& op, const nlohmann::json& test) {
    on_each_space([&](const auto& where) {
      Case c(test);
      if (c.expects_error()) {
        CHECK_THROWS_AS(run(where, op, c), std::invalid_argument);
        c.check_nothing_written();
      } else {
        run(where, op, c);
        c.check_results();
      }
    });
  });
}
