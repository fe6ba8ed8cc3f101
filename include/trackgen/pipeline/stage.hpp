#pragma once

// What a stage is made with. See docs/stages.md.

#include <trackgen/detail/pipeline/road_plan.hpp>
#include <trackgen/pipeline/shape_params.hpp>
#include <trackgen/track/channels.hpp>

#include <cstdint>
#include <string_view>

namespace trackgen {

/// A stage's place in the pipeline. The kinds run in this order.
enum class StageKind : std::uint8_t {
  generator,  ///< draws the centerline; add yours with Registry::add
  width,      ///< chosen by width.profile
  relax,      ///< chosen by relax.method
  road,       ///< lays the road and tests it; these cannot be replaced
  elevation,  ///< chosen by elevation.profile
  banking,    ///< chosen by banking.profile
  limits,     ///< brings those two within their limits; this cannot be replaced
  channel,    ///< makes the channel of its name, if NAME.enable is set
  check,      ///< may refuse the track, if NAME.enable is set
};

namespace detail {

struct SetupData {
  const Settings& settings;
  const CenterlineArrays* lines;  // null if a generator draws them
  Variations& variations;
  RoadPlan largest{};  // not yet known to a generator
  bool width_varies = false;
  bool has_heights = false;
  int num_channels = 0;
  Channels earlier_channels{};
};

}  // namespace detail

/// What a stage's constructor may ask about its pipeline.
class StageSetup {
 public:
  /// The most points that Draft::outline has, and that Draft::set_outline takes.
  int max_outline_points() const { return data_.largest.max_outline_points; }

  /// The greatest Draft::count.
  int max_points() const { return data_.largest.max_points(); }

  /// For Draft::channel. Throws std::invalid_argument unless an earlier stage makes that channel.
  int channel_index(std::string_view name) const {
    return detail::find_channel("trackgen::StageSetup::channel_index", data_.earlier_channels, name);
  }

 private:
  friend struct detail::Access;

  explicit StageSetup(const detail::SetupData& data) : data_(data) {}
  const auto& parts() const { return data_; }

  const detail::SetupData& data_;
};

namespace detail {

inline ShapeParams shape_of(const StageSetup& setup) {
  return load_parameters<ShapeParams>(Access::parts(setup).settings, "");
}

// Of a stage that has none.
struct NoParams {
  static void describe(const Parameters& /*p*/) {}
};

}  // namespace detail
}  // namespace trackgen
