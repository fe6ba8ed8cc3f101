#pragma once

#include <trackgen/detail/pipeline/catalog.hpp>
#include <trackgen/detail/pipeline/stages/draw_points.hpp>

#include "generators/bezier.hpp"
#include "generators/checkpoint.hpp"
#include "generators/circuit.hpp"
#include "generators/hull.hpp"
#include "generators/polar.hpp"
#include "generators/repulsive.hpp"
#include "generators/voronoi.hpp"

namespace trackgen::detail {

template <>
inline constexpr bool is_fused_with_gates<DrawPoints<Bezier>> = true;

inline namespace TRACKGEN_ISA {

template <class Stage>
struct StageTag {
  using type = Stage;
};

// visit(StageTag<S>{}) for the stage S of each built-in generator.
template <class Visit>
void for_each_builtin_generator(Visit visit) {
  visit(StageTag<DrawPoints<Bezier>>{});
  visit(StageTag<DrawPoints<Hull>>{});
  visit(StageTag<DrawPoints<Polar>>{});
  visit(StageTag<DrawPoints<Voronoi>>{});
  visit(StageTag<DrawPoints<Checkpoint>>{});
  visit(StageTag<Circuit>{});
  visit(StageTag<DrawPoints<Repulsive>>{});
}

// Compiles them in the calling source file.
template <bool OnCpu, class Shape = LaunchShape<>>
Catalog with_builtin_generators(Catalog catalog) {
  for_each_builtin_generator([&](auto tag) {
    StageEntry entry = entry_of<typename decltype(tag)::type, OnCpu, Shape>();
    entry.is_builtin = true;
    catalog.add("trackgen::builtin_generators", entry);
  });
  return catalog;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
