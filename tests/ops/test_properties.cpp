// The ops against plain float64 references, on rows with NaN padding and counts out of range.

#include "support/random_loop.hpp"
#include "support/reference.hpp"
#include "support/spaces.hpp"
#include "support/traps.hpp"

#include <map>
#include <optional>

using namespace trackgen;
using reference::Point;
using reference::Polygon;
using test::junk;
using test::SharedView;
using test::view_of;

namespace {

constexpr int strides[] = {1, 2, 3, 5, 16, 17, 33, 256, 512, 513, 1100, 5000};

// Five rows, with counts that are full, partial, negative, too large and zero. The last is all NaN.
struct Rows {
  static constexpr int envs = 5;
  int stride;
  SharedView<int> count;
  SharedView<Vec2> src;
  std::vector<test::Polyline> real;

  explicit Rows(int points)
      : stride(points),
        count(view_of<int>({points, (2 * points + 2) / 3, -7, points + 9, 0})),
        src(test::zeros<Vec2>(std::size_t{envs} * points)) {
    std::mt19937 random(points);
    Kokkos::deep_copy(src, Vec2{NAN, NAN});
    for (int e = 0; e < envs; ++e) {
      real.push_back(test::random_loop(random, std::clamp(count(e), 0, stride), e == 0 ? 0.1 : 1));
      std::copy(real[e].begin(), real[e].end(), &src(e * stride));
    }
  }
};

// Runs `op` on each space. All must give the same bytes, and none may touch the padding with traps on.
template <class Op>
auto on_all_spaces(Op op) {
  auto expected = op(test::Host());
  test::on_each_space([&](const auto& where) {
    std::optional<test::FloatingPointTraps> traps;
    if (!test::has_gpu) traps.emplace();  // Its driver makes no such promise.
    const bool same = test::bytes_in(op(where)) == test::bytes_in(expected);
    CHECK(same);
  });
  return expected;
}

// Row e must hold expected(k) for k < count, and NaN after.
template <class Expected>
void check_row(const SharedView<Vec2>& out, int stride, int e, int count, double tolerance, Expected expected) {
  int wrong = 0;
  for (int k = 0; k < stride; ++k) {
    const Vec2 got = out(e * stride + k);
    wrong +=
        (k < count ? std::abs(Point(got.x, got.y) - expected(k)) <= tolerance : std::isnan(got.x) && std::isnan(got.y))
            ? 0
            : 1;
  }
  CAPTURE(e, count);
  CHECK(wrong == 0);
}

// For ascending k, the point at k * step.
auto walker(const Polygon& loop, double step) {
  return [&loop, step, i = 0, start = 0.0](int k) mutable {
    while (i + 1 < loop.size() && start + std::abs(loop.edge(i)) < k * step) start += std::abs(loop.edge(i++));
    return loop.edge(i) == 0.0 ? loop[i] : loop[i] + (k * step - start) / std::abs(loop.edge(i)) * loop.edge(i);
  };
}

}  // namespace

TEST_CASE("the resamplers match a plain walk", "[ops]") {
  for (const int stride : strides) {
    CAPTURE(stride);
    const Rows rows(stride);
    const int num = 3 * stride / 2 + 1;
    const auto scratch = test::junk_scratch(Rows::envs, stride);
    const auto tables = test::junk_tables(rows.src.size(), rows.src.size());
    const auto count_out = junk<int>(Rows::envs);
    const auto spread = on_all_spaces([&](const auto& where) {
      auto out = junk<Vec2>(std::size_t{Rows::envs} * num);
      ops::arc_resample(where, rows.src, stride, num, scratch, out, count_out);
      return out;
    });
    const auto uniform = on_all_spaces([&](const auto& where) {
      auto out = junk<Vec2>(rows.src.size());
      ops::resample_uniform(where, rows.src, stride, scratch, out, rows.count, ops::ResampleOptions().tables(tables));
      return out;
    });
    const auto carried = on_all_spaces([&](const auto& where) {
      auto out = junk<Vec2>(rows.src.size());
      ops::resample_channels(where, tables, {ops::linear(rows.src, out)});
      return out;
    });
    CHECK((test::bytes_in(carried) == test::bytes_in(uniform)));
    for (int e = 0; e < Rows::envs; ++e) {
      const Polygon loop(rows.real[e]);
      const double length = reference::perimeter(loop);
      CHECK(count_out(e) == (loop.size() >= 2 ? num : 0));
      check_row(spread, num, e, count_out(e), 5e-7 * length, walker(loop, length / num));
      check_row(uniform, stride, e, loop.size(), 5e-7 * length, walker(loop, length / std::max(loop.size(), 1)));
    }
  }
}

