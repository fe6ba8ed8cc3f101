#pragma once

// From a circuit as it was read to a road.

#include <trackgen/pipeline/parameters.hpp>

#include "circuit.hpp"

namespace trackgen::detail::exchange {

struct ImportOptions {
  enum class Direction { given, ccw, cw };

  // 0 is "auto".
  float half_width = 0;
  float spacing = 0;
  float max_gap = 0;
  double smooth = 0;
  double scale = 1;
  bool reverse = false;
  Direction direction = Direction::given;
  bool narrow = false;
  std::string channels;

  void describe(const Parameters& parameters) {
    parameters.number_or_auto("half_width", half_width, {1e-4, 1e4},
                              "Half-width of the tracks that come without widths, after scale");
    parameters.number_or_auto("spacing", spacing, {1e-4, 1e4}, "Resample at this spacing; auto keeps the points");
    parameters.number("smooth", smooth, {0, 1e4}, "Average the centerline over this length");
    parameters.number("scale", scale, {1e-4, 1e4}, "Multiply the file's coordinates and widths");
    parameters.flag("reverse", reverse, "Drive the other way, which swaps left and right");
    parameters.choice("direction", direction, {"given", "ccw", "cw"}, "Reverse the tracks that do not run this way");
    parameters.flag("narrow", narrow, "Narrow the road where its borders fold or touch, until it is sound");
    parameters.number_or_auto(
        "max_gap", max_gap, {1e-4, 1e6},
        "Longest step from the last point to the first, before scale; auto goes by the other steps");
    parameters.text("channels", channels,
                    "CSV columns to keep as channels, such as grip,zone:hold, where hold marks labels");
  }
};

// All the stages. The points end as float32 values, and the status and the fault are set.
void build_track(ImportCircuit& circuit, const ImportOptions& options);

// Replaces the cones with gates.
void pave_cones(ImportCircuit& circuit);

// Drops repeats and back-steps. Refuses a road that is open.
void repair_loop(ImportCircuit& circuit, double max_gap);

// These two keep the widths and the channels, and not the borders.
void resample_gates(ImportCircuit& circuit, double spacing);
void smooth_gates(ImportCircuit& circuit, double window);

// Refuses a loop of too few points.
void require_points(const ImportCircuit& circuit);

// Rounds the points to float32, drops those that then repeat, lays the borders unless they are given, and judges.
void finish_road(ImportCircuit& circuit);

// Sets the status and the fault.
void judge_road(ImportCircuit& circuit);

// Leaves the road as it is if that does not make it sound.
void narrow_road(ImportCircuit& circuit);

}  // namespace trackgen::detail::exchange
