#pragma once

#include <trackgen/detail/gates/proof.hpp>
#include <trackgen/pipeline/parameters.hpp>

namespace trackgen::detail {

// The settings that bear on any gates, imported ones too.
struct FrameParams {
  float bar = 0.3F;
  float depth = 0.1F;
  FlightRules rules{30, 2.5F, 0.2F, 1};

  void describe(const Parameters& p) {
    p.number("bar", bar, {1e-3, 100}, "how far a frame reaches beyond its opening");
    p.number("depth", depth, {1e-3, 100}, "length of a frame along the flight");
    p.number("arena", rules.arena, {0.1, 1e4},
             "side of the square around the origin that holds the gates and the path");
    p.number("min_spacing", rules.min_spacing, {0, 1e4}, "least distance from a gate's centre to the next one's");
    p.number("drone_radius", rules.drone_radius, {0, 100},
             "by which the path clears the frames, the floor and the walls");
    p.number("min_radius", rules.min_radius, {0, 1e4}, "of the path's tightest turn");
  }
};

struct GateParams : FrameParams {
  enum class Order : std::uint8_t { loop, shuffled };
  enum class Align : std::uint8_t { upright, path };

  DrawRange count{true, 7, 12};
  DrawRange width{true, 1.5F, 1.5F};
  DrawRange height{true, 1.5F, 1.5F};
  DrawRange altitude{true, 1.2F, 4};
  Order order = Order::loop;
  Align align = Align::upright;
  float max_roll = 0;
  int stacks = 0;

  void describe(const Parameters& p) {
    p.interval("count", count, {2, max_course_gates}, "number of gates");
    p.interval("width", width, {1e-2, 1e3}, "of the opening, drawn for each gate");
    p.interval("height", height, {1e-2, 1e3}, "likewise");
    p.interval("altitude", altitude, {0, 1e4}, "of a gate's centre, above the floor");
    p.choice("order", order, {"loop", "shuffled"}, "in which the places along the generator's loop are flown");
    p.choice("align", align, {"upright", "path"}, "path pitches each gate along its climb");
    p.number("max_roll", max_roll, {0, 3.1416}, "greatest turn of a gate about its direction of flight, in radians");
    p.number("stacks", stacks, {0, max_course_gates / 2.0},
             "pairs of gates, one above the other, flown in opposite directions");
    FrameParams::describe(p);
  }

  // A lap needs two places, and a stack takes one.
  KOKKOS_FORCEINLINE_FUNCTION int fewest() const {
    return max(min(-static_cast<int>(floor(-count.lo)), most()), max(2 * stacks, stacks + 2));
  }
  KOKKOS_FORCEINLINE_FUNCTION int most() const { return static_cast<int>(count.hi); }

  // Throws std::invalid_argument, which names the cause, if it is plain that no course can meet them.
  void check() const;
};

}  // namespace trackgen::detail
