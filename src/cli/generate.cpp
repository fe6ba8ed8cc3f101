#include <trackgen/core/text.hpp>
#include <trackgen/io/config.hpp>
#include <trackgen/io/gallery.hpp>
#include <trackgen/io/track_file.hpp>
#include <trackgen/pipeline/parameters.hpp>

#include "commands.hpp"
#include "progress.hpp"
#include "signals.hpp"
#include "summary.hpp"
#include "track_stream.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace trackgen::cli {
namespace {

constexpr double track_indices = 4294967296.0;

void check_thread_variables() {
  for (const char* name : {"KOKKOS_NUM_THREADS", "OMP_NUM_THREADS"}) {
    const char* text = std::getenv(name);
    if (text == nullptr || *text == '\0') continue;
    const long threads = std::strtol(text, nullptr, 10);
    if (threads >= 1 && threads <= max_threads) return;
    throw std::invalid_argument(std::string(name) + " is " + detail::quote(text) + ", expected 1 to " +
                                std::to_string(max_threads));
  }
}

class KokkosScope {
 public:
  explicit KokkosScope(int threads) {
    // Kokkos 3 refuses a thread count that differs from this variable's.
    if (threads > 0) ::unsetenv("KOKKOS_NUM_THREADS");
    if (threads == 0) check_thread_variables();
    detail::initialize_kokkos(threads);
  }
  KokkosScope(const KokkosScope&) = delete;
  KokkosScope& operator=(const KokkosScope&) = delete;
  ~KokkosScope() { Kokkos::finalize(); }
};

Settings gather_settings(const GenerateOptions& options) {
  Settings settings = program_settings();
  if (options.preset) apply_preset(settings, *options.preset);
  if (options.config) apply_toml_file(settings, *options.config);
  for (const std::string& assignment : options.assignments) apply_assignment(settings, assignment);
  const auto end = settings.get<std::int64_t>("first") + settings.get<std::int64_t>("count");
  detail::require_at_most("first + count", static_cast<double>(end), "the number of seeds", track_indices);
  for (const Setting& setting : settings.table()) {
    if (!settings.in_use(setting.key) && setting.value != setting.default_value) {
      std::cerr << "trackgen: note: " << setting.key << " has no effect on the generator "
                << settings.get<std::string>("generator") << '\n';
    }
  }
  return settings;
}

void print_result(const GenerateOptions& options, const Summary& summary, double seconds) {
  const double rate = static_cast<double>(summary.count()) / seconds;
  if (options.json) {
    auto object = summary.json();
    object["seconds"] = seconds;
    object["tracks_per_second"] = rate;
    print_json(object);
    summary.print_causes(std::cerr);
    return;
  }
  summary.print(std::cout);
  std::cout << "speed     " << std::llround(rate) << " tracks per second, " << std::round(seconds * 1000) / 1000
            << " s in all\n";
  if (options.output) std::cout << "output    " << *options.output << '\n';
  if (options.gallery) std::cout << "gallery   " << *options.gallery << '\n';
}

}  // namespace

void require_different(const std::optional<std::string>& output, const std::optional<std::string>& other) {
  if (!output || !other) return;
  std::error_code error;
  const auto resolve = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  };
  if (const auto path = resolve(*output); !path.empty() && path == resolve(*other)) {
    throw std::invalid_argument(*output + " is named twice, and would be overwritten");
  }
}

Settings program_settings() {
  Settings settings = default_settings();
  const auto add = [&](const char* key, std::int64_t initial, Interval range, const char* help) {
    settings.declare({key, help, Setting::Kind::integer, range, {}, initial, {}});
  };
  add("count", 4096, {1, 1e9}, "number of tracks");
  add("seed", 0, {0, track_indices - 1}, "base seed");
  add("first", 0, {0, track_indices - 1}, "index of the first track, to make a run in shards");
  return settings;
}

ExitStatus generate(const GenerateOptions& options) {
  const Settings settings = gather_settings(options);
  require_different(options.output, options.config);
  require_different(options.output, options.gallery);
  require_different(options.gallery, options.config);
  const auto count = settings.get<std::int64_t>("count");
  const SeedRange seeds{static_cast<std::uint32_t>(settings.get<std::int64_t>("seed")),
                        static_cast<std::uint32_t>(settings.get<std::int64_t>("first"))};

  const KokkosScope kokkos(options.threads);
  Progress progress(count);
  require_feasible(settings);
  auto gallery = open_output<Gallery>(options.gallery);
  auto writer = open_output<TrackWriter>(options.output, settings);
  Summary summary;
  TrackStream(settings, count).run(seeds, count, [&](const TrackRef& track) {
    summary.add(track);
    if (writer) writer->append(track);
    if (gallery) gallery->add(track);
    progress.show(summary.count());
    return true;
  });

  // The gallery is written first, so that a failure to write either file leaves neither.
  const double before_drawing = progress.seconds();
  if (gallery) gallery->draw();
  const double drawing = progress.seconds() - before_drawing;
  ignore_interrupts();
  if (writer) writer->commit();
  if (gallery) gallery->commit();
  progress.clear();
  print_result(options, summary, progress.seconds() - drawing);
  return summary.valid() == count ? done : some_invalid;
}

}  // namespace trackgen::cli
