#include <trackgen/gates/flight.hpp>
#include <trackgen/query/surface.hpp>

#include "commands.hpp"
#include "core/start.hpp"
#include "files.hpp"
#include "io/import/formats/spatial_tables.hpp"
#include "io/import/source_file.hpp"

#include <charconv>
#include <iostream>

namespace trackgen::cli {
namespace {

// An array in text. A JSON library's would take ten times the memory.
class JsonArray {
 public:
  template <class T>
  void add(T value) {
    if (!text_.empty()) text_ += ',';
    spell(value);
  }

  friend std::ostream& operator<<(std::ostream& out, const JsonArray& array) {
    return out << '[' << array.text_ << ']';
  }

 private:
  void spell(bool value) { text_ += value ? "true" : "false"; }
  void spell(std::int32_t value) { text_ += std::to_string(value); }

  // As a double, so that it reads back exactly in either precision.
  void spell(float value) {
    if (!std::isfinite(value)) {
      text_ += "null";
      return;
    }
    std::array<char, 32> digits{};
    text_.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value + 0.0).ptr);
  }

  void spell(Vec3 value) {
    char before = '[';
    for (const float part : {value.x, value.y, value.z}) {
      text_ += std::exchange(before, ',');
      spell(part);
    }
    text_ += ']';
  }

  std::string text_;
};

struct Spread {
  float least = INFINITY;
  float greatest = -INFINITY;

  void add(float value) {
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }

  friend std::ostream& operator<<(std::ostream& out, Spread spread) {
    return out << "min " << spread.least << ", max " << spread.greatest;
  }
};

void replay(const TrackRef& source, const std::string& title, const std::vector<Vec3>& points, bool json) {
  if (!is_drivable(source.status))
    throw std::invalid_argument(title + " has no sound road: it is flagged " + name(source.status));
  const HostTrackBatch batch = batch_of({source});
  const TrackView track(batch, 0);
  std::array<JsonArray, 4> arrays;
  auto& [arclength, lateral, height, normal] = arrays;
  Spread beside;
  Spread above;
  double way = 0;
  Location at;
  for (const Vec3 point : points) {
    const Location last = std::exchange(at, localize(track, {{point.x, point.y}, 0}, point.z, at));
    const Surface road = surface(track, {point.x, point.y}, at);
    if (last.ok() && at.ok()) way += track.way_between(last.arclength, at.arclength);
    beside.add(at.lateral);
    above.add(point.z - road.height);
    if (!json) continue;
    arclength.add(at.arclength);
    lateral.add(at.lateral);
    height.add(road.height);
    normal.add(road.normal);
  }
  if (json) {
    std::cout << R"({"arclength":)" << arclength << R"(,"lateral":)" << lateral << R"(,"height":)" << height
              << R"(,"normal":)" << normal << "}\n";
    return;
  }
  std::cout << "rows      " << points.size() << ", on " << title << '\n'
            << "way       " << way << " along the track, which is " << way / track.length() << " laps\n"
            << "lateral   " << beside << '\n'
            << "above     " << above << ", from the road's surface\n";
}

void replay(GatesRef source, const std::string& title, const std::vector<Vec3>& points, bool json) {
  if (source.count == 0) throw std::invalid_argument(title + " has no gates: it is flagged " + name(source.status));
  source.status = TrackStatus::valid;  // Gates can be flown at, whatever their file says of the path.
  const HostGateBatch batch = gate_batch_of({source});
  const GateView course(batch, 0);
  std::array<JsonArray, 3> arrays;
  auto& [passed, laps, hit] = arrays;
  GateProgress race;
  std::int64_t hits = 0;
  std::int64_t wrong_ways = 0;
  std::int64_t wrong_gates = 0;
  std::string first_hit;
  for (std::size_t row = 0; row < points.size(); ++row) {
    advance(course, points[row], 1, race);
    const int met = row > 0 ? collide(course, points[row - 1], points[row], course.drone_radius()).gate : -1;
    if (met >= 0 && hits++ == 0)
      first_hit = ", first gate " + std::to_string(met) + " on the way to row " + std::to_string(row);
    wrong_ways += race.wrong_way;
    wrong_gates += race.wrong_gate;
    if (!json) continue;
    passed.add(race.gates);
    laps.add(race.laps);
    hit.add(met >= 0);
  }
  if (json) {
    std::cout << R"({"passed":)" << passed << R"(,"laps":)" << laps << R"(,"hit":)" << hit << "}\n";
    return;
  }
  std::cout << "rows      " << points.size() << ", on " << title << ", with a drone of radius " << course.drone_radius()
            << '\n'
            << "passed    " << race.gates << " gates, and the next is gate " << race.next_gate << '\n'
            << "laps      " << race.laps << '\n'
            << "hits      " << hits << first_hit << '\n'
            << "wrong     " << wrong_ways << " backwards, " << wrong_gates << " out of turn\n";
}

template <class Reader>
void replay_file(const ReplayCommand& options, Reader& reader) {
  namespace exchange = detail::exchange;
  const std::int64_t index = options.track.value_or(0);
  const detail::FileKind& kind = detail::kind_of(reader);
  require_entry(index, options.file, detail::entries_in(reader), kind);
  const std::vector<Vec3> points = exchange::naming_file(
      options.points, [&] { return exchange::read_positions(exchange::read_file(options.points)); });
  for (std::int64_t skipped = 0; skipped < index; ++skipped) reader.next();
  const detail::KokkosScope kokkos(1);
  replay(reader.next().value(), kind.entry + (' ' + std::to_string(index)) + " of " + options.file, points,
         options.json);
}

}  // namespace

ExitStatus run(const ReplayCommand& options) {
  detail::with_reader(options.file, [&](auto& reader) { replay_file(options, reader); });
  return done;
}

}  // namespace trackgen::cli
