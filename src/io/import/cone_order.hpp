#pragma once

#include "circuit.hpp"

#include <map>

namespace trackgen::detail::exchange {

// Each side's cones in driving order, with blue on the left. The two first cones face each other.
using ConeRows = std::array<std::vector<TrackCone>, 2>;

ConeRows order_cones(ImportCircuit& circuit, double max_gap);

// By a cone's place, whether it has the wrong colour, or else is to be dropped.
using ConeChanges = std::map<Xy, bool>;

ConeChanges find_dents(const ConeRows& rows);
// Refuses a road that is far wider or narrower than usual beside a cone that was changed or dropped.
void require_even_width(const ImportCircuit& circuit);

void change_cones(ImportCircuit& circuit, const ConeChanges& belongs_across);

// Those that stand between two of the other colour, the likeliest first. So does the inside of a hairpin.
std::vector<Xy> cones_among_other_colour(const ConeRows& sides);

// Moves the right cone that is nearest to the first left one to the front.
void face_first_cones(ConeRows& rows);

// Lays about this many gates for each pair of cones, which they replace.
void pave_between(ImportCircuit& circuit, const ConeRows& rows, int gates_per_pair);

inline const char* colour_of(int side) { return side == left_side ? "blue" : "yellow"; }

std::vector<Xy> places_of(const std::vector<TrackCone>& cones);

// The line from a left cone to a right one.
struct Rung {
  Rung(Xy left, Xy right)
      : middle(mix(left, right, 0.5)), ahead(unit(to_left(right - left))), half(norm(right - left) / 2) {}

  // How far ahead the centre is of the circle through both cones and the point. The least makes the next
  // Delaunay triangle. It is infinite for a point that is not ahead.
  double advance(Xy point) const {
    const Xy way = point - middle;
    const double height = dot(way, ahead);
    return height > 1e-7 * half ? (dot(way, way) - half * half) / (2 * height) : HUGE_VAL;
  }

  Xy middle;
  Xy ahead;
  double half;
};

}  // namespace trackgen::detail::exchange
