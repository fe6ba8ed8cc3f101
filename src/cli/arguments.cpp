#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/track_file.hpp>
#include <trackgen/pipeline/builtin.hpp>

#include "commands.hpp"
#include "core/start.hpp"

#include <CLI/CLI.hpp>

#include <climits>
#include <sstream>

namespace trackgen::cli {
namespace {

constexpr const char* exit_statuses =
    "Exit status: 0 done; 2 bad arguments or input; 3 written, but some tracks are flagged invalid; 1 anything else.";

std::string list_of(const Settings& settings, std::string help) {
  for (const Setting& setting : settings.table()) {
    help += "  " + setting.key + " = " + to_string(setting.default_value) + "  (" + expected(setting) + ")\n      " +
            setting.help + '\n';
  }
  return help + '\n';
}

std::string version_text() {
  const BuildInfo build = build_info();
  return "trackgen " + build.version + "\nback ends: " + detail::join(build.back_ends) +
         "\nSIMD width: " + std::to_string(build.simd_lanes) + " floats (" + build.simd + ")\nKokkos " +
         build.kokkos_version + "\ntrack file version " + std::to_string(track_format_version);
}

// CLI11 2.1 reads an empty value into an optional as no value, which would skip an output silently.
void add_path(CLI::App& command, const char* name, std::optional<std::string>& field, const char* type,
              const std::string& help) {
  const auto keep = [&field, name](const std::string& value) {
    if (value.empty()) throw std::invalid_argument(std::string(name) + " is empty");
    field = value;
  };
  command.add_option_function<std::string>(name, keep, help)->type_name(type);
}

void add_force(CLI::App& command, bool& force) {
  command.add_flag("--force", force, "Replace any file that is in the way, unless it is an input");
}

void add_shared_options(CLI::App& command, std::optional<std::string>& gallery, bool& force, bool& json) {
  add_path(command, "--gallery", gallery, "FILE", "Draw the first 24 tracks or courses, as .svg or .png");
  add_force(command, force);
  command.add_flag("--json", json, "Print the summary as one JSON object");
}

void add_threads(CLI::App& command, int& threads) {
  command.add_option("--threads", threads, "Host threads of each process; by default, one for each of its cores")
      ->type_name("N")
      ->check(CLI::Range(1, detail::max_threads));
}

void add_set(CLI::App& command, std::vector<std::string>& assignments) {
  const auto append = [&assignments](const std::vector<std::string>& all) {
    assignments.insert(assignments.end(), all.begin(), all.end());
  };
  command.add_option_function<std::vector<std::string>>("--set", append, "Change one setting; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_track(CLI::App& command, std::optional<std::int64_t>& field, const char* help) {
  command
      .add_option_function<std::int64_t>(
          "--track", [&field](std::int64_t track) { field = track; }, help)
      ->type_name("I")
      ->check(CLI::Range(std::int64_t{0}, std::int64_t{1} << 32U));
}

void add_generate(CLI::App& app, GenerateOptions& options) {
  CLI::App* command = options.makes_gates ? app.add_subcommand("gates", "Generate gate courses for drones")
                                          : app.add_subcommand("generate", "Generate tracks");
  // Callbacks run in the order in which options are added, so --set has the last word.
  for (const auto& [key, type] : {std::pair{"generator", "NAME"}, {"count", "N"}, {"seed", "B"}, {"first", "I"}}) {
    const auto assign = [&options, prefix = std::string(key) + '='](const std::string& value) {
      options.assignments.push_back(prefix + value);
    };
    command
        ->add_option_function<std::string>(std::string("--") + key, assign,
                                           std::string("Short for --set ") + key + '=' + type)
        ->type_name(type);
  }
  add_path(*command, "--output", options.output, "FILE.h5",
           "Write them to this file; without it, only the summary is printed");
  add_path(*command, "--preset", options.preset, "NAME",
           "One of " + detail::join(options.makes_gates ? gate_preset_names() : preset_names()));
  add_path(*command, "--config", options.config, "FILE.toml", "Read settings from a file");
  add_set(*command, options.assignments);
  add_threads(*command, options.threads);
  add_shared_options(*command, options.gallery, options.force, options.json);
}

void add_info(CLI::App& app, InfoOptions& options) {
  CLI::App* command = app.add_subcommand("info", "Check and summarise a file of tracks or courses");
  command->add_option("file", options.file, "The file")->type_name("FILE.h5")->required();
  add_shared_options(*command, options.gallery, options.force, options.json);
}

void add_merge(CLI::App& app, MergeOptions& options) {
  CLI::App* command = app.add_subcommand("merge", "Join the shards of one run into one file");
  command->add_option("files", options.files, "The shards, in any order")->type_name("FILE.h5")->required();
  add_path(*command, "--output", options.output, "FILE.h5", "The file to write");
  command->get_option("--output")->required();
  add_shared_options(*command, options.gallery, options.force, options.json);
}

void add_drive(CLI::App& app, DriveCommand& options) {
  CLI::App* command = app.add_subcommand("drive", "Drive a car around each track of a file");
  command->add_option("file", options.file, "The track file")->type_name("FILE.h5")->required();
  command->add_option("--laps", options.laps, "The laps to finish")
      ->type_name("N")
      ->check(CLI::Range(1, 10000))
      ->capture_default_str();
  command->add_option("--max-steps", options.max_steps, "The steps of 1/60 s after which a car has timed out")
      ->type_name("N")
      ->check(CLI::Range(1, INT_MAX))
      ->capture_default_str();
  command->add_flag("--line", options.follows_line, "Follow a racing line, in place of the middle of the road");
  add_threads(*command, options.threads);
  add_shared_options(*command, options.gallery, options.force, options.json);
}

void add_line(CLI::App& app, LineCommand& options) {
  CLI::App* command = app.add_subcommand("line", "Add a racing line to each track of a file");
  command->add_option("file", options.file, "The track file")->type_name("FILE.h5")->required();
  add_path(*command, "--output", options.output, "OUT.h5", "The file to write, which is another");
  command->get_option("--output")->required();
  add_set(*command, options.assignments);
  add_threads(*command, options.threads);
  add_shared_options(*command, options.gallery, options.force, options.json);
}

void add_import(CLI::App& app, ImportCommand& options) {
  CLI::App* command = app.add_subcommand("import", "Make a file of real circuits, or of gate courses");
  command
      ->add_option("files", options.files,
                   "Tables, logs, cones, borders, DeepRacer .npy, GeoJSON, GPX, KML or ROS maps; or tables of gates")
      ->type_name("FILE")
      ->required();
  add_path(*command, "--output", options.output, "FILE.h5", "The file to write");
  command->get_option("--output")->required();
  add_path(*command, "--preset", options.preset, "NAME",
           "For gates, the drone and the frames of " + detail::join(gate_preset_names()));
  add_set(*command, options.assignments);
  add_shared_options(*command, options.gallery, options.force, options.json);
}

void add_export(CLI::App& app, ExportCommand& options) {
  CLI::App* command = app.add_subcommand("export", "Write tracks or courses in a simulator's format");
  command->add_option("file", options.file, "The file")->type_name("FILE.h5")->required();
  command
      ->add_option(
          "--format", options.format,
          "tum, f1tenth, eufs, fsds, deepracer, geojson, opendrive, obj, gltf, mjcf, usd, heightfield, bounds, "
          "vtk or raceline; for courses, obj, gltf, mjcf, usd or gates")
      ->type_name("NAME")
      ->required();
  add_track(*command, options.track, "Only this track or course, counted from 0");
  add_path(*command, "--output", options.output, "DIR", "The folder to write into");
  command->get_option("--output")->required();
  add_set(*command, options.assignments);
  add_force(*command, options.force);
  command->add_flag("--json", options.json, "Print the summary as one JSON object");
}

void add_replay(CLI::App& app, ReplayCommand& options) {
  CLI::App* command = app.add_subcommand("replay", "Step through positions on a track or a course");
  command->add_option("file", options.file, "The file of tracks or courses")->type_name("FILE.h5")->required();
  command->add_option("points", options.points, "Rows of x,y,z, with or without a header")
      ->type_name("POINTS.csv")
      ->required();
  add_track(*command, options.track, "The track or course, counted from 0; by default the first");
  command->add_flag("--json", options.json, "Print one JSON object, whose arrays have an entry for each row");
}

// CLI11 has footers, but from version 2.5 on it reflows them.
std::string footer_of(const CLI::App& app) {
  const std::string name = app.get_subcommands().empty() ? "generate" : app.get_subcommands().front()->get_name();
  std::string lists;
  if (name == "generate" || name == "gates")
    lists = list_of(program_settings(name == "gates"),
                    "Settings, applied in the order defaults, --preset, --config, --set:\n");
  if (name == "line") lists = list_of(line_program_settings(), "Settings:\n");
  if (name == "export") lists = list_of(export_program_settings(), "Settings:\n");
  if (name == "import")
    lists = list_of(import_program_settings(false), "Settings:\n") +
            list_of(import_program_settings(true), "Settings for gates:\n");
  return lists.empty() ? "" : lists + exit_statuses + '\n';
}

}  // namespace

Command parse_arguments(Program program, int argc, char** argv) {
  CLI::App app("Closed race tracks for batched simulators.", program == Program::mpi ? "trackgen-mpi" : "trackgen");
  app.set_version_flag("--version", version_text, "Print the version, the back ends and the SIMD width");
  app.require_subcommand(1);
  GenerateOptions generate;
  GenerateOptions gates;
  gates.makes_gates = true;
  ReplayCommand replay;
  InfoOptions info;
  MergeOptions merge;
  DriveCommand drive;
  LineCommand line;
  ImportCommand to_import;
  ExportCommand to_export;
  add_generate(app, generate);
  if (program == Program::serial) {
    add_generate(app, gates);
    add_info(app, info);
    add_merge(app, merge);
    add_drive(app, drive);
    add_line(app, line);
    add_import(app, to_import);
    add_export(app, to_export);
    add_replay(app, replay);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return Answer{app.help() + footer_of(app)};
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    return Answer{text.str()};
  } catch (const CLI::ParseError& error) {
    if (argc > 1 && argv[1][0] != '-' && app.get_subcommands().empty()) {
      if (program == Program::mpi)
        throw std::invalid_argument("unknown command " + detail::quote(argv[1]) +
                                    "; trackgen-mpi has only generate, and trackgen has the rest");
      std::vector<std::string> names;
      for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
      throw std::invalid_argument("unknown command " + detail::quote(argv[1]) + detail::suggestion(argv[1], names));
    }
    throw std::invalid_argument(error.what() + ("; see " + app.get_name() + " --help"));
  }
  const std::string name = app.get_subcommands().front()->get_name();
  if (name == "gates") return gates;
  if (name == "replay") return replay;
  if (name == "drive") return drive;
  if (name == "line") return line;
  if (name == "import") return to_import;
  if (name == "export") return to_export;
  return name == "generate" ? Command(generate) : name == "info" ? Command(info) : Command(merge);
}

}  // namespace trackgen::cli
