#pragma once

#include <trackgen/detail/core/random.hpp>
#include <trackgen/detail/env/extent.hpp>
#include <trackgen/detail/pipeline/head_start.hpp>
#include <trackgen/detail/pipeline/spline_loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A spline through the random sites that lie nearest to a wavy ring. Runs counter-clockwise.
class Voronoi {
 public:
  static constexpr const char* name = "voronoi";

  enum class Layout { void_ring, ring, clustered, mixed };

  struct Params {
    int num_sites = 256;
    int control_points = 18;
    Layout site_layout = Layout::void_ring;
    float radial_variation = 0.62F;
    float angular_jitter = 0.08F;

    void describe(const Parameters& p) {
      p.number("num_sites", num_sites, {6, 65536}, "random sites, at least as many as control points");
      p.number("control_points", control_points, {6, 512}, "sites that the loop passes");
      p.choice("site_layout", site_layout, {"void_ring", "ring", "clustered", "mixed"}, "how the sites are scattered");
      p.number("radial_variation", radial_variation, {0, 10}, "waviness of the ring");
      p.number("angular_jitter", angular_jitter, {0, 3.2}, "most that a target moves along the ring, in radians");
    }
  };

  Voronoi(const ShapeParams& shape, const Params& params) : shape_(shape), params_(params) {
    require_at_most("voronoi.control_points", params.control_points, "voronoi.num_sites", params.num_sites);
    constexpr float boost[] = {1.10F, 1, 1.16F, 1.06F};
    boost_ = boost[static_cast<int>(params.site_layout)];
  }

  KOKKOS_FORCEINLINE_FUNCTION Params& live_params() { return params_; }

  double length_limit() const {
    // Targets that are out of order, or short of free sites, send the loop to and fro.
    const double disorder = min(params_.angular_jitter + 1.0 * params_.control_points / params_.num_sites, 1.0);
    return shape_.scale * (8 + (0.3 + disorder) * params_.control_points);
  }

  std::size_t arena_bytes() const {
    const int anchors = params_.control_points;
    return loop_bytes(anchors) + loop_bytes(params_.num_sites) + 2 * Arena::bytes(params_.num_sites) +
           loop_bytes(2 * anchors) + spline_loop_bytes(shape_, 2 * anchors);
  }

  // Each of a stream's draws waits for the one before, so this makes the sites' draws for many seeds side by side.
  int head_start_floats() const {
    return params_.site_layout == Layout::void_ring && params_.num_sites <= 4096 ? head_start_envs * draws() : 0;
  }

