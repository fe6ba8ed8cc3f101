#include <trackgen/detail/core/region.hpp>
#include <trackgen/detail/core/text.hpp>

#include "cells.hpp"
#include "imported_track.hpp"
#include "readers.hpp"
#include "stages.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

namespace trackgen {
namespace {

namespace exchange = detail::exchange;
using exchange::ImportCircuit;
using exchange::ImportOptions;

std::string read_file(const std::string& path) {
  namespace fs = std::filesystem;
  const auto require_room = [](std::uintmax_t bytes) {
    if (bytes > exchange::most_file_bytes) throw std::invalid_argument("it is larger than the limit of 512 MiB");
  };
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_directory(status)) throw std::invalid_argument("it is a folder; name the files in it");
  if (fs::exists(status) && !fs::is_regular_file(status) && !fs::is_fifo(status))
    throw std::invalid_argument("it is neither a regular file nor a pipe");
  std::string bytes;
  if (const std::uintmax_t size = fs::file_size(path, error); !error) {
    require_room(size);
    bytes.reserve(size);
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), &std::fclose);
  std::vector<char> block(65536);
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    require_room(bytes.size());
  }
  if (!file || std::ferror(file.get()) != 0)
    throw std::invalid_argument(std::string("it cannot be read: ") + std::strerror(errno));
  return bytes;
}

// From a list such as "grip, zone:hold".
Channels channels_in(const std::string& list) {
  exchange::Cells entries;
  if (!exchange::split(list, ',', entries)) throw std::invalid_argument("channels: a quote is not closed");
  Channels channels;
  for (const std::string_view entry : entries) {
    const std::size_t colon = entry.find(':');
    const std::string rule = colon == std::string_view::npos ? "linear" : exchange::word_in(entry.substr(colon + 1));
    if (rule != "linear" && rule != "hold")
      throw std::invalid_argument("channels: " + detail::excerpt(entry) + " is not NAME, NAME:linear or NAME:hold");
    channels.push_back(
        {detail::lower_case(entry.substr(0, colon)), rule == "hold" ? Interpolation::hold : Interpolation::linear});
  }
  detail::check_channels("channels", channels);
  return channels;
}

}  // namespace

Settings import_settings() {
  Settings settings;
  detail::declare_parameters<ImportOptions>(settings, "");
  return settings;
}

std::vector<ImportedTrack> import_tracks(const std::string& path, const Settings& settings) {
  const detail::Region region("trackgen::import_tracks");
  const auto options = detail::load_parameters<ImportOptions>(settings, "");
  if (options.reverse && options.direction != ImportOptions::Direction::given)
    throw std::invalid_argument("reverse and direction are both set, expected one of them");
  const Channels channels = channels_in(options.channels);
  const std::string stem = std::filesystem::path(path).stem().string();
  try {
    std::vector<ImportCircuit> circuits = exchange::read_circuits(read_file(path), channels);
    std::vector<ImportedTrack> tracks;
    for (ImportCircuit& circuit : circuits) {
      if (circuit.name.empty()) circuit.name = circuits.size() > 1 ? stem + '-' + std::to_string(tracks.size()) : stem;
      exchange::build_track(circuit, options);
      tracks.push_back(exchange::track_from(circuit));
      circuit = {};
    }
    return tracks;
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(detail::printable(path, 4096) + ": " + error.what());
  }
}

}  // namespace trackgen