TEST_CASE("resample_constant_spacing matches a plain walk, and reports truncation", "[ops]") {
  for (const int stride : strides) {
    const Rows rows(stride);
    const auto scratch = test::junk_scratch(Rows::envs, stride);
    const auto count_out = junk<int>(Rows::envs);
    const auto truncated = junk<int>(Rows::envs);
    for (const float spacing : {0.7F, 0.0101F}) {
      CAPTURE(stride, spacing);
      constexpr int out_stride = 700;
      const auto out = junk<Vec2>(std::size_t{Rows::envs} * out_stride);
      std::string first;
      test::on_each_space([&](const auto& where) {
        ops::resample_constant_spacing(where, rows.src, stride, spacing, out_stride, scratch, out, count_out,
                                       truncated);
        if (first.empty()) first = test::bytes_in(out);
        CHECK((test::bytes_in(out) == first));
      });
      for (int e = 0; e < Rows::envs; ++e) {
        const Polygon loop(rows.real[e]);
        const double length = loop.size() == stride ? reference::perimeter(loop) : 0;  // a NaN gives no points
        const auto wanted = static_cast<int>(std::ceil(length / spacing));
        CHECK(count_out(e) == std::min(wanted, out_stride));
        CHECK(truncated(e) == (wanted > out_stride ? 1 : 0));
        check_row(out, out_stride, e, count_out(e), 5e-7 * length, walker(loop, spacing));
      }
    }
  }
}

TEST_CASE("crossings, turning and thickness match the tests of all pairs", "[ops]") {
  for (const int stride : strides) {
    CAPTURE(stride);
    const Rows rows(stride);
    const auto band = view_of<int>({stride / 3, stride / 20 + 1, 1, INT_MAX, -5});
    const auto crossings = on_all_spaces([&](const auto& where) {
      auto out = junk<int>(Rows::envs);
      ops::self_intersections(where, rows.src, stride, out, rows.count);
      return out;
    });
    const auto turning = on_all_spaces([&](const auto& where) {
      auto out = junk<float>(Rows::envs);
      ops::turning_number(where, rows.src, stride, out, rows.count);
      return out;
    });
    const auto thickness = on_all_spaces([&](const auto& where) {
      auto out = junk<float>(Rows::envs);
      ops::thickness(where, rows.src, stride, band, out, rows.count);
      return out;
    });
    for (int e = 0; e < Rows::envs; ++e) {
      const Polygon loop(rows.real[e]);
      // Two points make a half turn, which is undefined. Of the longest rows, the references have time for one.
      if (loop.size() == 1 || loop.size() == 2 || (loop.size() > 4000 && e != 3)) continue;
      CAPTURE(e);
      CHECK(crossings(e) == reference::crossings(loop, loop, 1e-3));
      CHECK(std::abs(turning(e) - reference::turning(loop)) < 1e-5);
      CHECK(std::abs(thickness(e) / reference::thickness(loop, band(e)) - 1) < 1e-4);
    }
  }
}

