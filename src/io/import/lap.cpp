#include "lap.hpp"

namespace trackgen::detail::exchange {

Lap::Lap(const std::vector<Xy>& loop) : marks_(loop.size() + 1) {
  for (int i = 0; i < size(); ++i) marks_[i + 1] = marks_[i] + norm(around(loop, i + 1) - loop[i]);
}

Lap::Spot Lap::locate(double s) const {
  if (length() <= 0) return {0, 0};
  s -= std::floor(s / length()) * length();
  const auto edge = static_cast<int>(std::upper_bound(marks_.begin() + 1, marks_.end() - 1, s) - marks_.begin()) - 1;
  return {edge, step(edge) > 0 ? std::clamp((s - mark(edge)) / step(edge), 0.0, 1.0) : 0};
}

double Lap::distance(double s, int edge) const {
  const double half = step(edge) / 2;
  const double apart = std::abs(s - mark(edge) - half);
  return std::max(std::min(apart, length() - apart) - half, 0.0);
}

std::vector<Xy> Lap::averaged(std::vector<Xy> values, double window) const {
  std::vector<Xy> integrals(marks_.size());
  std::vector<Xy> means(values.size());
  const auto integral_to = [&](double s) {
    const Spot spot = locate(s);
    const Xy part = (spot.fraction * step(spot.edge)) * value_at(values, {spot.edge, spot.fraction / 2});
    return std::floor(s / length()) * integrals.back() + integrals[spot.edge] + part;
  };
  for (int pass = 0; pass < 2; ++pass) {
    for (int i = 0; i < size(); ++i) integrals[i + 1] = integrals[i] + step(i) * value_at(values, {i, 0.5});
    for (int i = 0; i < size(); ++i)
      means[i] = (1 / window) * (integral_to(mark(i) + window / 2) - integral_to(mark(i) - window / 2));
    values.swap(means);
  }
  return values;
}

std::vector<Xy> Lap::smoothed(const std::vector<Xy>& values, double window) const {
  std::vector<Xy> once = averaged(values, window);
  const std::vector<Xy> twice = averaged(once, window);
  for (int i = 0; i < size(); ++i) once[i] = 2.0 * once[i] - twice[i];
  return once;
}

}  // namespace trackgen::detail::exchange
