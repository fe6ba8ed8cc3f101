#include <trackgen/detail/core/text.hpp>
#include <trackgen/detail/pipeline/catalog.hpp>

#include <algorithm>
#include <map>

namespace trackgen::detail {
namespace {

using UsedIf = decltype(Setting::used_if);

// The setting that chooses one stage of a kind, or null.
const char* choice_key(StageKind kind) {
  switch (kind) {
    case StageKind::generator: return "generator";
    case StageKind::width: return "width.profile";
    case StageKind::relax: return "relax.method";
    case StageKind::elevation: return "elevation.profile";
    case StageKind::banking: return "banking.profile";
    default: return nullptr;
  }
}

std::string switch_key(const StageEntry& entry) {
  return entry.prefix() + (entry.own_switch.empty() ? "enable" : entry.own_switch);
}

UsedIf if_changed(const std::string& key) {
  return [key](const Settings& settings) {
    return settings.has(key) && settings.at(key).value != settings.at(key).default_value;
  };
}

UsedIf if_on(const StageEntry& entry) {
  const char* key = choice_key(entry.kind);
  if (key == nullptr) return if_changed(switch_key(entry));
  return [key, name = entry.name](const Settings& settings) { return settings.get<std::string>(key) == name; };
}

bool is_changed(const Settings& settings, const char* key) { return if_changed(key)(settings); }

// A file's config has only those that bear on its tracks. A limit holds on a flat track too, so one that is set is
// kept.
void declare_heights(Settings& settings) {
  const std::map<std::string, std::vector<const char*>> switches{
      {"elevation.rise", {"elevation.profile"}},
      {"elevation.span", {"elevation.profile"}},
      {"elevation.max_grade", {"elevation.max_grade", "elevation.profile", "bridge.count"}},
      {"elevation.min_radius", {"elevation.min_radius", "elevation.profile", "bridge.count"}},
      {"banking.max", {"banking.max"}},
      {"banking.max_twist", {"banking.max_twist", "banking.max"}},
      {"bridge.count", {"bridge.count"}},
      {"bridge.clearance", {"bridge.clearance", "bridge.count"}}};
  Settings own;
  declare_parameters<HeightParams>(own, "", real_fields<HeightParams>(""));
  for (Setting setting : own.table()) {
    setting.used_if = [keys = switches.at(setting.key)](const Settings& all) {
      return std::any_of(keys.begin(), keys.end(), [&](const char* key) { return is_changed(all, key); });
    };
    settings.declare(setting);
  }
}

Settings shared_settings() {
  Settings shared;
  declare_parameters<ShapeParams>(shared, "");
  declare_parameters<RoadParams>(shared, "", {{"relax.margin"}});
  return shared;
}

bool is_shared_name(const std::string& name) {
  const Settings shared = shared_settings();
  const auto has_name = [&](const Setting& setting) { return setting.key.substr(0, setting.key.find('.')) == name; };
  return name == "generator" || std::any_of(shared.table().begin(), shared.table().end(), has_name);
}

bool is_interval(const Settings& settings, const char* key) {
  return std::holds_alternative<Interval>(settings.at(key).value);
}

std::size_t whole_lines(std::size_t bytes) {
  return (bytes + Arena::alignment - 1) / Arena::alignment * Arena::alignment;
}

AnyStage make_labelled(const StageEntry& entry, const SetupData& data, const std::string& label) {
  AnyStage stage = entry.make(Access::make<StageSetup>(data), entry.shares_params ? "" : entry.prefix());
  stage.is_builtin = entry.is_builtin;
  stage.label = label + "::" + entry.name;
  return stage;
}

// Once all its stages are made.
void complete(Recipe& recipe, const Variations& variations) {
  variations.require_all_inputs();
  recipe.planner.varying = variations.table();
  recipe.parameter_keys = variations.keys();
  for (const AnyStage& stage : recipe.stages) {
    recipe.bytes.kept += whole_lines(stage.kept_bytes);
    recipe.bytes.scratch = std::max(recipe.bytes.scratch, whole_lines(stage.scratch_bytes));
  }
}

}  // namespace

bool has_gate_settings(const Settings& settings) { return settings.has("gates.drone_radius"); }

Settings with_shared_settings(Settings settings) {
  const Settings shared = shared_settings();
  for (const Setting& setting : shared.table()) {
    if (!settings.has(setting.key)) settings.declare(setting);
  }
  return settings;
}

Catalog::Catalog(std::vector<StageEntry> builtin, StageEntry rows, StageEntry row_channel, StageEntry gates,
                 Finish finish)
    : entries_(std::move(builtin)),
      rows_(std::move(rows)),
      row_channel_(std::move(row_channel)),
      gates_(std::move(gates)),
      finish_(finish) {
  for (StageEntry& entry : entries_) entry.is_builtin = true;
  gates_.is_builtin = true;
}

void Catalog::add(const char* call, StageEntry entry) {
  const Check check(call);
  const std::string got = "the name is " + to_string(entry.name);
  // It becomes a TOML table beside the shared keys.
  if (entry.name.empty() || entry.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos)
    check.fail(got, "lower-case letters, digits, _ and -");
  if (entry.kind == StageKind::channel) check_channels(call, {{entry.name}});
  const auto clashes = [&](const StageEntry& other) {
    return other.kind != StageKind::road && other.kind != StageKind::limits && other.name == entry.name &&
           (other.table == entry.table || other.kind == entry.kind);
  };
  if (std::any_of(entries_.begin(), entries_.end(), clashes)) check.fail(got, "one that is not registered already");
  if (is_shared_name(entry.name)) check.fail(got, "one that no shared setting has");
  entries_.push_back(std::move(entry));
}

std::vector<std::string> Catalog::names(StageKind kind) const {
  std::vector<std::string> found;
  for (const StageEntry& entry : entries_) {
    if (entry.kind == kind) found.push_back(entry.name);
  }
  return found;
}

Settings Catalog::default_settings() const {
  if (names(StageKind::generator).empty())
    Check("trackgen::Registry::default_settings").fail("the registry is empty", "a generator in it");
  Settings settings;
  const auto declare_choice = [&](StageKind kind, const char* help, const UsedIf& used_if) {
    settings.declare({choice_key(kind), help, Setting::Kind::choice, {}, names(kind), names(kind)[0], {}, used_if});
  };
  declare_choice(StageKind::generator, "what draws the centerline", {});
  const Settings shared = shared_settings();
  for (const Setting& setting : shared.table()) settings.declare(setting);
  declare_choice(StageKind::elevation, "the stage that makes hills", if_changed(choice_key(StageKind::elevation)));
  declare_heights(settings);
  declare_choice(StageKind::banking, "the stage that banks the road", if_changed(choice_key(StageKind::banking)));
  for (const StageEntry& entry : entries_) {
    Settings own;
    if (entry.kind >= StageKind::channel && entry.own_switch.empty())
      own.declare({switch_key(entry), "run this stage", Setting::Kind::flag, {}, {}, false, {}, {}, true});
    if (!entry.shares_params) entry.declare(own, entry.prefix());
    for (Setting setting : own.table()) {
      if (entry.table == entry.name) setting.used_if = if_on(entry);
      settings.declare(setting);
    }
  }
  declare_choice(StageKind::width, "the stage that varies the width", if_changed(choice_key(StageKind::width)));
  declare_choice(StageKind::relax, "the stage that relaxes the centerline", if_changed(choice_key(StageKind::relax)));
  return settings;
}

Settings Catalog::gate_settings() const {
  const std::vector<std::string> generators = names(StageKind::generator);
  const std::vector<std::string> shared{"generator", "num_points", "num_points_per_segment", "direction",
                                        "max_attempts"};
  const Settings all = default_settings();
  Settings settings;
  for (const Setting& setting : all.table()) {
    const std::size_t dot = setting.key.find('.');
    const std::vector<std::string>& kept = dot == std::string::npos ? shared : generators;
    if (std::count(kept.begin(), kept.end(), setting.key.substr(0, dot)) > 0) settings.declare(setting);
  }
  gates_.declare(settings, gates_.prefix());
  return settings;
}

const StageEntry& Catalog::chosen(StageKind kind, const Settings& settings) const {
  const auto& name = settings.get<std::string>(choice_key(kind));
  for (const StageEntry& entry : entries_) {
    if (entry.kind == kind && entry.name == name) return entry;
  }
  Check("trackgen::make_pipeline")
      .fail(choice_key(kind) + (" is " + quote(name)),
            "one of this registry's; a plugin needs Registry::make_pipeline");
}

const StageEntry& Catalog::generator(const Settings& settings) const { return chosen(StageKind::generator, settings); }

std::vector<const StageEntry*> Catalog::stages_after_generator(const Settings& settings) const {
  const Check check("trackgen::make_pipeline");
  std::vector<const StageEntry*> stages;
  const StageEntry& width = chosen(StageKind::width, settings);
  if (is_interval(settings, "width.left") || is_interval(settings, "width.right")) {
    stages.push_back(&width);
  } else if (!width.is_builtin) {
    check.fail("width.profile is " + quote(width.name),
               "width.left or width.right too, between which it varies the width");
  }
  const StageEntry& relax = chosen(StageKind::relax, settings);
  if (settings.get<bool>("relax.enable")) stages.push_back(&relax);
  const auto add_all = [&](StageKind kind) {
    for (const StageEntry& entry : entries_) {
      if (entry.kind == kind && (kind < StageKind::channel || if_on(entry)(settings))) stages.push_back(&entry);
    }
  };
  add_all(StageKind::road);
  if (is_changed(settings, "elevation.profile")) stages.push_back(&chosen(StageKind::elevation, settings));
  const StageEntry& banking = chosen(StageKind::banking, settings);
  if (is_changed(settings, "banking.max")) {
    stages.push_back(&banking);
  } else if (!banking.is_builtin) {
    check.fail("banking.profile is " + quote(banking.name), "banking.max too, up to which it banks the road");
  }
  if (stages.back()->kind != StageKind::road || is_changed(settings, "bridge.count")) add_all(StageKind::limits);
  add_all(StageKind::channel);
  add_all(StageKind::check);
  for (const Setting& setting : settings.table()) {
    const auto is_its_stage = [&](const StageEntry* stage) { return switch_key(*stage) == setting.key; };
    if (setting.starts_stage && std::get<bool>(setting.value) &&
        std::none_of(stages.begin(), stages.end(), is_its_stage))
      check.fail(setting.key + " is true", "a stage of this registry; a plugin needs Registry::make_pipeline");
  }
  return stages;
}

Recipe Catalog::gate_recipe(const std::string& name, const Settings& settings, const EnvArrays& inputs,
                            const CenterlineArrays* lines) const {
  const std::string label = "trackgen::gates::" + name;
  Variations variations(settings, inputs);
  if (lines != nullptr) variations.claim(lines->parameters);
  const SetupData data{settings, lines, variations};
  const AnyStage first = make_labelled(lines != nullptr ? rows_ : generator(settings), data, label);
  // The loop is fitted to the arena, so its own size must not matter. A circuit has about this road by default.
  auto road = load_parameters<RoadParams>(settings, "");
  road.half_width = static_cast<float>(first.length_limit / 1000);
  Recipe recipe{label, {road, first.length_limit, variations}, {first, make_labelled(gates_, data, label)}, finish_, {},
                {}};
  recipe.max_gates = load_parameters<GateParams>(settings, gates_.prefix()).most();
  complete(recipe, variations);
  return recipe;
}

Recipe Catalog::recipe(const std::string& name, const Settings& settings, const EnvArrays& inputs,
                       const CenterlineArrays* lines) const {
  if (has_gate_settings(settings)) return gate_recipe(name, settings, inputs, lines);
  const std::string label = "trackgen::generate::" + name;
  Variations variations(settings, inputs);
  if (lines != nullptr) variations.claim(lines->parameters);
  SetupData data{settings, lines, variations};
  const auto make = [&](const StageEntry& entry) { return make_labelled(entry, data, label); };
  const bool has_widths = lines != nullptr && lines->right.given;
  const Interval widths = has_widths ? lines->left.bounds : Interval{};
  const DrawRange row_widths{has_widths, static_cast<float>(widths[0]), static_cast<float>(widths[1])};
  const AnyStage first = make(lines != nullptr ? rows_ : generator(settings));
  Recipe recipe{label,   {load_parameters<RoadParams>(settings, ""), first.length_limit, variations, row_widths},
                {first}, finish_,
                {},      {}};
  const auto heights = load_parameters<HeightParams>(settings, "");
  if (heights.bridges > 0 && (lines != nullptr || name != "circuit" || !first.is_builtin)) {
    throw std::invalid_argument("bridge.count is 1, and only the generator circuit can cross itself; " +
                                (name == "external" ? std::string("leave it out")
                                                    : "set generator=circuit, or take a preset such as grand-prix"));
  }
  recipe.planner.rules.has_bridge = heights.bridges > 0;
  data.largest = recipe.planner.largest_plan();
  data.width_varies = has_widths || data.largest.width.is_set();

  std::vector<const StageEntry*> entries = stages_after_generator(settings);
  data.has_heights = std::any_of(entries.begin(), entries.end(),
                                 [](const StageEntry* entry) { return entry->kind == StageKind::limits; });
  // Ranges of [1, 1] leave the width constant.
  if (entries[0]->kind == StageKind::width && !data.width_varies) entries.erase(entries.begin());
  if (lines != nullptr) {
    for (const GivenChannel& given : lines->channels) recipe.channels.push_back(given.spec);
    const auto after_road = std::find_if(entries.begin(), entries.end(),
                                         [](const StageEntry* entry) { return entry->kind >= StageKind::channel; });
    entries.insert(after_road, lines->channels.size(), &row_channel_);
  }
  for (const StageEntry* entry : entries) {
    if (entry->kind == StageKind::channel && entry != &row_channel_)
      recipe.channels.push_back({entry->name, entry->interpolation});
  }
  check_channels("trackgen::make_pipeline", recipe.channels);
  data.num_channels = static_cast<int>(recipe.channels.size());

  for (const StageEntry* entry : entries) {
    AnyStage& stage = recipe.stages.emplace_back(make(*entry));
    if (entry->kind != StageKind::channel) continue;
    stage.channel = static_cast<int>(data.earlier_channels.size());
    data.earlier_channels.push_back(recipe.channels[stage.channel]);
  }
  recipe.bytes.kept = store_road_bytes(data.largest.max_points());
  complete(recipe, variations);
  return recipe;
}

}  // namespace trackgen::detail
