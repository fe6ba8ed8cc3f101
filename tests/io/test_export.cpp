// The marks along a border, and the exporter as a library call. program/test_export.py reads the formats.

#include <trackgen/io/export.hpp>
#include <trackgen/io/track.hpp>

#include "support/folder.hpp"
#include "support/refusals.hpp"
#include "support/roads.hpp"
#include "support/spaces.hpp"
#include "support/tool_events.hpp"
#include "support/traps.hpp"

#include <sstream>

using namespace trackgen;
using namespace trackgen::test;

namespace {

constexpr int row_size = 600;

struct MarkedBorders {
  SharedView<BorderMark> marks;
  SharedView<int> counts;

  template <class Space = Device>
  MarkedBorders(const SharedTracks& tracks, BorderSide side, MarkSpacing spacing, std::size_t row = row_size,
                const Space& exec = {})
      : marks(junk<BorderMark>(row * tracks.num_envs())), counts(junk<int>(tracks.num_envs())) {
    ops::mark_border(exec, tracks, side, spacing, marks, counts);
    Kokkos::fence();
  }

  std::vector<BorderMark> of(std::size_t env) const {
    REQUIRE(counts(env) <= row_size);
    return {&marks(env * row_size), &marks(env * row_size) + counts(env)};
  }
};

// A border by its own arc length, in float64.
class MeasuredBorder {
 public:
  explicit MeasuredBorder(Polygon points) : points_(std::move(points)) {
    points_.push_back(points_[0]);
    for (std::size_t i = 1; i < points_.size(); ++i) at_.push_back(at_.back() + std::abs(points_[i] - points_[i - 1]));
  }

  double length() const { return at_.back(); }

  double arclength_of(Point p) const {
    std::size_t best = 0;
    const auto distance = [&](std::size_t i) { return distance_to_segment(p, points_[i], points_[i + 1]); };
    for (std::size_t i = 1; i + 1 < points_.size(); ++i) best = distance(i) < distance(best) ? i : best;
    return at_[best] + std::abs(p - points_[best]);
  }

  // (g / gap)^2 + g a / (4 tolerance), for the stretch of length g whose headings span a.
  double strain(double from, double to, MarkSpacing spacing) const {
    std::vector<Point> edges;
    for (std::size_t i = 0; i + 1 < points_.size(); ++i) {
      if (at_[i + 1] > from && at_[i] < to) edges.push_back(points_[i + 1] - points_[i]);
    }
    double least = 0;
    double most = 0;
    for (const Point edge : edges) {
      least = std::min(least, std::arg(edge / edges[0]));
      most = std::max(most, std::arg(edge / edges[0]));
    }
    return std::pow((to - from) / spacing.gap, 2) + (to - from) * (most - least) / (4 * spacing.tolerance);
  }

 private:
  Polygon points_;
  std::vector<double> at_{0.0};
};

}  // namespace

TEST_CASE("marks are as far apart as their spacing allows, by a float64 measure of the border") {
  const SharedTracks tracks = assorted_roads();
  constexpr double slack = 1e-5;
  Draws draws(7);
  for (int round = 0; round < 6; ++round) {
    const BorderSide side = round % 2 == 0 ? BorderSide::left : BorderSide::right;
    const MarkSpacing spacing{draws.between(0.04F, 0.6F), draws.between(0.001F, 0.02F)};
    const MarkedBorders marked(tracks, side, spacing);
    for_each_car(tracks, 1, [&](const ReferenceRoad& road, const TrackView& /*track*/, int env) {
      const Polygon& points = side == BorderSide::left ? road.left : road.right;
      const MeasuredBorder border(points);
      const std::vector<BorderMark> marks = marked.of(env);
      Polygon chords;
      for (const BorderMark& mark : marks) chords.push_back(wide(mark.position));
      REQUIRE(chords.at(0) == points[0]);
      for (const Point point : points) REQUIRE(distance_to(chords, point) <= spacing.tolerance);
      for (std::size_t k = 0; k < marks.size(); ++k) {
        CAPTURE(round, k);
        const Point next = chords[(k + 1) % chords.size()];
        const double from = border.arclength_of(chords[k]);
        const double to = k + 1 < marks.size() ? border.arclength_of(next) : border.length();
        REQUIRE(distance_to(points, chords[k]) < 1e-6);
        REQUIRE(std::abs(chords[k] + std::polar<double>(marks[k].length, marks[k].heading) - next) < 1e-6);
        REQUIRE(to - from > std::min(spacing.gap, spacing.tolerance) / 4);
        REQUIRE(border.strain(from + slack, to - slack, spacing) <= 1);
        if (k + 2 < marks.size()) REQUIRE(border.strain(from - slack, to + slack, spacing) >= 1);
      }
      CHECK(std::isnan(marked.marks(std::size_t{row_size} * env + marks.size()).position.x));
    });
  }
}

TEST_CASE("a spacing wider than the track still gives a triangle, and a tiny one stops at the limit") {
  CHECK(MarkedBorders(ring(50), BorderSide::left, {1e8F, 1e8F}).counts(0) <= 4);
  CHECK(MarkedBorders(ring(50), BorderSide::left, {1e8F, 1e8F}).counts(0) >= 3);
  CHECK(MarkedBorders(ring(50), BorderSide::left, {1e-9F, 1e-9F}).counts(0) == most_border_marks);
}

TEST_CASE("a short row holds the first marks, and the count tells") {
  const SharedTracks tracks = assorted_roads();
  const MarkedBorders whole(tracks, BorderSide::right, {});
  for (const std::size_t row : {0, 5}) {
    const MarkedBorders cut(tracks, BorderSide::right, {}, row);
    CHECK(bytes_in(cut.counts) == bytes_in(whole.counts));
    for (std::size_t env = 0; row > 0 && env < cut.counts.size(); ++env)
      CHECK(bytes_in(cut.marks, env * row, row) == bytes_in(whole.marks, env * row_size, row));
  }
}

