#pragma once

// What a designer may add to a circuit's layout. circuit_layout.hpp describes that, and judges each proposal.

#include <trackgen/detail/core/random.hpp>
#include <trackgen/detail/env/loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {
namespace circuit {

// What one track is to be.
struct Brief {
  int corners;
  float radius;    // of the tightest corner
  float straight;  // the length to aim at for the main straight, ...
  float least_straight;
  float most_straight;   // ... and its bounds
  float half_width;      // with its margin
  bool crosses = false;  // itself, once
};

// The vertices that replace an edge, or with `cuts` its first vertex.
struct Feature {
  static constexpr int most = 4;
  int edge = 0;
  int count = 0;
  bool cuts = false;
  Vec2 points[most] = {};
};

class Designer {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Designer(Loop polygon, const Brief& brief, RandomStream& random)
      : polygon_(polygon), brief_(brief), random_(random) {}

  // Something that makes the lap longer.
  KOKKOS_FORCEINLINE_FUNCTION Feature detour() {
    const float kind = random_.uniform();
    return kind < 0.45F ? alongside() : kind < 0.65F ? finger() : fold();
  }

  // A chicane, esses, a dog-leg, one more bend, or a corner with two apexes.
  KOKKOS_FUNCTION Feature complex() {
    const float kind = random_.uniform();
    Feature feature = on_long_edge(kind < 0.2F ? 1 : 4);
    const float edge = length(polygon_.edge(feature.edge));
    const float side = either_side();
    if (kind < 0.2F) {
      if (feature.edge == 1) return feature;
      const Vec2 back = polygon_.edge(feature.edge - 1);
      add(feature, 0, 0);
      feature.points[0] = feature.points[0] - min(draw(0.012F, 0.04F), 0.6F * length(back)) * unit(back);
      add(feature, min(draw(0.012F, 0.04F), 0.6F * edge), 0);
      feature.cuts = true;
    } else if (kind < 0.4F) {
      const float along = edge * draw(0.25F, 0.75F);
      add(feature, along, side * edge * draw(0.13F, 0.35F));
    } else if (kind < 0.65F) {
      const float pitch = max(draw(0.006F, 0.01F), 2.2F * brief_.radius);
      const float along = draw(0.15F, 0.85F) * (edge - pitch);
      const float offset = side * pitch * draw(0.4F, 0.7F);
      add(feature, along, offset);
      add(feature, along + 0.7F * pitch, -offset);
    } else {
      const int count = 2 + random_.pick(Feature::most - 1);
      const float pitch = max(draw(0.024F, 0.048F), 2.5F * brief_.radius);
      float along = draw(0.15F, 0.85F) * (edge - pitch * static_cast<float>(count - 1));
      for (int k = 0; k < count; ++k) {
        add(feature, along, (k % 2 == 0 ? side : -side) * pitch * draw(0.12F, 0.42F));
        along += pitch * draw(0.7F, 1.2F);
      }
    }
    return feature;
  }

