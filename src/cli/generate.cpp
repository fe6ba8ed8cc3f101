#include "generate.hpp"

#include <trackgen/io/config.hpp>
#include <trackgen/pipeline/parameters.hpp>
#include "core/start.hpp"
#include "io/track_stream.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>

namespace trackgen::cli {
namespace {

using detail::TrackStream;

constexpr double track_indices = 4294967296.0;

}  // namespace

Settings program_settings() { return shard_settings(default_settings(), {}, 4096); }

Request make_request(const GenerateOptions& options) {
  Settings settings = program_settings();
  if (options.preset) apply_preset(settings, *options.preset);
  if (options.config) apply_toml_file(settings, *options.config);
  for (const std::string& assignment : options.assignments) apply_assignment(settings, assignment);
  const auto first = settings.get<std::int64_t>("first");
  const auto count = settings.get<std::int64_t>("count");
  detail::require_at_most("first + count", static_cast<double>(first + count), "the number of seeds", track_indices);
  require_different(options.output, options.config);
  require_different(options.output, options.gallery);
  require_different(options.gallery, options.config);
  return {settings,
          {static_cast<std::uint32_t>(settings.get<std::int64_t>("seed")), static_cast<std::uint32_t>(first)},
          count};
}

void review(const Settings& settings) {
  const std::vector<std::string>& generators = settings.at("generator").choices;
  for (const Setting& setting : settings.table()) {
    const bool of_generator =
        std::count(generators.begin(), generators.end(), setting.key.substr(0, setting.key.find('.'))) > 0;
    if (of_generator && !settings.in_use(setting.key) && setting.value != setting.default_value) {
      std::cerr << "trackgen: note: " << setting.key << " has no effect on the generator "
                << settings.get<std::string>("generator") << '\n';
    }
  }
  const auto is_changed = [&](const char* key) { return settings.at(key).value != settings.at(key).default_value; };
  const auto note_if = [&](bool is_idle, std::initializer_list<const char*> keys, const char* when) {
    for (const char* key : keys) {
      if (is_idle && is_changed(key)) std::cerr << "trackgen: note: " << key << " has no effect " << when << '\n';
    }
  };
  note_if(is_changed("half_width_range"), {"half_width"}, "unless half_width_range is auto");
  note_if(!is_changed("width.left") && !is_changed("width.right"), {"width.corners", "width.span"},
          "without width.left or width.right");
  note_if(!is_changed("friction.range"), {"friction.span"}, "without friction.range");
  note_if(settings.get<std::string>("generator") == "circuit", {"num_points", "num_points_per_segment", "relax.iters"},
          "on the generator circuit");
  detail::require_feasible(settings);
}

ExitStatus finish(const GenerateOptions& options, Outputs& outputs, const Stopwatch& watch) {
  const double drawing = outputs.commit();
  const double seconds = watch.seconds() - drawing;
  const Summary& summary = outputs.summary();
  const double rate = static_cast<double>(summary.count()) / seconds;
  if (options.json) {
    summary.print_json({{"seconds", seconds}, {"tracks_per_second", rate}});
    summary.print_causes(std::cerr);
  } else {
    summary.print(std::cout);
    std::cout << "speed     " << std::llround(rate) << " tracks per second, " << std::round(seconds * 1000) / 1000
              << " s in all\n";
    outputs.print_paths();
  }
  return outputs.status();
}

ExitStatus run(const GenerateOptions& options) {
  const Request request = make_request(options);
  const detail::KokkosScope kokkos(options.threads);
  const Stopwatch watch;
  review(request.settings);
  Outputs outputs(options.output, options.gallery, request.settings, request.count);
  TrackStream(request.settings, request.count).run(request.seeds, request.count, [&](const TrackRef& track) {
    outputs.add(track);
    return true;
  });
  return finish(options, outputs, watch);
}

}  // namespace trackgen::cli
