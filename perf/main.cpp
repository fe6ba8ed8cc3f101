#include "core/start.hpp"

#include "benchmarks.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <map>
#include <vector>

namespace trackgen::perf {
namespace {

std::vector<std::pair<std::string, std::string>> comparisons;

// The console's table, and then the ratios, between each benchmark's best repetition.
class RatioReporter : public benchmark::ConsoleReporter {
 public:
  bool all_ran = true;

  RatioReporter() : ConsoleReporter(OO_Tabular) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      if (run.counters.count("items") == 0) {
        all_ran = false;
        continue;
      }
      double& best = rates_[run.run_name.function_name];
      best = std::max(best, run.counters.at("items").value);
    }
    ConsoleReporter::ReportRuns(runs);
  }

  void Finalize() override {
    std::cout << "\nRatios of items per second\n" << std::fixed << std::setprecision(2);
    for (const auto& [name, baseline] : comparisons) {
      if (rates_.count(name) + rates_.count(baseline) < 2) continue;
      std::cout << std::setw(8) << rates_[name] / rates_[baseline] << "  " << name << " to " << baseline << '\n';
    }
  }

 private:
  std::map<std::string, double> rates_;
};

}  // namespace

void compare(const std::string& name, const std::string& baseline) { comparisons.emplace_back(name, baseline); }

}  // namespace trackgen::perf

int main(int argc, char** argv) {
  using namespace trackgen::perf;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const trackgen::detail::KokkosScope kokkos(0);
  benchmark::AddCustomContext("simd", trackgen::build_info().simd);
  benchmark::AddCustomContext("kokkos", trackgen::build_info().kokkos_version);
  benchmark::AddCustomContext("compiler", TRACKGEN_COMPILER);
  add_scaling();
  add_textures();
  add_queries();
  add_courses();
  add_lines();
  add_heights();
  add_gates();
  add_rollouts();
#ifdef TRACKGEN_VOLUME_BENCHMARKS
  add_volumes();
#endif
#ifdef TRACKGEN_HOST_BENCHMARKS
  add_pipelines();
  add_stages();
  add_ops();
#endif
#ifdef TRACKGEN_GPU_BENCHMARKS
  add_launch_shapes();
#endif
  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return reporter.all_ran ? 0 : 1;
}