  KOKKOS_FUNCTION Feature kink() {
    Feature feature = on_long_edge(4);
    const float edge = length(polygon_.edge(feature.edge));
    const float share = draw(0.3F, 0.7F);
    const float side = either_side();
    if (edge > 0.035F && edge < 1.3F * brief_.straight)
      add(feature, share * edge, side * draw(0.15F, 0.29F) * share * (1 - share) * edge);
    return feature;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION float draw(float lo, float hi) { return random_.between(lo, hi); }
  KOKKOS_FORCEINLINE_FUNCTION float either_side() { return random_.uniform() < 0.5F ? 1.0F : -1.0F; }

  // The longest of a few edges, but never the main straight.
  KOKKOS_FORCEINLINE_FUNCTION Feature on_long_edge(int choices) {
    Feature feature;
    float longest = -1;
    for (int k = 0; k < choices; ++k) {
      const int i = 1 + random_.pick(polygon_.size - 1);
      if (squared_length(polygon_.edge(i)) <= longest) continue;
      longest = squared_length(polygon_.edge(i));
      feature.edge = i;
    }
    return feature;
  }

  // Adds a vertex, at a distance along the edge and one to its left, which is the infield.
  KOKKOS_FORCEINLINE_FUNCTION void add(Feature& feature, float along, float inward) const {
    const Vec2 ahead = unit(polygon_.edge(feature.edge));
    feature.points[feature.count++] = polygon_.at(feature.edge) + along * ahead + inward * Vec2{-ahead.y, ahead.x};
  }

  // Between the two legs of a hairpin, or of a round bend.
  KOKKOS_FORCEINLINE_FUNCTION float bend_breadth() {
    const float u = random_.uniform();
    return 2.1F * brief_.radius + u * u * max(0.03F - 2.2F * brief_.radius, brief_.radius);
  }

  // Bends an edge into the infield, or now and then out of it.
  KOKKOS_FUNCTION Feature fold() {
    Feature feature = on_long_edge(4);
    const float edge = length(polygon_.edge(feature.edge));
    const float kind = random_.uniform();
    const float side = random_.uniform() < 0.9F ? 1.0F : -0.6F;
    const float depth = side * draw(0.04F, 0.14F);
    const float tip = edge * draw(-0.1F, 1.1F);
    const float breadth = max(draw(0.014F, 0.06F), 2.6F * brief_.radius);
    // A pocket leaves the edge and rejoins it. The others bend all of it.
    const bool pocket = kind > 0.55F;
    const float mouth = edge * draw(0.25F, 0.75F);
    const float opening = max(draw(0.01F, 0.04F), 2 * brief_.radius);
    if (pocket) add(feature, mouth - opening, draw(-0.02F, 0.02F));
    if (kind < 0.12F || kind > 0.85F) {
      add(feature, tip, depth);
    } else {
      const float skew = breadth * draw(-0.6F, 0.6F);
      add(feature, tip - breadth / 2, depth + skew);
      add(feature, tip + breadth / 2, depth - skew);
    }
    if (pocket) add(feature, mouth + opening, draw(-0.02F, 0.02F));
    return feature;
  }

  // Leaves an edge at a slant, and comes back beside itself from a hairpin or a round bend.
  KOKKOS_FUNCTION Feature finger() {
    Feature feature = on_long_edge(3);
    const float edge = length(polygon_.edge(feature.edge));
    const float breadth = bend_breadth();
    const Vec2 way = direction(draw(0.5F, 2.6F));
    const float side = random_.uniform() < 0.9F ? 1.0F : -1.0F;
    const float opening = max(breadth * draw(0.7F, 1.3F), 0.011F) / way.y;
    const float mouth = draw(0, 1) * (edge - opening) + opening / 2;
    const Vec2 tip = Vec2{mouth, 0} + (breadth + draw(0.025F, 0.1F)) * way;
    const Vec2 across = 0.5F * breadth * Vec2{way.y, -way.x};
    if (mouth > opening / 2 + 0.03F) add(feature, mouth - opening / 2, 0);
    add(feature, tip.x - across.x, side * (tip.y - across.y));
    add(feature, tip.x + across.x, side * (tip.y + across.y));
    if (mouth < edge - opening / 2 - 0.03F) add(feature, mouth + opening / 2, 0);
    return feature;
  }

  // Takes an edge over to another one, to run against it on the side of the infield. If the two are neighbours, their
  // vertex becomes a hairpin or a round bend.
  KOKKOS_FUNCTION Feature alongside() {
    Feature feature = on_long_edge(2);
    const int size = polygon_.size;
    const int choice = random_.pick(5);
    const int other = choice == 0   ? 0
                      : choice == 1 ? random_.pick(size)
                                    : (feature.edge + (choice == 2 ? 1 : size - 1)) % size;
    const bool is_before = other == feature.edge - 1;
    const bool is_after = other == (feature.edge + 1) % size;
    const float edge = length(polygon_.edge(other));
    const float run = edge * draw(0.35F, 0.95F);
    const float end = is_before ? edge : is_after ? run : run + draw(0, 1) * (edge - run);
    const float gap = max(is_before || is_after ? bend_breadth() : draw(0.01F, 0.024F), 3.4F * brief_.half_width);
    const float other_gap = max(gap + run * draw(-0.14F, 0.1F), max(0.011F, 3.4F * brief_.half_width));
    Feature beside{other};
    add(beside, end, is_after ? other_gap : gap);
    add(beside, end - run, is_after ? gap : other_gap);
    beside.edge = feature.edge;
    return beside;
  }

  Loop polygon_;
  const Brief& brief_;
  RandomStream& random_;
};

}  // namespace circuit
}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
