// A racing line as TUM's tools and f1tenth_racetracks write it.

#include "formats.hpp"

namespace trackgen::detail::exchange {

std::string raceline_csv(const ExportCircuit& circuit, bool is_from_north) {
  const std::vector<Xy>& line = circuit.line;
  const int count = count_of(line);
  // Loaders skip three lines. Closer neighbours would turn the points' rounding into curvature.
  std::string text = "# trackgen\n# racing line\n# s_m; x_m; y_m; psi_rad; kappa_radpm; vx_mps; ax_mps2\n";
  const int reach = 1 + static_cast<int>(std::min(circuit.mean_width / 8 / circuit.length, 0.25) * count);
  double distance = 0;
  for (int row = 0; row <= count; ++row) {
    const int i = row % count;
    const Xy in = line[i] - around(line, i - reach);
    const Xy out = around(line, i + reach) - line[i];
    // Those of the circle through the three points.
    const Xy ahead = dot(out, out) * in + dot(in, in) * out;
    const double curvature = 2 * cross(in, out) / std::max(norm(in) * norm(out) * norm(in + out), 1e-30);
    double heading = angle_of(is_from_north ? Xy{ahead.y, -ahead.x} : ahead);
    if (!is_from_north && heading < 0) heading += 2 * half_turn;

    const double step = norm(around(line, i + 1) - line[i]);
    const double speed = circuit.line_speeds[i];
    const double next_speed = around(circuit.line_speeds, i + 1);
    const double acceleration = step > 0 ? (next_speed * next_speed - speed * speed) / (2 * step) : 0;
    const char* const between = is_from_north ? "; " : ";";
    text += decimal(distance) + between + decimals(line[i] + circuit.shift, between);
    for (const double value : {heading, curvature, speed, acceleration}) text += between + decimal(value);
    text += '\n';
    distance += step;
  }
  return text;
}

ExportedFiles write_raceline(const ExportCircuit& circuit, const ExportOptions& /*options*/) {
  return {{circuit.stem + ".csv", raceline_csv(circuit, /*is_from_north=*/true)}};
}

}  // namespace trackgen::detail::exchange
