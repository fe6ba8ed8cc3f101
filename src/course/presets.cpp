#include <trackgen/core/text.hpp>
#include <trackgen/course/builtin.hpp>

#include <map>
#include <stdexcept>

namespace trackgen {
namespace {

std::map<std::string, std::map<std::string, Value>> presets() {
  return {{"default", {}}, {"narrow", {{"half_width", 0.03}}}, {"wide", {{"half_width", 0.2}}}};
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const auto& preset : presets()) names.push_back(preset.first);
  return names;
}

void apply_preset(Settings& settings, const std::string& name) {
  const auto all = presets();
  const auto found = all.find(detail::lower_case(name));
  if (found == all.end()) {
    throw std::invalid_argument("the preset is " + detail::quote(name) + ", expected one of " +
                                detail::join(preset_names()) + detail::suggestion(name, preset_names()));
  }
  for (const auto& [key, value] : found->second) settings.set(key, value);
}

}  // namespace trackgen
