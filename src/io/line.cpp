#include <trackgen/io/line.hpp>

namespace trackgen {
namespace {

using LineOption = float LineOptions::*;

struct LineNumber {
  const char* key;
  LineOption option;
  const char* help;
};

constexpr LineNumber line_numbers[] = {
    {"line.margin", &LineOptions::margin, "Distance from both borders; auto is 0.2 w, where w is half the least width"},
    {"line.lateral", &LineOptions::lateral, "Greatest acceleration across the line; auto is 3 w"},
    {"line.braking", &LineOptions::braking, "Greatest acceleration along it that the tyres bear; auto is 3 w"},
    {"line.acceleration", &LineOptions::acceleration, "Greatest that the engine gives; auto is 1.5 w"},
    {"line.top_speed", &LineOptions::top_speed, "auto is 15 w"}};

}  // namespace

Settings line_settings() {
  Settings settings;
  const Value time = std::string("time");
  settings.declare({"line.objective",
                    "The least lap time, or the least integral of the squared curvature",
                    Setting::Kind::choice,
                    {},
                    {"time", "curvature"},
                    time,
                    time});
  for (const LineNumber& number : line_numbers) {
    const Interval range{number.option == &LineOptions::margin ? 0 : 1e-6, 1e9};
    settings.declare({number.key, number.help, Setting::Kind::real, range, {}, {}, {}});
  }
  return settings;
}

LineOptions line_options(const Settings& settings) {
  LineOptions options;
  if (settings.get<std::string>("line.objective") == "curvature") options.objective = LineObjective::curvature;
  for (const LineNumber& number : line_numbers) {
    if (const double* value = std::get_if<double>(&settings.at(number.key).value))
      options.*number.option = static_cast<float>(*value);
  }
  return options;
}

LineRef HostLines::of(int env) const {
  const LineResult& result = results_.at(env);
  return {&points_[env * stride_], &speeds_[env * stride_], result.lap_time, result.status};
}

}  // namespace trackgen
