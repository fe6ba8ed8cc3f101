#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/config.hpp>
#include <trackgen/io/export.hpp>

#include "commands.hpp"
#include "files.hpp"
#include "signals.hpp"

#include <iostream>

namespace trackgen::cli {
namespace {

std::string why_skipped(const TrackRef& track) {
  if (is_drivable(track.status) && track.line.points != nullptr)
    return std::string("has no line, and was skipped: ") + explain(track.line.status);
  return std::string("(") + name(track.status) + ") has no road, and was skipped";
}

std::string why_skipped(const GatesRef& course) {
  return std::string("(") + name(course.status) + ") has no gates, and was skipped";
}

// What became of the tracks or courses.
class ExportReport {
 public:
  explicit ExportReport(const detail::FileKind& kind) : summary_(kind) {}

  template <class Ref>
  void add(std::int64_t index, const Ref& entry, const std::vector<std::string>& paths) {
    summary_.add(entry);
    exported_ += paths.empty() ? 0 : 1;
    files_ += static_cast<std::int64_t>(paths.size());
    if (first_paths_.empty()) first_paths_ = paths;
    if (entry.status == TrackStatus::valid && !paths.empty()) return;
    if (++noted_ > most_notes) return;
    notes_ +=
        std::string("trackgen: ") + summary_.kind().entry + ' ' + std::to_string(index) + ' ' +
        (paths.empty() ? why_skipped(entry)
                       : std::string("(") + name(entry.status) + ") is not valid, but was written as " + paths[0]) +
        '\n';
  }

  std::int64_t count() const { return summary_.count(); }
  std::int64_t exported() const { return exported_; }
  ExitStatus status() const { return noted_ == 0 ? done : some_invalid; }

  void print_notes() const {
    std::cerr << notes_;
    if (noted_ > most_notes)
      std::cerr << "trackgen: and " << noted_ - most_notes << " more are not valid, or were skipped\n";
  }

  void print(const ExportCommand& options) const {
    const std::string format = detail::lower_case(options.format);
    if (options.json) {
      return summary_.print_json({{"format", format},
                                  {"output", *options.output},
                                  {"exported", exported_},
                                  {"skipped", count() - exported_},
                                  {"files", files_}});
    }
    std::cout << "exported  " << exported_ << " of " << count() << ' ' << summary_.kind().entries << ", as " << format
              << '\n';
    summary_.print_causes(std::cout);
    for (const std::string& path : first_paths_) std::cout << "output    " << path << '\n';
    if (exported_ > 1) std::cout << "          and the like, " << files_ << " files in all\n";
  }

 private:
  static constexpr std::int64_t most_notes = 10;

  Summary summary_;
  std::int64_t exported_ = 0;
  std::int64_t files_ = 0;
  std::int64_t noted_ = 0;
  std::string notes_;
  std::vector<std::string> first_paths_;
};

template <class Reader>
ExitStatus export_file(const ExportCommand& options, const Settings& settings, Reader& reader) {
  const detail::FileKind& kind = detail::kind_of(reader);
  if (options.track) require_entry(*options.track, options.file, detail::entries_in(reader), kind);
  const std::int64_t first = options.track.value_or(0);
  const std::int64_t end = options.track ? first + 1 : detail::entries_in(reader);

  // The partial files are too many for a signal handler. So an interrupt acts once the exporter has removed them.
  const HoldInterrupts hold;
  TrackExporter exporter(*options.output, options.format, settings,
                         unless_forced(Replace::same_content, options.force));
  ExportReport report(kind);
  Progress progress(end, kind.entries);
  for (std::int64_t index = 0; index < end; ++index) {
    const auto entry = reader.next().value();
    if (index < first) {
      exporter.skip(entry.name);
    } else {
      const std::vector<std::string> paths = exporter.add(entry);
      if (options.force) {
        for (const std::string& path : paths) require_different(path, options.file);
      }
      report.add(index, entry, paths);
    }
    if (HoldInterrupts::one_is_waiting()) return failed;
    progress.show(index + 1);
  }
  progress.clear();
  if (report.exported() == 0) {
    report.print_notes();
    const char* const what = &kind == &detail::gate_file                        ? "gate"
                             : detail::lower_case(options.format) == "raceline" ? "racing line"
                                                                                : "road";
    throw std::invalid_argument(
        std::string("there is no ") + what + " to export in " +
        (options.track ? std::string("that ") + kind.entry + " of " + options.file : options.file));
  }
  const std::vector<std::string> notes = exporter.notes();
  ignore_interrupts();
  exporter.commit();
  for (const std::string& note : notes) std::cerr << "trackgen: " << note << '\n';
  report.print_notes();
  report.print(options);
  return report.status();
}

}  // namespace

Settings export_program_settings() { return export_settings(); }

ExitStatus run(const ExportCommand& options) {
  Settings settings = export_program_settings();
  for (const std::string& assignment : options.assignments) apply_assignment(settings, assignment);
  return detail::with_reader(options.file, [&](auto& reader) { return export_file(options, settings, reader); });
}

}  // namespace trackgen::cli
