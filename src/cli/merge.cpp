#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/config.hpp>
#include <trackgen/pipeline/builtin.hpp>

#include "commands.hpp"
#include "files.hpp"
#include "io/config_table.hpp"

#include <algorithm>
#include <iostream>

namespace trackgen::cli {
namespace {

struct Shard {
  std::string path;
  std::int64_t first;
  std::int64_t count;

  std::int64_t end() const { return first + count; }
};

template <class Reader>
Settings settings_of(const std::string& path, const Reader& reader) {
  const std::string entries = detail::kind_of(reader).entries;
  const auto refuse = [&](const std::string& why) { throw std::invalid_argument(path + " is not a shard: " + why); };
  if (reader.imported()) refuse("its " + entries + " are imported, so give all their sources to one trackgen import");
  // The config may have keys of plugins, which this program does not know.
  Settings settings;
  try {
    settings = detail::settings_from_toml(reader.config(), "its config");
    const Settings ranges = shard_settings({}, {}, 1);
    for (const Setting& setting : ranges.table()) {
      if (!settings.has(setting.key)) throw std::invalid_argument("its config does not give count, seed and first");
      const Value checked = Settings(ranges).set(setting.key, settings.at(setting.key).value).at(setting.key).value;
      if (checked != settings.at(setting.key).value)
        throw std::invalid_argument(setting.key + " is not written as a whole number");
    }
  } catch (const std::invalid_argument& error) {
    refuse(error.what());
  }
  if (const auto count = settings.get<std::int64_t>("count"); count != detail::entries_in(reader))
    refuse("it has " + std::to_string(detail::entries_in(reader)) + ' ' + entries + ", and its config says " +
           std::to_string(count));
  return settings;
}

Settings line_settings_of(const TrackReader& reader) {
  return detail::settings_from_toml(reader.line_config(), "the line_config of " + reader.path());
}

[[noreturn]] void refuse_difference(const std::string& what, const std::string& path, const std::string& value,
                                    const std::string& other_path, const std::string& other_value) {
  throw std::invalid_argument("the shards' settings differ: " + what + " is " + value + " in " + path + ", and " +
                              other_value + " in " + other_path);
}

void require_same_run(const std::string& path, const Settings& settings, const std::string& other_path,
                      const Settings& other) {
  // Numbers are compared as they are shown, so 1 is 1.0. A file lacks the keys that it leaves at their defaults.
  static const Settings defaults = default_settings();
  const auto shown = [](const Settings& table, const std::string& key) {
    const Settings& source = table.has(key) ? table : defaults;
    return source.has(key) ? to_string(source.at(key).value) : "not set";
  };
  // A key with two values says more than the keys that come and go with it.
  for (const bool in_both : {true, false}) {
    for (const Settings* table : {&settings, &other}) {
      for (const Setting& setting : table->table()) {
        const std::string& key = setting.key;
        if (key == "first" || key == "count" || in_both != (settings.has(key) && other.has(key))) continue;
        if (shown(settings, key) != shown(other, key))
          refuse_difference(key, path, shown(settings, key), other_path, shown(other, key));
      }
    }
  }
}

std::string indices(const detail::FileKind& kind, std::int64_t first, std::int64_t end) {
  return end - first == 1 ? kind.entry + (' ' + std::to_string(first))
                          : kind.entries + (' ' + std::to_string(first)) + " to " + std::to_string(end - 1);
}

void require_seamless(const detail::FileKind& kind, const Shard& a, const Shard& b) {
  if (a.end() < b.first) {
    throw std::invalid_argument("there is a gap between " + a.path + " and " + b.path + ": no shard has " +
                                indices(kind, a.end(), b.first));
  }
  if (a.end() > b.first) {
    throw std::invalid_argument(a.path + " and " + b.path + " overlap: both have " +
                                indices(kind, b.first, std::min(a.end(), b.end())));
  }
}

// What tracks may have besides their roads.
struct Additions {
  Channels channels;
  bool has_lines = false;
  Settings lines;

  Additions() = default;
  explicit Additions(const GateReader& /*reader*/) {}
  explicit Additions(const TrackReader& reader)
      : channels(reader.channels()), has_lines(reader.has_lines()), lines(line_settings_of(reader)) {}
};

// The shards in order, and in `merged` the settings of the whole. One file is open at a time.
template <class Reader>
std::vector<Shard> survey(const std::vector<std::string>& paths, const detail::FileKind& kind, Settings& merged) {
  std::vector<Shard> shards;
  std::string version;
  Additions first;
  for (const std::string& path : paths) {
    detail::require_harmless_header(path);
    const Reader reader(path);
    const Settings settings = settings_of(path, reader);
    const Additions own(reader);
    if (shards.empty()) {
      merged = settings;
      version = reader.trackgen_version();
      first = own;
    }
    if (own.has_lines != first.has_lines) {
      throw std::invalid_argument((first.has_lines ? paths[0] : path) + " has racing lines, and " +
                                  (first.has_lines ? path : paths[0]) + " has none; run trackgen line on that first");
    }
    require_same_run(paths[0], first.lines, path, own.lines);
    require_same_run(paths[0], merged, path, settings);
    if (own.channels != first.channels)
      refuse_difference("what the tracks carry", paths[0], detail::describe(first.channels), path,
                        detail::describe(own.channels));
    if (reader.trackgen_version() != version) {
      refuse_difference("trackgen_version", paths[0], detail::quote(version), path,
                        detail::quote(reader.trackgen_version()));
    }
    shards.push_back({path, settings.get<std::int64_t>("first"), detail::entries_in(reader)});
  }
  std::stable_sort(shards.begin(), shards.end(), [](const Shard& a, const Shard& b) { return a.first < b.first; });
  for (std::size_t i = 1; i < shards.size(); ++i) require_seamless(kind, shards[i - 1], shards[i]);
  merged.set("first", shards.front().first).set("count", shards.back().end() - shards.front().first);
  return shards;
}

template <class Reader>
ExitStatus merge_shards(const MergeOptions& options, const detail::FileKind& kind) {
  Settings settings;
  const std::vector<Shard> shards = survey<Reader>(options.files, kind, settings);
  Outputs outputs(options.output, options.gallery, unless_forced(Replace::same_content, options.force), settings,
                  settings.get<std::int64_t>("count"), kind);
  for (const Shard& shard : shards) {
    Reader reader(shard.path);
    outputs.mark_made_by(reader.trackgen_version());
    if (const Additions own(reader); own.has_lines) outputs.mark_lines(own.lines);
    while (const auto entry = reader.next()) outputs.add(*entry);
  }
  outputs.commit();

  if (options.json) {
    outputs.summary().print_json({{"first", shards.front().first}, {"shards", std::int64_t(shards.size())}});
    outputs.summary().print_causes(std::cerr);
  } else {
    std::cout << "shards    " << shards.size() << ", with " << indices(kind, shards.front().first, shards.back().end())
              << '\n';
    outputs.summary().print(std::cout);
    outputs.print_paths();
  }
  return outputs.status();
}

}  // namespace

ExitStatus run(const MergeOptions& options) {
  require_different(options.output, options.gallery);
  for (const std::string& path : options.files) {
    require_different(options.output, path);
    require_different(options.gallery, path);
  }
  detail::require_harmless_header(options.files[0]);
  return detail::is_file_of(detail::gate_file, options.files[0])
             ? merge_shards<GateReader>(options, detail::gate_file)
             : merge_shards<TrackReader>(options, detail::track_file);
}

}  // namespace trackgen::cli
