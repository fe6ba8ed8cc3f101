#pragma once

#include <trackgen/pipeline/fused_kernel.hpp>

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

inline constexpr int max_envs_limit = 1 << 30;

// Generators by name, for one execution space.
template <class ExecSpace, class Mapping = DefaultMapping<ExecSpace>>
class Registry {
 public:
  explicit Registry(Mapping mapping = {}) : mapping_(mapping) {}

  // The first to be added is the default.
  template <class Generator>
  void add() {
    const Entry entry{&declare_parameters<typename Generator::Params>, &make_kernel<Generator>};
    if (!entries_.emplace(Generator::name, entry).second) {
      throw std::invalid_argument(std::string("trackgen::Registry::add: there is a generator named ") +
                                  Generator::name + " already");
    }
    names_.emplace_back(Generator::name);
  }

  Settings default_settings() const {
    Settings settings;
    settings.declare({"generator", "what draws the centerline", Setting::Kind::choice, {}, names_, names_.at(0), {}});
    declare_parameters<ShapeParams>(settings, "");
    declare_parameters<RoadParams>(settings, "");
    for (const std::string& name : names_) entries_.at(name).declare(settings, name + '.');
    return settings;
  }

  Pipeline<ExecSpace> make_pipeline(const ExecSpace& exec, const Settings& settings, int max_envs) const {
    if (max_envs < 0 || max_envs > max_envs_limit) {
      throw std::invalid_argument("trackgen::make_pipeline: max_envs is " + std::to_string(max_envs) +
                                  ", expected 0 to " + std::to_string(max_envs_limit));
    }
    return {entries_.at(settings.get<std::string>("generator")).make(exec, settings, max_envs, mapping_), max_envs};
  }

 private:
  using Kernel = std::unique_ptr<TrackKernel<ExecSpace>>;

  template <class Generator>
  static Kernel make_kernel(const ExecSpace& exec, const Settings& settings, int max_envs, Mapping mapping) {
    return std::make_unique<FusedKernel<ExecSpace, Generator, Mapping>>(exec, settings, max_envs, mapping);
  }

  struct Entry {
    void (*declare)(Settings&, const std::string&);
    Kernel (*make)(const ExecSpace&, const Settings&, int, Mapping);
  };

  Mapping mapping_;
  std::vector<std::string> names_;
  std::map<std::string, Entry> entries_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
