#include <trackgen/io/gates.hpp>

#include "support/draws.hpp"
#include "support/gate_batches.hpp"
#include "support/gate_reference.hpp"
#include "support/traps.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace trackgen;
using namespace trackgen::test;

namespace {

Vec3 random_offset(Draws& draws, float reach) {
  return {draws.between(-reach, reach), draws.between(-reach, reach), draws.between(-reach, reach)};
}

// Gates that face along x, at x = 0, 3 and 6, with openings of 2 by 1.
HostGateBatch gates_in_a_row() {
  const Vec3 position[] = {{0, 0, 2}, {3, 0, 2}, {6, 0, 2}};
  const Quat orientation[] = {{0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}};
  const Vec2 size[] = {{2, 1}, {2, 1}, {2, 1}};
  const Vec2 frame[] = {{0.25F, 0.125F}, {0.25F, 0.125F}, {0.25F, 0.125F}};
  GatesRef course{3, position, orientation, size, frame};
  course.status = TrackStatus::path_blocked;
  return gate_batch_of({course});
}

// The events of a step, as advance() has them.
GateProgress passes_by_reference(const GateView& course, int next_gate, Vec3 from, Vec3 to) {
  std::vector<std::tuple<double, int, bool>> crossings;
  for (int i = 0; i < course.count(); ++i) {
    const ReferenceStep step(course.gate(i), from, to);
    if (const auto t = step.time_through()) crossings.emplace_back(*t, i, step.is_forwards());
  }
  std::sort(crossings.begin(), crossings.end());
  GateProgress race;
  race.next_gate = next_gate;
  for (const auto& [t, gate, is_forwards] : crossings) {
    if (is_forwards && gate == race.next_gate) {
      ++race.new_gates;
      race.next_gate = (gate + 1) % course.count();
    } else {
      (is_forwards ? race.wrong_gate : race.wrong_way) = 1;
    }
  }
  return race;
}

// A contact touches its gate, and nothing is entered before it.
bool is_first_contact(const GateView& course, Vec3 from, Vec3 to, float radius, GateContact contact) {
  constexpr double slack = 1e-4;
  if (!contact.ok() || (contact.gate < 0 && contact.fraction != 1)) return false;
  for (int i = 0; i < course.count(); ++i) {
    const ReferenceStep step(course.gate(i), from, to);
    if (step.enters(radius, contact.fraction, slack)) return false;
    if (i == contact.gate && step.distance(contact.fraction) > radius + slack) return false;
  }
  return true;
}

}  // namespace

TEST_CASE("flying the stored path passes every gate in order and hits nothing") {
  for (const Settings& settings : gate_variants()) {
    const HostGateBatch batch = generate_gates<Host>(settings, 60, {5});
    const FloatingPointTraps traps;
    for (int env = 0; env < batch.num_envs(); ++env) {
      const GateView course(batch, env);
      REQUIRE(batch.valid(env));
      const int points = course.path_count();
      GateProgress race;
      PathLocation at;
      int faults = 0;
      advance(course, course.point(0), 0.5F, race);
      for (int k = 1; k <= 2 * points; ++k) {
        const Vec3 to = course.point(k % points);
        faults += collide(course, course.point((k - 1) % points), to, course.drone_radius()).clear() ? 0 : 1;
        advance(course, to, 0.5F, race);
        at = localize(course, to, at);
        faults += race.wrong_way + race.wrong_gate + race.flagged + (at.distance < 1e-4F ? 0 : 1);
      }
      CHECK((faults == 0 && race.laps == 2 && race.gates == 2 * course.count() && race.next_gate == 0));
      CHECK(std::abs(race.last_lap_time - 0.5F * static_cast<float>(points)) < 1e-3F);
    }
  }
}

TEST_CASE("a step of any length through any bar is a hit") {
  const HostGateBatch batch = generate_gates<Host>(gate_variants().back(), 20);
  Draws draws(3);
  int misses = 0;
  for (int env = 0; env < batch.num_envs(); ++env) {
    const GateView course(batch, env);
    for (int k = 0; k < 400; ++k) {
      const Gate gate = course.gate(draws.below(course.count()));
      const detail::Axes axes = detail::axes_of(gate.orientation);
      const Vec2 middle = 0.5F * (gate.size + Vec2{gate.bar, gate.bar});
      const float side = k % 2 == 0 ? 1 : -1;
      const Vec2 spot = k % 4 < 2 ? Vec2{side, draws.between(-1, 1)} : Vec2{draws.between(-1, 1), side};
      const Vec3 inside = gate.position + spot.x * middle.x * axes.left + spot.y * middle.y * axes.up;
      const Vec3 way = random_offset(draws, std::pow(10.0F, draws.between(-3, 5)));
      misses += collide(course, inside - way, inside + way, 0).gate >= 0 ? 0 : 1;
    }
  }
  CHECK(misses == 0);
}

