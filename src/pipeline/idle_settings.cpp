#include "pipeline/idle_settings.hpp"

#include <trackgen/detail/pipeline/stages/hills.hpp>

#include <algorithm>
#include <initializer_list>

namespace trackgen::detail {
namespace {

struct IdleSetting {
  std::string key;
  std::string cause;  // the setting that makes it so
};

// For a key of a stage that is not in use: the setting that would choose that stage.
std::string switch_of(const Settings& settings, const std::string& key) {
  const std::string table = key.substr(0, key.find('.'));
  for (const char* choice : {"generator", "width.profile", "relax.method"}) {
    if (!settings.has(choice)) continue;
    const std::vector<std::string>& names = settings.at(choice).choices;
    if (std::count(names.begin(), names.end(), table) > 0) return choice;
  }
  for (const char* own : {".enable", ".range"}) {
    if (settings.has(table + own)) return table + own;
  }
  for (const char* choice : {"elevation.profile", "banking.profile"}) {
    if (!settings.has(choice)) continue;
    const std::vector<std::string>& names = settings.at(choice).choices;
    if (std::count(names.begin(), names.end(), table) > 0 || choice == table + ".profile") return choice;
  }
  return key;
}

// Any table may be given, such as that of import, or of a file's config.
std::vector<IdleSetting> idle_settings(const Settings& settings) {
  std::vector<IdleSetting> found;
  for (const Setting& setting : settings.table()) {
    if (!settings.in_use(setting.key)) found.push_back({setting.key, switch_of(settings, setting.key)});
  }
  if (!settings.has("generator") || settings.at("generator").kind != Setting::Kind::choice) return found;

  const auto is = [&](const char* key, const Value& value) {
    return settings.has(key) && settings.at(key).value == value;
  };
  const auto is_auto = [&](const char* key) { return is(key, Value()); };
  const auto draws = [&](const char* generator) { return is("generator", std::string(generator)); };
  const auto idle_if = [&](bool condition, const char* cause, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      if (condition && settings.has(key) && settings.has(cause)) found.push_back({key, cause});
    }
  };
  idle_if(!is_auto("half_width_range"), "half_width_range", {"half_width"});
  idle_if(is_auto("width.left") && is_auto("width.right"), "width.left", {"width.corners", "width.span"});
  idle_if(!is("width.profile", std::string("random")), "width.profile", {"width.corners", "width.span"});
  const auto has_profile = [&](const char* profile) { return is("elevation.profile", std::string(profile)); };
  idle_if(std::none_of(Hills::profiles.begin(), Hills::profiles.end(), has_profile), "elevation.profile",
          {"elevation.span"});
  idle_if(is("relax.enable", false), "relax.enable", {"relax.iters", "relax.method"});
  idle_if(is("relax.enable", false) && !draws("circuit"), "relax.enable", {"relax.margin"});
  idle_if(!is("relax.method", std::string("springs")), "relax.method", {"relax.iters"});
  idle_if(draws("circuit"), "generator", {"num_points", "num_points_per_segment", "relax.iters"});
  idle_if(draws("checkpoint") || draws("repulsive"), "generator", {"num_points_per_segment"});

  const bool is_styled = draws("bezier") && is("bezier.style_sampling", true);
  bool has_style = false;
  for (const auto& [range, fixed] : {std::pair{"bezier.rad_range", "bezier.rad"},
                                     {"bezier.scale_range", "scale"},
                                     {"bezier.handle_clamp_frac_range", "bezier.handle_clamp_frac"}}) {
    idle_if(draws("bezier") && !is_styled, "bezier.style_sampling", {range});
    idle_if(is_styled && !is_auto(range), range, {fixed});
    has_style = has_style || !is_auto(range);
  }
  idle_if(is_styled && !has_style, "bezier.rad_range", {"bezier.style_sampling"});
  return found;
}

// Whether the user asked for its value, and did not then override that by changing its cause.
bool is_ignored_wish(const Setting& setting, const Setting& cause) {
  using Origin = Setting::Origin;
  if (setting.origin <= Origin::preset || setting.origin < cause.origin) return false;
  // A stored config lists idle settings at their defaults, and it lists their causes too.
  return setting.value != setting.default_value || cause.origin == Origin::preset;
}

}  // namespace

void refuse_idle_settings(const Settings& settings) {
  for (const IdleSetting& idle : idle_settings(settings)) {
    const Setting& setting = settings.at(idle.key);
    const Setting& cause = settings.at(idle.cause);
    if (!is_ignored_wish(setting, cause)) continue;
    throw std::invalid_argument(
        setting.key + " has no effect while " + cause.key + " is " + to_string(cause.value) +
        (cause.origin == Setting::Origin::preset ? ", as the preset makes it" : "") + "; leave it out, or " +
        (std::holds_alternative<Interval>(cause.value) ? "set " + cause.key + "=auto" : "change " + cause.key));
  }
}

Settings with_idle_at_defaults(const Settings& settings) {
  Settings effective = settings;
  for (const IdleSetting& idle : idle_settings(settings)) {
    const Setting& setting = settings.at(idle.key);
    if (!is_ignored_wish(setting, settings.at(idle.cause)))
      effective.set(idle.key, setting.default_value, Setting::Origin::built_in);
  }
  return effective;
}

}  // namespace trackgen::detail
