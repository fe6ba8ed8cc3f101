#pragma once

#include <trackgen/pipeline/parameters.hpp>

#include <string>

namespace trackgen::detail::exchange {

struct ImportOptions {
  enum class Direction { given, ccw, cw };
  enum class Lift { none, earlier, later };

  // 0 is "auto".
  float half_width = 0;
  float spacing = 0;
  float max_gap = 0;
  int ring = 0;
  float clearance = 0;
  float min_radius = 0;
  double max_grade = 0.15;
  Lift lift = Lift::none;
  bool flatten = false;
  bool replace_widths = false;
  double smooth = 0;
  double scale = 1;
  double start = 0;
  bool mirror = false;
  bool reverse = false;
  Direction direction = Direction::given;
  bool narrow = false;
  bool borders = false;
  std::string columns;
  std::string channels;
  std::string skip;

  void describe(const Parameters& parameters) {
    parameters.number_or_auto("half_width", half_width, {1e-4, 1e4},
                              "Half-width of the tracks that come without widths, after scale");
    parameters.flag("replace_widths", replace_widths, "Give half_width to the tracks that have widths too");
    parameters.number_or_auto("spacing", spacing, {1e-4, 1e4}, "Resample at this spacing; auto keeps the points");
    parameters.number("smooth", smooth, {0, 1e4}, "Take out the noise that is shorter than this length");
    parameters.number("scale", scale, {1e-4, 1e4}, "Multiply the file's coordinates and widths");
    parameters.flag("mirror", mirror, "Turn y into -y, as for a frame whose y points down");
    parameters.flag("reverse", reverse, "Drive the other way, which swaps left and right");
    parameters.choice("direction", direction, {"given", "ccw", "cw"}, "Reverse the tracks that do not run this way");
    parameters.number("start", start, {-1e7, 1e7}, "Move the start line this far along the lap, or back if negative");
    parameters.flag("narrow", narrow, "Narrow the road where its borders fold or touch, until it is sound");
    parameters.number_or_auto("max_gap", max_gap, {1e-4, 1e6},
                              "Longest gap that is taken as a straight, before scale; auto goes by the other steps");
    parameters.flag("borders", borders, "Take each two lines, of one file or of two, as the borders of one road");
    parameters.text("columns", columns, "Names for a table's columns, such as x,y,-,width, where - is not used");
    parameters.text("channels", channels,
                    "Columns to keep as channels, such as grip,zone:hold, where hold marks labels");
    parameters.text("skip", skip, "Features of GeoJSON or placemarks of KML to leave out, such as 1,4");
    parameters.number_or_auto("ring", ring, {1, 1000}, "Which of a map's rings of free space is the road");
    parameters.flag("flatten", flatten, "Drop the file's heights and banks");
    parameters.choice("bridge.lift", lift, {"none", "earlier", "later"},
                      "Raise this pass of a single crossing over the other");
    parameters.number_or_auto("bridge.clearance", clearance, {1e-4, 1e4},
                              "Least headroom under a bridge, after scale; auto is one half-width");
    parameters.number("elevation.max_grade", max_grade, {1e-3, 1}, "Steepest grade of the ramps that bridge.lift adds");
    parameters.number_or_auto("elevation.min_radius", min_radius, {1e-4, 1e6},
                              "Least vertical radius of those ramps; auto is 50 half-widths");
  }
};

}  // namespace trackgen::detail::exchange
