#pragma once

// Per-env inputs of a pipeline. It keeps their Views, and reads them on the device in every call, so
// their contents may change between calls. Each has one entry or one row for each of max_envs envs.

#include <trackgen/core/vec2.hpp>
#include <trackgen/detail/core/check.hpp>
#include <trackgen/detail/core/text.hpp>
#include <trackgen/pipeline/parameters.hpp>
#include <trackgen/track/channels.hpp>

#include <any>
#include <cstdint>
#include <map>
#include <vector>

namespace trackgen {
namespace detail {

struct BoundedArray {
  ViewOf<const float> values;
  Interval bounds{};
};

// By the key of a setting, or "size".
using EnvArrays = std::map<std::string, BoundedArray>;

struct GivenChannel {
  ChannelSpec spec;
  ViewOf<const float> values;
};

struct CenterlineArrays {
  ViewOf<const Vec2> points;
  int stride = 0;
  double max_length = 0;
  ViewOf<const std::int32_t> count;
  BoundedArray left;
  ViewOf<const float> right;
  std::vector<GivenChannel> channels;
  std::vector<RealField> parameters;  // of the ops that draw them
};

// Keeps Views of any type alive.
class KeptViews {
 public:
  template <class View>
  const View& keep(const View& view) {
    views_.emplace_back(view);
    return view;
  }

 private:
  std::vector<std::any> views_;
};

// Throws std::invalid_argument unless the arrays suit `max_envs` envs and their bounds are in range.
void check_inputs(const Check& check, int max_envs, const EnvArrays& inputs);
void check_inputs(const Check& check, int max_envs, const EnvArrays& inputs, const CenterlineArrays& lines);

// Whether its range is a setting of its own, whose key ends in _range.
inline bool has_range_apart(const std::string& key) { return key == "size" || key == "half_width"; }

// The settings, with each input's bounds as the range of its key. Throws std::invalid_argument if that cannot vary.
Settings with_bounds(Settings settings, const EnvArrays& inputs);

}  // namespace detail

/// Parameters that each env has its own value of, in Views of float. Their bounds fix the row capacity, and an env
/// whose value lies outside them is flagged `out_of_bounds`. See docs/curriculum.md.
class EnvInputs {
 public:
  /// Replaces a real setting of a generator or a stage. Where that is a range, the env's value is both of its ends.
  template <class View>
  EnvInputs& parameter(std::string_view key, const View& values, Interval bounds) {
    arrays_[detail::lower_case(key)] = {views_.keep(values), bounds};
    return *this;
  }

  /// Multiplies the raw centerline. Each value is first clamped to ops::constants::SIZE_BOUNDS.
  template <class View>
  EnvInputs& size(const View& sizes, Interval bounds) {
    return parameter("size", sizes, bounds);
  }

  /// Replaces the setting half_width.
  template <class View>
  EnvInputs& half_width(const View& half_widths, Interval bounds) {
    return parameter("half_width", half_widths, bounds);
  }

 private:
  friend struct detail::Access;
  const auto& parts() const { return arrays_; }

  detail::KeptViews views_;
  detail::EnvArrays arrays_;
};

/// The caller's own closed centerlines, in place of a generator.
class Centerlines {
 public:
  /// Rows of `stride` Vec2, padded with NaN. `max_length` fixes the row capacity: a loop that is longer,
  /// before or after relaxation, is flagged `too_long`.
  template <class View>
  Centerlines(const View& points, int stride, double max_length) {
    arrays_.points = views_.keep(points);
    arrays_.stride = stride;
    arrays_.max_length = max_length;
  }

  /// Each row's number of points, in place of the padding.
  template <class View>
  Centerlines& count(const View& counts) {
    arrays_.count = views_.keep(counts);
    return *this;
  }

  /// The distance from each point to its left and its right border, in rows like the points.
  template <class Left, class Right>
  Centerlines& half_widths(const Left& left, const Right& right, Interval bounds) {
    arrays_.left = {views_.keep(left), bounds};
    arrays_.right = views_.keep(right);
    return *this;
  }

  /// A channel's value at each point, in rows like the points. Each value keeps its share of the lap.
  template <class View>
  Centerlines& channel(const std::string& name, const View& values,
                       Interpolation interpolation = Interpolation::linear) {
    arrays_.channels.push_back({{name, interpolation}, views_.keep(values)});
    return *this;
  }

 private:
  friend struct detail::Access;
  const auto& parts() const { return arrays_; }

  detail::KeptViews views_;
  detail::CenterlineArrays arrays_;
};

}  // namespace trackgen