TEST_CASE("passes and hits agree with the reference on a million random segments", "[long]") {
  Draws draws(8);
  int wrong = 0;
  int hits = 0;
  int passes = 0;
  int events = 0;
  const std::vector<Settings> variants = gate_variants();
  for (const Settings& settings : {variants[0], variants[1], variants[3], variants[5]}) {
    const HostGateBatch batch = generate_gates<Host>(settings, 50, {9});
    for (int k = 0; k < 250000; ++k) {
      const GateView course(batch, k % batch.num_envs());
      GateProgress race;
      const int next_gate = race.next_gate = draws.below(course.count());
      const Gate near = course.gate(k % 3 == 0 ? draws.below(course.count()) : next_gate);
      const Vec3 middle = near.position + random_offset(draws, near.size.x);
      const Vec3 way = random_offset(draws, near.size.x * std::pow(10.0F, draws.between(-1.5F, 1.3F)));
      const Vec3 from = middle - way;
      const Vec3 to = middle + way;
      const float radius = k % 5 == 0 ? 0 : draws.between(0, 0.3F * near.size.x);
      advance(course, from, 1, race);
      advance(course, to, 1, race);
      const GateProgress expected = passes_by_reference(course, next_gate, from, to);
      const GateContact contact = collide(course, from, to, radius);
      const auto result = [](const GateProgress& p) {
        return std::tie(p.new_gates, p.next_gate, p.wrong_way, p.wrong_gate);
      };
      wrong += result(race) == result(expected) && is_first_contact(course, from, to, radius, contact) ? 0 : 1;
      hits += contact.clear() ? 0 : 1;
      passes += race.new_gates;
      events += race.wrong_way + race.wrong_gate;
    }
  }
  CHECK(wrong == 0);
  CHECK((hits > 100000 && hits < 900000 && passes > 10000 && events > 10000));
}

TEST_CASE("one step can pass several gates, and a lap is timed to its last gate") {
  const HostGateBatch batch = gates_in_a_row();
  const GateView course(batch, 0);
  GateProgress race;
  advance(course, {-1, 0, 2}, 1, race);
  CHECK((race.distance == 1 && race.lap_time == 0 && race.gain == 0));
  advance(course, {7, 0, 2}, 8, race);
  CHECK((race.new_gates == 3 && race.new_laps == 1 && race.next_gate == 0 && race.wrong_gate == 0));
  CHECK((race.last_lap_time == 7 && race.best_lap_time == 7 && race.lap_time == 1 && race.distance == 7));
  advance(course, {NAN, 0, 2}, 1, race);
  CHECK((race.flagged == 1 && race.laps == 1));
  advance(course, {5, 0, 2}, 1, race);
  CHECK((race.wrong_way == 1 && race.flagged == 0 && race.gain == 2));
  advance(course, {6, 0, 2}, 1, race);
  CHECK((race.wrong_gate == 1 && race.wrong_way == 0 && race.gates == 3));
}

TEST_CASE("a sphere meets a bar's face, its edge and nothing, where they are") {
  const HostGateBatch batch = gates_in_a_row();
  const GateView course(batch, 0);
  const GateContact face = collide(course, {4, 1.125F, 2}, {2, 1.125F, 2}, 0.4375F);
  CHECK((face.gate == 1 && face.fraction == 0.25F));
  const GateContact edge = collide(course, {-1.0625F, 0.8125F, 2}, {-0.0625F, 0.8125F, 2}, 0.3125F);
  CHECK((edge.gate == 0 && edge.fraction == 0.75F));
  CHECK(collide(course, {-1, 0.7F, 2}, {9, 0.7F, 2}, 0.29F).clear());
  CHECK(collide(course, {0, 1.1F, 2}, {0, 1.1F, 2}, 0).fraction == 0);
  CHECK(!collide(course, {NAN, 0, 0}, {0, 0, 0}, 0).ok());
  CHECK(!collide(GateView(batch, 1), {0, 0, 0}, {0, 0, 0}, 0).ok());
}

TEST_CASE("the gates ahead are in the drone's axes") {
  const HostGateBatch batch = gates_in_a_row();
  const DronePose facing_y{{6, -2, 1}, {0, 0, 3, 3}};
  float seen[2 * values_per_gate];
  look_ahead(GateView(batch, 0), facing_y, 2, 2, seen);
  const float expected[] = {2, 0, 1, 0, -1, 0, 0, 0, 1, 2, 1, 2, 6, 1, 0, -1, 0, 0, 0, 1, 2, 1};
  for (int k = 0; k < 2 * values_per_gate; ++k) CHECK(std::abs(seen[k] - expected[k]) < 1e-5F);
  look_ahead(GateView(batch, 0), {{0, 0, 0}, {0, 0, 0, 0}}, 0, 1, seen);
  CHECK(std::isnan(seen[0]));
}

TEST_CASE("localize finds the path's nearest point, and undoes place") {
  const HostGateBatch batch = generate_gates<Host>(gate_preset("split-s"), 10);
  Draws draws(4);
  int wrong = 0;
  for (int k = 0; k < 1000; ++k) {
    const GateView course(batch, k % batch.num_envs());
    const float arclength = draws.between(0.01F, 0.99F) * course.length();
    const DronePose on_path = place(course, arclength - course.length());
    wrong += std::abs(localize(course, on_path.position).arclength - arclength) < 1e-3F ? 0 : 1;
    const Vec3 off = on_path.position + random_offset(draws, 3);
    const PathLocation at = localize(course, off);
    wrong += std::abs(detail::length(place(course, at.arclength).position - off) - at.distance) < 1e-3F ? 0 : 1;
    for (int i = 0; i < course.path_count(); ++i)
      wrong += detail::length(course.point(i) - off) > at.distance - 1e-4F ? 0 : 1;
  }
  CHECK(wrong == 0);
}