  template <class Team>
  void start_ahead(const Team& /*team*/, Arena /*arena*/, const std::uint32_t* seeds, Span<float> out) const {
    using P = typename Team::Pack;
    constexpr int width = Lanes<P>::count;
    RandomStreams<head_start_envs> streams([&](int k) { return past_clusters(site_stream(seeds[k])); });
    for (int first = 0; first < draws(); first += width) {
      Run<P, width> squares[head_start_envs / width];
      for (int draw = 0; draw < width; ++draw) {
        float values[head_start_envs];
        streams.uniform(values);
        for (int k = 0; k < head_start_envs; k += width) squares[k / width].at[draw] = Lanes<P>::load(values + k);
      }
      for (int k = 0; k < head_start_envs; k += width) {
        transpose(squares[k / width]);
        for (int lane = 0; lane < width; ++lane) store(out, (k + lane) * draws() + first, squares[k / width].at[lane]);
      }
    }
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, std::uint32_t seed, Loop out,
                                  HeadStart ahead = {}) const {
    const Loop anchors = take_loop(arena, params_.control_points);
    place_targets(team, seed, anchors);
    snap_to_sites(team, arena, seed, ahead, anchors);
    from_polar(team, anchors);

    const Loop cut = take_loop(arena, 2 * anchors.size);
    fill_points(team, cut, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const float weight = i % 2 == 0 ? 0.75F : 0.25F;
      return weight * anchors.at(i / 2) + (1 - weight) * anchors.at(i / 2 + 1);
    });
    spline_loop(team, arena, cut, shape_.num_points_per_segment, SegmentEnd::excluded, out);
    normalize_extent(team, out, target_extent * shape_.scale);
    if (fall_back_to_polygon(team, arena, cut, out)) normalize_extent(team, out, target_extent * shape_.scale);
  }

 private:
  // Sites and targets are held as (radius, angle), which is all that matching them needs.
  KOKKOS_FORCEINLINE_FUNCTION static Vec2 to_polar(Vec2 point) { return {length(point), angle_of(point)}; }

  KOKKOS_FORCEINLINE_FUNCTION static RandomStream site_stream(std::uint32_t seed) { return {seed, 8171, 19}; }

  // The first two draws place the clusters.
  static RandomStream past_clusters(RandomStream stream) {
    stream.uniform();
    stream.uniform();
    return stream;
  }

  // Two for each site, in whole packs.
  KOKKOS_FORCEINLINE_FUNCTION int draws() const { return 2 * round_up(params_.num_sites, max_lanes); }

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION static BasicVec2<P> annulus_site(BasicVec2<P> draws) {
    return {sqrt(0.28F * 0.28F + draws.y * (1.04F * 1.04F - 0.28F * 0.28F)), two_pi * draws.x};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Vec2 annulus_site(RandomStream& stream) {
    const float first = stream.uniform();
    return annulus_site(Vec2{first, stream.uniform()});
  }

  KOKKOS_FORCEINLINE_FUNCTION static Vec2 clustered_site(RandomStream& stream, float phase, float ring) {
    const auto cluster = static_cast<float>(stream.pick(6));
    const float distance = ring * (0.82F + 0.30F * stream.uniform());
    const float angle = two_pi * stream.uniform();
    const float spread = 0.05F + 0.16F * stream.uniform();
    if (stream.uniform() < 0.22F) return annulus_site(stream);
    const Vec2 site = distance * direction(phase + two_pi * cluster / 6) + spread * direction(angle);
    return to_polar({clamp(site.x, -1, 1), clamp(site.y, -1, 1)});
  }

  template <class Team>
  KOKKOS_FUNCTION void scatter_sites(const Team& team, std::uint32_t seed, HeadStart ahead, Loop sites) const {
    using P = typename Team::Pack;
    if (ahead.is_given()) {
      return fill_packs(team, sites, [&](int s) TRACKGEN_INLINE_LAMBDA {
        const float* pairs = ahead.all.run(ahead.index * draws() + 2 * s, 2 * Lanes<P>::count);
        return annulus_site(Lanes<P>::load_pairs(reinterpret_cast<const Vec2*>(pairs)));
      });
    }
    RandomStream stream = site_stream(seed);
    const float phase = two_pi * stream.uniform();
    const float ring = 0.48F + 0.2F * stream.uniform();
    const Layout layout = params_.site_layout;
    fill_in_order(team, sites, [&](int /*i*/) TRACKGEN_INLINE_LAMBDA {
      if (layout == Layout::clustered) return clustered_site(stream, phase, ring);
      if (layout == Layout::void_ring || (layout == Layout::mixed && stream.uniform() < 0.65F))
        return annulus_site(stream);
      const float x = stream.symmetric();
      return to_polar({x, stream.symmetric()});
    });
  }

  template <class Team>
  KOKKOS_FUNCTION void place_targets(const Team& team, std::uint32_t seed, Loop targets) const {
    using P = typename Team::Pack;
    RandomStream stream(seed, 3911, 31);
    const float amplitude = min(params_.radial_variation * boost_, 0.85F);
    float phase[5];
    for (float& angle : phase) angle = two_pi * stream.uniform();
    fill_in_order(team, targets, [&](int i) {
      const float even = phase[0] + two_pi * static_cast<float>(i) / static_cast<float>(targets.size);
      return Vec2{0, even + stream.symmetric() * params_.angular_jitter};
    });
    fill_packs(team, targets, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const P t = load<P>(targets.y, i);
      const P wave = 0.62F * direction(2.0F * t + phase[1]).y + 0.44F * direction(3.0F * t + phase[2]).x +
                     0.26F * direction(5.0F * t + phase[3]).y + 0.18F * direction(7.0F * t + phase[4]).x;
      return BasicVec2<P>{clamp(0.68F * (1.0F + amplitude * (wave / 1.5F)), 0.32F, 1.04F), t};
    });
  }

  // Moves each target in turn to the best site that is still free.
  template <class Team>
  KOKKOS_FUNCTION void snap_to_sites(const Team& team, Arena arena, std::uint32_t seed, HeadStart ahead,
                                     Loop targets) const {
    using P = typename Team::Pack;
    const Loop sites = take_loop(arena, params_.num_sites);
    scatter_sites(team, seed, ahead, sites);
    const Span<float> penalties = arena.take<float>(sites.size);
    const Span<float> costs = arena.take<float>(sites.size);
    for_each_pack(team, sites.size, [&](int s) TRACKGEN_INLINE_LAMBDA {
      store(penalties, s, select(lanes_before<P>(s, sites.size), P(0.0F), P(1e9F)));
    });
    const float per_radian = static_cast<float>(targets.size) / two_pi;
    for (int i = 0; i < targets.size; ++i) {
      const Vec2 target = targets.at(i);
      const auto best_site = [&](auto penalty) TRACKGEN_INLINE_LAMBDA {
        const float least = reduce_packs(team, Min{}, sites.size, [&](int s) TRACKGEN_INLINE_LAMBDA {
          const auto off = sites.at<P>(s) - broadcast<P>(target);
          const P cost = penalty(s, abs(wrap_angle(off.y)) * per_radian + abs(off.x) * (1 / 0.26F));
          store(costs, s, cost);
          return cost;
        });
        return static_cast<int>(reduce_packs(team, Min{}, sites.size, [&](int s) TRACKGEN_INLINE_LAMBDA {
          return select(load<P>(costs, s) == least, lane_index<P>(s), P(FLT_MAX));
        }));
      };
      // The best of all is nearly always free, and the search for that need not wait for the target before.
      int best = best_site([](int /*s*/, P cost) TRACKGEN_INLINE_LAMBDA { return cost; });
      if (read_shared(team, penalties[best]) != 0)
        best = best_site([&](int s, P cost) TRACKGEN_INLINE_LAMBDA { return cost + load<P>(penalties, s); });
      team.single([&] {
        targets.set(i, sites.at(best));
        penalties[best] = 1000;
      });
    }
  }

  ShapeParams shape_;
  Params params_;
  float boost_;  // of the waviness
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
