#include <trackgen/detail/core/text.hpp>
#include <trackgen/detail/pipeline/road_plan.hpp>
#include <trackgen/pipeline/env_inputs.hpp>

namespace trackgen::detail {
namespace {

constexpr int max_envs_limit = 1 << 30;

void check_bounded(const Check& check, const char* name, const BoundedArray& array, std::size_t size, Interval range) {
  check.exactly({name, array.values}, size);
  const auto [lo, hi] = array.bounds;
  const auto at_most = [](double a, double b) { return static_cast<float>(a) <= static_cast<float>(b); };
  if (array.values.given && !(at_most(range[0], lo) && at_most(lo, hi) && at_most(hi, range[1]))) {
    check.fail("the bounds of " + std::string(name) + " are " + to_string(array.bounds),
               "rising ones within " + to_string(range));
  }
}

}  // namespace

void check_inputs(const Check& check, int max_envs, const EnvArrays& inputs) {
  check.between("max_envs", max_envs, 0, max_envs_limit);
  for (const auto& [key, array] : inputs) {
    const Interval any{-FLT_MAX, FLT_MAX};  // A setting checks its own.
    check_bounded(check, key.c_str(), array, max_envs,
                  key == "size"         ? size_limits
                  : key == "half_width" ? half_width_limits
                                        : any);
  }
}

void check_inputs(const Check& check, int max_envs, const EnvArrays& inputs, const CenterlineArrays& lines) {
  check_inputs(check, max_envs, inputs);
  check.between("stride", lines.stride, 3, max_capacity);
  if (!(lines.max_length > 0 && lines.max_length < 1e20))
    check.fail("max_length is " + shortest(lines.max_length), "a positive length");
  check.exactly({"count", lines.count}, max_envs);
  check_bounded(check, "the left half-widths", lines.left, lines.points.size, half_width_limits);
  check.exactly({"the right half-widths", lines.right}, lines.points.size);
  for (const GivenChannel& channel : lines.channels)
    check.exactly({("the channel " + channel.spec.name).c_str(), channel.values}, lines.points.size);
  if (inputs.count("size") > 0) check.fail("a size is given", "none: your own centerlines keep their size");
  if (inputs.count("half_width") > 0 && lines.right.given)
    check.fail("half-widths are given per env and per point", "one of them");
}

Settings with_bounds(Settings settings, const EnvArrays& inputs) {
  for (const auto& [key, array] : inputs) {
    if (has_range_apart(key) && settings.has(key + "_range")) continue;
    if (!settings.at(key).may_vary) {
      throw std::invalid_argument(key + " is the same for all envs, and cannot be given for each" +
                                  (key == "scale" ? "; give size instead" : ""));
    }
    settings.set(key, array.bounds);
  }
  return settings;
}

}  // namespace trackgen::detail