TEST_CASE("normalize_extent, angle_sort and the curves match their formulas", "[ops]") {
  for (const int stride : strides) {
    CAPTURE(stride);
    const Rows rows(stride);
    constexpr int per_seg = 3;
    const auto fitted = on_all_spaces([&](const auto& where) {
      auto out = junk<Vec2>(rows.src.size());
      Kokkos::deep_copy(out, rows.src);
      ops::normalize_extent(where, out, stride, 3, ops::ExtentOptions().count(rows.count));
      return out;
    });
    const auto keys = junk<float>(rows.src.size());
    const auto sorted = on_all_spaces([&](const auto& where) {
      auto out = junk<Vec2>(rows.src.size());
      ops::angle_sort(where, rows.src, stride, keys, out, rows.count);
      return out;
    });
    const auto curve = [&](bool smooth) {
      return on_all_spaces([&](const auto& where) {
        auto out = junk<Vec2>(rows.src.size() * per_seg);
        const auto options = ops::CurveOptions().count(rows.count);
        smooth ? ops::closed_catmull_rom(where, rows.src, stride, per_seg, out, options)
               : ops::closed_polyline(where, rows.src, stride, per_seg, out, options);
        return out;
      });
    };
    const auto spline = curve(true);
    const auto polyline = curve(false);

    for (int e = 0; e < Rows::envs; ++e) {
      const Polygon p(rows.real[e]);
      Point lo(1e9, 1e9);
      Point hi = -lo;
      Point mean = 0;
      for (int i = 0; i < p.size(); ++i) {
        lo = {std::min(lo.real(), p[i].real()), std::min(lo.imag(), p[i].imag())};
        hi = {std::max(hi.real(), p[i].real()), std::max(hi.imag(), p[i].imag())};
        mean += p[i] / static_cast<double>(p.size());
      }
      const double extent = std::max({(hi - lo).real(), (hi - lo).imag(), 1e-8});
      check_row(fitted, stride, e, p.size(), 1e-6, [&](int k) { return (p[k] - 0.5 * (lo + hi)) * 3.0 / extent; });

      const auto key = [&](Point point) { return std::atan2((point - mean).real(), (point - mean).imag()); };
      std::multimap<std::pair<double, double>, int> unseen;
      for (int i = 0; i < p.size(); ++i) unseen.emplace(std::pair(p[i].real(), p[i].imag()), i);
      double last = -4;
      check_row(sorted, stride, e, p.size(), 0, [&](int k) {
        const Point got(sorted(e * stride + k).x, sorted(e * stride + k).y);
        const bool in_order = key(got) > std::exchange(last, key(got)) - 1e-5 || p.size() == 1;
        return in_order && unseen.erase({got.real(), got.imag()}) == 1 ? got : Point(9, 9);
      });

      const int samples = p.size() >= 2 ? p.size() * per_seg : 0;
      check_row(polyline, stride * per_seg, e, samples, 1e-6,
                [&](int k) { return p[k / per_seg] + k % per_seg / 3.0 * p.edge(k / per_seg); });
      check_row(spline, stride * per_seg, e, samples, 5e-6, [&](int k) {
        const int i = k / per_seg;
        const double u = k % per_seg / 3.0;
        // Hermite's form, with central differences as tangents.
        return p[i] + u * u * (3 - 2 * u) * p.edge(i) +
               u * (1 - u) * ((1 - u) * (p[i + 1] - p[i - 1]) - u * (p[i + 2] - p[i])) / 2.0;
      });
    }
  }
}

TEST_CASE("the flags see one element anywhere in a long mask", "[ops]") {
  const auto flag = junk<int>(1);
  test::on_each_space([&](const auto& where) {
    for (const int place : {0, 4095, 4096, 9999}) {
      const auto mask = junk<int>(10000);
      mask(place) = 0;
      ops::all_set(where, mask, flag);
      CHECK(test::bytes_in(flag) == test::bytes_in(view_of<int>({0})));
      ops::fill(where, mask, 0);
      Kokkos::fence();
      mask(place) = -1;
      ops::any_set(where, mask, flag);
      CHECK(test::bytes_in(flag) == test::bytes_in(view_of<int>({1})));
    }
  });
}

TEST_CASE("a half turn counts as a turn to the left", "[ops]") {
  const std::vector<test::Polyline> loops{
      {{0, 0}, {1, 0}}, {{0, 0}, {0, -1}}, {{0, 0}, {1, 1}, {2, 2}}, {{0, 1}, {0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  const auto out = junk<float>(1);
  for (const test::Polyline& loop : loops) {
    const auto size = static_cast<int>(loop.size());
    test::on_each_space([&](const auto& where) {
      ops::turning_number(where, view_of(loop), size, out, view_of<int>({size}));
      CHECK(test::bytes_in(out) == test::bytes_in(view_of<float>({ops::constants::TWO_PI})));
    });
  }
}

TEST_CASE("angle_sort keeps every point of a row that has a NaN", "[ops]") {
  const auto src = view_of<Vec2>({{0, 0}, {1, 0}, {NAN, NAN}, {0, 1}});
  const auto keys = junk<float>(4);
  const auto count = view_of<int>({4});
  test::on_each_space([&](const auto& where) {
    const auto out = junk<Vec2>(4);
    ops::angle_sort(where, src, 4, keys, out, count);
    CHECK(test::bytes_in(out) == test::bytes_in(src));
  });
}
