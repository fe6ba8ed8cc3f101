#pragma once

#include "batches.hpp"

namespace trackgen::test {

inline Settings with_varying_width(const std::string& generator) {
  Settings settings = settings_for(generator).set("direction", "random").set("width.corners", 0.25);
  return settings.set("width.left", Interval{0.5, 1.5}).set("width.right", Interval{0.3, 0.6});
}

inline const std::vector<std::string> hill_profiles{"terrain", "uniform", "random_walk", "noise"};

inline Settings hilly(const std::string& preset, const std::string& profile = "noise", int bridges = 0) {
  Settings settings = default_settings();
  apply_preset(settings, preset);
  return settings.set("elevation.profile", profile).set("banking.max", 0.2).set("bridge.count", bridges);
}

// Settings that between them take every path through one generator and the pipeline.
inline std::vector<Settings> variants_of(const std::string& generator) {
  const Settings plain = settings_for(generator);
  if (generator == "circuit") {
    const Settings small = Settings(plain).set("scale", 0.3).set("circuit.corners", Interval{3, 12});
    return {plain, Settings(small).set("direction", "random").set("spacing", 0.03),
            Settings(small).set("half_width", 0.5).set("max_attempts", 2),
            Settings(small).set("half_width", 5).set("scale", 10).set("spacing", 4)};
  }
  if (generator == "repulsive") {
    const Settings coarse = Settings(plain).set("repulsive.flow_points", 80).set("repulsive.ratchet_rate", 0.04);
    return {plain, Settings(coarse).set("repulsive.alpha", 2).set("repulsive.beta", 5).set("max_attempts", 2),
            Settings(coarse).set("half_width", 3).set("scale", 60).set("num_points", 101).set("max_attempts", 2)};
  }
  std::vector<Settings> variants{
      plain,
      Settings(plain).set("half_width", 0.02).set("direction", "random").set("num_points", 301),
      Settings(plain)
          .set("half_width", 0.4)
          .set("num_points", 33)
          .set("num_points_per_segment", generator == "checkpoint" ? 30 : 5)
          .set("max_attempts", 3),
      Settings(plain).set("half_width", 5).set("scale", 60).set("spacing", 0.7).set("direction", "ccw"),
      Settings(plain)
          .set("relax.enable", false)
          .set("half_width", 0.04)
          .set("spacing", 0.05)
          .set("max_attempts", 3)
          .set("capacity", 100),
  };
  Settings other = plain;
  if (generator == "bezier")
    other.set("bezier.style_sampling", true).set("bezier.scale_range", Interval{0.5, 2}).set("bezier.edgy", 1);
  if (generator == "hull") other.set("hull.max_num_points", 40).set("hull.displacement", 0.6);
  if (generator == "polar") other.set("polar.num_knots", 37);
  if (generator == "voronoi") other.set("voronoi.site_layout", "clustered").set("voronoi.num_sites", 70);
  if (generator == "checkpoint") {
    other.set("checkpoint.best_of_k", 6).set("checkpoint.count", 21).set("checkpoint.clip_fallback", true);
    other.set("checkpoint.turn_rate", 0.9);
  }
  variants.push_back(other);
  return variants;
}

}  // namespace trackgen::test
