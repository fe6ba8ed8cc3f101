#pragma once

#include <trackgen/pipeline/op_sequence.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace trackgen {

/// Generators by name, for one execution space. See docs/writing-a-generator.md.
template <class ExecSpace = Kokkos::DefaultExecutionSpace>
class Registry {
 public:
  /// Adds a device functor, and compiles the fused kernel for it in the calling source file.
  /// A repeated name throws std::invalid_argument. The first generator added is the default.
  template <class Generator, class Mapping = detail::QueueMapping<ExecSpace>>
  Registry& add(Mapping mapping = {}) {
    using Source = detail::GeneratorSource<Generator>;
    return insert({Generator::name, &detail::declare_parameters<typename Generator::Params>,
                   [mapping](const ExecSpace& exec, const Settings& settings, int max_envs,
                             const detail::EnvArrays& inputs) -> Kernel {
                     return std::make_unique<detail::FusedKernel<ExecSpace, Source, Mapping>>(
                         exec, Generator::name, detail::MakeTrack(Source(settings), settings, inputs), max_envs,
                         mapping);
                   }});
  }

  /// Adds a generator that is a sequence of ops. It gets one more parameter, `rounds`.
  template <class Generator>
  Registry& add_ops() {
    return insert(
        {Generator::name,
         [](Settings& settings, const std::string& table) {
           detail::declare_parameters<typename Generator::Params>(settings, table);
           detail::declare_parameters<detail::RoundParams>(settings, table);
         },
         [](const ExecSpace& exec, const Settings& settings, int max_envs, const detail::EnvArrays& inputs) -> Kernel {
           return std::make_unique<detail::OpSequenceKernel<ExecSpace, Generator>>(exec, settings, max_envs, inputs);
         }});
  }

  /// The shared settings and those of every generator here, at their defaults.
  Settings default_settings() const {
    std::vector<std::string> names;
    for (const Entry& entry : entries_) names.push_back(entry.name);
    if (names.empty())
      detail::Check("trackgen::Registry::default_settings").fail("the registry is empty", "a generator in it");
    Settings settings;
    settings.declare({"generator", "what draws the centerline", Setting::Kind::choice, {}, names, names[0], {}});
    detail::declare_parameters<detail::ShapeParams>(settings, "");
    detail::declare_parameters<detail::RoadParams>(settings, "");
    for (const Entry& entry : entries_) entry.declare(settings, entry.name + '.');
    return settings;
  }

  /// Like trackgen::make_pipeline, for settings that began as this registry's default_settings().
  Pipeline<ExecSpace> make_pipeline(const ExecSpace& exec, const Settings& settings, int max_envs,
                                    const EnvInputs& inputs = {}) const {
    const auto check = detail::Check::on<ExecSpace>("trackgen::make_pipeline");
    detail::check_inputs(check, max_envs, inputs);
    const Value& name = settings.at("generator").value;
    const auto entry = find(std::get<std::string>(name));
    if (entry == entries_.end())
      check.fail("generator is " + to_string(name), "one of this registry's; a plugin needs Registry::make_pipeline");
    return {entry->make(exec, settings, max_envs, inputs), max_envs, inputs};
  }

 private:
  using Kernel = std::unique_ptr<detail::TrackKernel<ExecSpace>>;

  struct Entry {
    std::string name;
    void (*declare)(Settings&, const std::string&);
    std::function<Kernel(const ExecSpace&, const Settings&, int, const detail::EnvArrays&)> make;
  };

  auto find(const std::string& name) const {
    return std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) { return entry.name == name; });
  }

  Registry& insert(Entry entry) {
    const detail::Check check("trackgen::Registry::add");
    const std::string got = "the name is " + to_string(entry.name);
    // It becomes a TOML table beside the shared keys.
    if (entry.name.empty() ||
        entry.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos) {
      check.fail(got, "lower-case letters, digits, _ and -");
    }
    if (find(entry.name) != entries_.end()) check.fail(got, "one that is not registered already");
    if (detail::is_shared_name(entry.name)) check.fail(got, "one that no shared setting has");
    entries_.push_back(std::move(entry));
    return *this;
  }

  std::vector<Entry> entries_;
};

/// A registry of the built-in generators, to add yours to. They are compiled in the library.
template <class ExecSpace = Kokkos::DefaultExecutionSpace>
Registry<ExecSpace> builtin_generators();

}  // namespace trackgen
