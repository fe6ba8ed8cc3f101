#pragma once

#include <trackgen/pipeline/settings.hpp>

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace trackgen::cli {

enum ExitStatus : int { done = 0, failed = 1, bad_input = 2, some_invalid = 3 };

struct GenerateOptions {
  bool makes_gates = false;
  std::optional<std::string> preset;
  std::optional<std::string> config;
  std::vector<std::string> assignments;  // from --generator, --count, --seed and --first, then --set
  std::optional<std::string> output;
  std::optional<std::string> gallery;
  int threads = 0;
  bool force = false;
  bool json = false;
};

struct InfoOptions {
  std::string file;
  std::optional<std::string> gallery;
  bool force = false;
  bool json = false;
};

struct MergeOptions {
  std::vector<std::string> files;
  std::optional<std::string> output;
  std::optional<std::string> gallery;
  bool force = false;
  bool json = false;
};

struct DriveCommand {
  std::string file;
  int laps = 1;
  int max_steps = 1000000;
  bool follows_line = false;
  std::optional<std::string> gallery;
  int threads = 0;
  bool force = false;
  bool json = false;
};

struct LineCommand {
  std::string file;
  std::optional<std::string> output;
  std::vector<std::string> assignments;
  std::optional<std::string> gallery;
  int threads = 0;
  bool force = false;
  bool json = false;
};

struct ImportCommand {
  std::optional<std::string> preset;
  std::vector<std::string> files;
  std::optional<std::string> output;
  std::vector<std::string> assignments;
  std::optional<std::string> gallery;
  bool force = false;
  bool json = false;
};

struct ExportCommand {
  std::string file;
  std::string format;
  std::optional<std::int64_t> track;
  std::optional<std::string> output;
  std::vector<std::string> assignments;
  bool force = false;
  bool json = false;
};

struct ReplayCommand {
  std::string file;
  std::string points;
  std::optional<std::int64_t> track;
  bool json = false;
};

// The text of --help or --version.
struct Answer {
  std::string text;
};

using Command = std::variant<Answer, GenerateOptions, InfoOptions, MergeOptions, DriveCommand, LineCommand,
                             ImportCommand, ExportCommand, ReplayCommand>;

enum class Program { serial, mpi };

// Throws std::invalid_argument for bad arguments.
Command parse_arguments(Program program, int argc, char** argv);

// Runs a program's body, and turns what it throws into an exit status and, if `speaks`, a message.
ExitStatus run_program(const std::function<ExitStatus()>& body, bool speaks = true);

// The library's settings, and count, seed and first. A file's config needs those to make it again.
Settings program_settings(bool of_gates);
// What --set changes in these commands.
Settings line_program_settings();
Settings import_program_settings(bool of_gates);
Settings export_program_settings();

ExitStatus run(const Answer& answer);
ExitStatus run(const GenerateOptions& options);
ExitStatus run(const InfoOptions& options);
ExitStatus run(const MergeOptions& options);
ExitStatus run(const DriveCommand& options);
ExitStatus run(const LineCommand& options);
ExitStatus run(const ImportCommand& options);
ExitStatus run(const ExportCommand& options);
ExitStatus run(const ReplayCommand& options);

}  // namespace trackgen::cli