TEST_CASE("mark_border keeps the contracts of an op") {
  const SharedTracks tracks = assorted_roads();
  tracks.status()(1) = TrackStatus::too_thin;
  tracks.left()(tracks.first_point(2) + 1) = tracks.left()(tracks.first_point(2));
  const MarkedBorders marked(tracks, BorderSide::left, {});
  CHECK((marked.counts(1) == 0 && std::isnan(marked.marks(row_size).length)));
  std::vector<BorderMark> own(row_size);
  own.resize(mark_border({tracks, 2}, BorderSide::left, {}, own.data(), row_size));
  CHECK(bytes_in(own) == bytes_in(marked.of(2)));
  {
    const FloatingPointTraps traps;
    CHECK(bytes_in(MarkedBorders(tracks, BorderSide::left, {}, row_size, Host()).marks) == bytes_in(marked.marks));
  }

  const auto marks = junk<BorderMark>(marked.marks.size());
  const auto counts = junk<int>(tracks.num_envs());
  const auto mask = zeros<int>(tracks.num_envs());
  mask(3) = 1;
  const Device exec = own_instance();
  record_events([&] {
    ops::mark_border(exec, tracks, BorderSide::left, {}, marks, counts, mask);
  }).check_only_kernels(exec, "trackgen::ops::mark_border");
  constexpr std::size_t before = std::size_t{3} * row_size;
  CHECK(bytes_in(marks, before, row_size) == bytes_in(marked.marks, before, row_size));
  CHECK(bytes_in(marks, 0, before) == bytes_in(junk<BorderMark>(before)));
  CHECK((counts(3) == marked.counts(3) && counts(4) == junk<int>(1)(0)));

  const BorderSide left = BorderSide::left;
  check_refused("spacing.gap", [&] { ops::mark_border(exec, tracks, left, {0, 1}, marks, counts); });
  check_refused("spacing.tolerance", [&] { ops::mark_border(exec, tracks, left, {1, NAN}, marks, counts); });
  check_refused("side", [&] { ops::mark_border(exec, tracks, BorderSide{2}, {}, marks, counts); });
  check_refused("marks has 7", [&] { ops::mark_border(exec, tracks, left, {}, junk<BorderMark>(7), counts); });
  check_refused("counts has", [&] { ops::mark_border(exec, tracks, left, {}, marks, junk<int>(2 * counts.size())); });
  check_refused("mask", [&] { ops::mark_border(exec, tracks, left, {}, marks, counts, counts); });
}

TEST_CASE("exported cones are the op's marks, even between the sharp corners of a polygon") {
  for (const auto& [tracks, gap] : {std::pair(assorted_roads(), 0.3F), std::pair(ring(12), 0.7F)}) {
    const Folder folder;
    TrackExporter exporter(folder / "", "EUFS",
                           export_settings().set("cones.spacing", gap).set("cones.tolerance", 0.004F));
    exporter.add(track_of(snapshot(tracks), 0));
    exporter.commit();
    std::istringstream rows(folder.read("track_000000.csv"));
    std::string text;
    std::getline(rows, text);
    for (const auto side : {BorderSide::left, BorderSide::right}) {
      for (const BorderMark& mark : MarkedBorders(tracks, side, {gap, 0.004F}).of(0)) {
        double x = 0;
        double y = 0;
        char comma = 0;
        std::getline(rows, text, ',') >> x >> comma >> y;
        REQUIRE(text == (side == BorderSide::left ? "blue" : "yellow"));
        REQUIRE(std::abs(Point(x, y) - wide(mark.position)) < 1e-9);
        std::getline(rows, text);
      }
    }
    std::getline(rows, text, ',');
    CHECK(text == "big_orange");
  }
}

TEST_CASE("an export says which channels it leaves out") {
  const HostTrackBatch tracks = snapshot(ring(20));
  const Folder folder;
  TrackExporter exporter(folder / "", "tum");
  TrackRef track = track_of(tracks, 0);
  exporter.add(track);
  CHECK(exporter.notes().empty());
  track.channels = {{"zone", Interpolation::hold, track.arclength}, {"grip", Interpolation::linear, track.curvature}};
  exporter.add(track);
  exporter.add(track);
  CHECK(exporter.notes() == std::vector<std::string>{"tum has no place for channels, so it leaves out grip, zone"});
}

TEST_CASE("an export shows nothing before its commit, and leaves nothing without one") {
  const HostTrackBatch tracks = snapshot(ring(20));
  const Folder folder;
  {
    TrackExporter exporter(folder / "a/b", "f1tenth");
    const std::vector<std::string> paths = exporter.add(track_of(tracks, 0));
    REQUIRE(paths.size() == 3);
    CHECK(!std::filesystem::exists(paths[0]));
  }
  CHECK(folder.size() == 0);

  TrackExporter exporter(folder / "a/b", "tum");
  CHECK(exporter.add(TrackRef{}).empty());
  exporter.skip();
  CHECK(exporter.add(track_of(tracks, 0)) == std::vector{folder / "a/b/track_000002.csv"});
  exporter.commit();
  CHECK(folder.read("a/b/track_000002.csv").rfind("# x_m,y_m,w_tr_right_m,w_tr_left_m\n1.0,0.0,0.1", 0) == 0);
  CHECK_THROWS_AS(exporter.commit(), std::logic_error);
  check_refused("did you mean \"opendrive\"", [&] { return TrackExporter(folder / "c", "open-drive"); });
  CHECK(folder.size() == 1);
}
