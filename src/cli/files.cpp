#include "files.hpp"

#include "io/pending_file.hpp"
#include "signals.hpp"

#include <filesystem>
#include <iostream>

namespace trackgen::cli {

void require_different(const std::optional<std::string>& output, const std::optional<std::string>& other) {
  if (!output || !other) return;
  std::error_code error;
  const auto resolve = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(detail::through_links(path), error), error);
  };
  const auto path = resolve(*output);
  if ((!path.empty() && path == resolve(*other)) || std::filesystem::equivalent(*output, *other, error)) {
    throw std::invalid_argument(*output + " is named twice" + (*output == *other ? "" : ", also as " + *other) +
                                ", and would be overwritten");
  }
}

void require_entry(std::int64_t index, const std::string& path, std::int64_t entries, const detail::FileKind& kind) {
  if (index < entries) return;
  throw std::invalid_argument("--track is " + std::to_string(index) + ", but " + path + " has " +
                              std::to_string(entries) + ' ' + kind.entries + ", counted from 0");
}

Outputs::Outputs(std::optional<std::string> file, std::optional<std::string> gallery, Replace replace,
                 const Settings& settings, std::int64_t count, const detail::FileKind& kind)
    : file_path_(std::move(file)),
      gallery_path_(std::move(gallery)),
      shows_progress_(count > 0),
      progress_(count, kind.entries),
      summary_(kind) {
  &kind == &detail::gate_file ? open(gate_writer_, replace, settings) : open(writer_, replace, settings);
}

Outputs::Outputs(std::optional<std::string> file, std::optional<std::string> gallery, Replace replace,
                 const TrackReader& original)
    : file_path_(std::move(file)),
      gallery_path_(std::move(gallery)),
      shows_progress_(true),
      progress_(original.num_tracks()) {
  open(writer_, replace, original);
}

template <class Writer, class Source>
void Outputs::open(std::optional<Writer>& writer, Replace replace, const Source& source) {
  if (file_path_ && replace != Replace::anything) detail::require_harmless_header(*file_path_);
  gallery_ = open_output<Gallery>(gallery_path_, replace);
  writer = open_output<Writer>(file_path_, source, replace);
}

std::int64_t Outputs::tracks_with_points() const { return writer_ ? INT64_MAX : gallery_ ? Gallery::most_tracks : 0; }

template <class Ref, class Writer>
void Outputs::add_to(std::optional<Writer>& writer, const Ref& entry) {
  summary_.add(entry);
  if (writer) writer->append(entry);
  if (gallery_) gallery_->add(entry);
  if (shows_progress_) progress_.show(summary_.count());
}

void Outputs::add(const TrackRef& track) { add_to(writer_, track); }

void Outputs::add(const GatesRef& course) { add_to(gate_writer_, course); }

void Outputs::add(const ImportedTrack& track) {
  summary_.add(track.ref());
  if (writer_) writer_->append(track.ref());
  if (gallery_) gallery_->add(track);
}

void Outputs::mark_made_by(const std::string& version) {
  if (writer_) writer_->mark_made_by(version);
  if (gate_writer_) gate_writer_->mark_made_by(version);
}

void Outputs::mark_lines(const Settings& settings) {
  if (writer_) writer_->mark_lines(settings);
}

void Outputs::mark_imported() {
  if (writer_) writer_->mark_imported();
  if (gate_writer_) gate_writer_->mark_imported();
}

double Outputs::commit() {
  // The gallery is written first, so that a failure to write either file leaves neither.
  const Stopwatch watch;
  if (gallery_) gallery_->draw();
  const double drawing = watch.seconds();
  ignore_interrupts();
  if (writer_) writer_->commit();
  if (gate_writer_) gate_writer_->commit();
  if (gallery_) gallery_->commit();
  progress_.clear();
  return drawing;
}

void Outputs::print_paths() const {
  if (file_path_) std::cout << "output    " << *file_path_ << '\n';
  if (gallery_path_) std::cout << "gallery   " << *gallery_path_ << '\n';
}

}  // namespace trackgen::cli
