#include "generate.hpp"

#include <trackgen/io/config.hpp>
#include <trackgen/pipeline/parameters.hpp>
#include "core/start.hpp"
#include "io/track_stream.hpp"
#include "io/trial.hpp"

#include <cmath>
#include <iostream>

namespace trackgen::cli {
namespace {

constexpr double track_indices = 4294967296.0;

template <class Stream>
void stream_into(Outputs& outputs, const Request& request) {
  Stream(request.settings, request.count).run(request.seeds, request.count, [&](const typename Stream::Ref& entry) {
    outputs.add(entry);
    return true;
  });
}

}  // namespace

Settings program_settings(bool of_gates) {
  return shard_settings(of_gates ? gate_settings() : default_settings(), {}, 4096);
}

Request make_request(const GenerateOptions& options) {
  Settings settings = program_settings(options.makes_gates);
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

ExitStatus finish(const GenerateOptions& options, Outputs& outputs, const Stopwatch& watch) {
  const double drawing = outputs.commit();
  const double seconds = watch.seconds() - drawing;
  const Summary& summary = outputs.summary();
  const double rate = static_cast<double>(summary.count()) / seconds;
  if (options.json) {
    summary.print_json(
        {{"seconds", seconds}, {options.makes_gates ? "courses_per_second" : "tracks_per_second", rate}});
    summary.print_causes(std::cerr);
  } else {
    summary.print(std::cout);
    std::cout << "speed     " << std::llround(rate) << ' ' << summary.kind().entries << " per second, "
              << std::round(seconds * 1000) / 1000 << " s in all\n";
    outputs.print_paths();
  }
  return outputs.status();
}

ExitStatus run(const GenerateOptions& options) {
  const Request request = make_request(options);
  const detail::KokkosScope kokkos(options.threads);
  const Stopwatch watch;
  detail::require_feasible(request.settings);
  Outputs outputs(options.output, options.gallery, unless_forced(Replace::same_format, options.force), request.settings,
                  request.count, options.makes_gates ? detail::gate_file : detail::track_file);
  options.makes_gates ? stream_into<detail::GateStream>(outputs, request)
                      : stream_into<detail::TrackStream>(outputs, request);
  return finish(options, outputs, watch);
}

}  // namespace trackgen::cli
